"""Where each finding falls, and every unit beside the others."""

from typing import Final

import pandas as pd
from scipy.special import ndtr

from audit.analyses.findings.artifacts import Disparity, Findings
from audit.analyses.units.artifacts import PERIOD
from audit.cells import SPARSE_BELOW, Taxonomy, cell_name, is_unknown
from audit.documents import formats as f
from audit.documents.blocks import Block, Figure, NotMeasured, Paragraph, Section, Table
from audit.documents.charts.grid import Tile, grid_chart
from audit.documents.contributions import Note
from audit.documents.naming import row_name, when
from audit.documents.shortlist import Record, records, shown_of
from audit.engine.results import Results

_TITLE: Final = "Unit by unit"
_PLACES: Final = 4
_LEVEL: Final = 0.025
_GRID_ROWS: Final = 8
_GRID_COLUMNS: Final = 5
_NOTE_LETTERS: Final = 88
_DARKEST_FROM: Final = 1.0


def about(finding: Disparity, results: Results) -> list[Note]:
    places = results.table("finding_places")
    places = places[(places["finding"] == finding.id) & (places["breakdown"] != PERIOD)]
    places = places[places.groupby("breakdown")["ratio"].transform("count") > 1].dropna(subset="z")
    if places.empty:
        return []
    own = places["breakdown"].map(finding.unit) == places["place"]
    # A local finding is set beside the places that it leaves out, and a broad one at both ends.
    beside = places.assign(own=own)[places["breakdown"].isin(list(finding.unit))]
    if len(beside):
        others = beside[~beside["own"]].nsmallest(_PLACES - 1, "z")
        shown = pd.concat([beside[beside["own"]].head(1), others])
    else:
        ranked = places.sort_values("z")
        shown = pd.concat([ranked.iloc[:-1].head(_PLACES - 1), ranked.iloc[-1:]])
    counted = beside[~beside["own"]] if len(beside) else places
    table = _table(shown, len(places), finding)
    return [Note("where", _spread(counted, finding.unit if len(beside) else {}), [table])]


def sections(results: Results) -> list[Section | NotMeasured]:
    taxonomy = results.model("taxonomy", Taxonomy)
    if not taxonomy.units:
        why = "To see each job family or site on its own, name their columns in the key “by”."
        return [NotMeasured(_TITLE, why)]
    units = results.table("units")
    findings = results.model("findings", Findings).findings
    judged = units[~units[list(taxonomy.groups)].map(is_unknown).any(axis=1)]
    verdicts = judged["verdict"].value_counts()
    text = (
        f"Of {f.plural(len(judged), 'rate')} in single units and pairs of them, "
        f"{f.count(verdicts.get('behind', 0))} are behind, "
        f"{f.count(verdicts.get('no_large_gap', 0))} show no large gap, and "
        f"{f.count(verdicts.get('cannot_tell', 0))} cannot be told. Among so many, chance alone "
        "puts some below four-fifths or beyond two standard deviations."
    )
    return [Section(_TITLE, [Paragraph(text), *_grid(judged, taxonomy, findings)])]


def method(results: Results) -> list[Block]:
    if not results.model("taxonomy", Taxonomy).units:
        return []
    text = (
        "In each unit a group is set against everyone else there, job by job. It is called behind "
        "only if it is a finding or holds one, or is part of one and its own interval lies below 1."
    )
    return [Paragraph(text, lead="Units.")]


def _spread(places: pd.DataFrame, own: dict[str, str]) -> str:
    if not own:
        shares = f.listing(
            f"{f.k_of_n(each.sum(), len(each))} by {name}"
            for name, each in (places["ratio"] < 1).groupby(places["breakdown"], sort=False)
        )
        return f"Taken unit by unit, the ratio is below 1 in {shares}."
    clear = places[ndtr(places["z"]) * len(places) < _LEVEL].sort_values("z")
    if clear.empty:
        # Beside a pair of units, only the pairs that share one of them are compared.
        others = (
            f"{name} in {', '.join(value for kept, value in own.items() if kept != name)}"
            for name in own
        )
        unit = f.listing(others, "or") if len(own) > 1 else next(iter(own))
        return f"No other {unit} shows a clear gap on the same comparison."
    names = [_name(own, row) for row in records(clear, 2)]
    more = [f.plural(len(clear) - 2, "other")] * (len(clear) > 2)
    return f"The same comparison also shows a gap in {f.listing([*names, *more])}."


def _name(own: dict[str, str], row: Record) -> str:
    return cell_name((own | {row["breakdown"]: row["place"]}).values())


def _table(shown: pd.DataFrame, places: int, finding: Disparity) -> Table:
    def rate(row: Record, side: str = "") -> str:
        return f.counted_rate(*(row[side + part] for part in ("rate", "numerator", "denominator")))

    since = f", {dates}" if (dates := when(finding.since, finding.until)) else ""
    return Table(
        f"The same comparison by unit: {f.metric_words(finding.metric)}{since}",
        ["Unit", "This group", "Compared with", "Ratio of passing (95%)", "SD behind", "Shortfall"],
        [
            [
                *(_name(finding.unit, row), rate(row), rate(row, "other_")),
                f.estimate(*f.with_ends(row, "ratio"), show=f.ratio),
                *(f.number(-row["z"], 1), f.count(max(round(row["shortfall"]), 0))),
            ]
            for row in records(shown)
        ],
        note=shown_of(len(shown), places, "that say most", "finding_places.csv"),
    )


def _grid(units: pd.DataFrame, taxonomy: Taxonomy, findings: list[Disparity]) -> list[Figure]:
    """Show the stage of the first local finding, with the groups and units that fare worst."""
    units = units[(units["metric"] == "selection") & units["z"].notna()]
    units = units[units[list(taxonomy.units)].notna().sum(axis=1) == 1]
    if units.empty:
        return []
    leading = sorted(findings, key=lambda finding: not finding.unit)
    stages = [*(one.stage for one in leading), *units["stage"]]
    stage = next(stage for stage in stages if stage in set(units["stage"]))
    named = [one.cell for one in findings if stage in (one.stage, *one.stages)]
    rows = []
    for row in records(units[units["stage"] == stage]):
        cell = {group: row[group] for group in taxonomy.groups if isinstance(row[group], str)}
        if len(cell) == 1 or cell in named:
            place = next(f"{n}: {row[n]}" for n in taxonomy.units if isinstance(row[n], str))
            label = row_name(row, taxonomy)
            rows.append(row | {"place": place, "label": label, "named": cell in named})
    if not rows:
        return []
    table = pd.DataFrame(rows).drop_duplicates(["place", "label"])
    cells = table.groupby("label").agg(named=("named", "any"), short=("shortfall", "sum"))
    labels = list(cells.sort_values(["named", "short"], ascending=False).index[:_GRID_COLUMNS])
    # Counts are never shortened, so long ones get fewer and wider tiles.
    longest = max(len(_tile(row).note) for row in records(table[table["label"].isin(labels)]))
    labels = labels[: _NOTE_LETTERS // longest]
    table = table[table["label"].isin(labels)]
    worst = table.groupby("place")["z"].min()
    places = sorted(worst.nsmallest(_GRID_ROWS).index)
    tiles = {(row["place"], row["label"]): _tile(row) for row in records(table)}
    caption = (
        f"Selection at {f.stage_words(stage)}, against everyone else in the same jobs: the ratio "
        "and its standard deviations, and beneath them the counts and shortfall. Outlined tiles "
        "are behind, and sparse ones are not shaded. These are the groups with a finding or the "
        "most shortfall"
        + f", in the {len(places)} lowest units of {len(worst)}" * (len(places) < len(worst))
        + "; units.csv has all."
    )
    alt = f"A grid of ratios for {f.listing(labels)} in {f.plural(len(places), 'unit')}."
    return [Figure(caption, grid_chart(places, labels, tiles, darker_is_lower=True), alt)]


def _tile(row: Record) -> Tile:
    counts = f"{f.count(row['numerator'])}/{f.count(row['denominator'])}"
    is_shaded = f.is_defined(row["ratio"]) and row["denominator"] >= SPARSE_BELOW
    return Tile(
        min(row["ratio"], _DARKEST_FROM) if is_shaded else None,
        f"{f.ratio(row['ratio'])}, {f.number(row['z'], 1)} SD",
        f"{counts}, short {f.count(max(row['shortfall'], 0))}",
        stressed=row["verdict"] == "behind",
    )
