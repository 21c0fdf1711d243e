"""How each finding runs over the periods, and whether any group's ratio changed."""

from typing import Final

import pandas as pd

from audit.analyses.findings.artifacts import Disparity, Findings
from audit.analyses.trend.change import FEWEST
from audit.analyses.units.artifacts import PERIOD
from audit.cells import Taxonomy, is_unknown
from audit.documents import formats as f
from audit.documents.blocks import Block, Figure, NotMeasured, Paragraph, Section
from audit.documents.charts.marks import Mark
from audit.documents.charts.periods import MOST_LINES, period_chart
from audit.documents.contributions import Note, Remark
from audit.documents.naming import row_name, row_who, when
from audit.documents.shortlist import Record, records
from audit.engine.results import Results

_TITLE: Final = "Over time"
_LEVEL: Final = 0.05
_MOST_STARTS: Final = 3


def about(finding: Disparity, results: Results) -> list[Note]:
    periods = _periods_of(finding, results)
    if len(periods) < 2:
        return []
    sides = {
        "before": periods["place"] < (finding.since or ""),
        "after": periods["place"] > (finding.until or periods["place"].max()),
    }
    if finding.since or finding.until:
        ratios = {side: periods.loc[flags, "ratio"] for side, flags in sides.items() if flags.any()}
        said = " ".join(_outside(*each) for each in ratios.items())
        return [Note("where", said)] if said else []
    below = f.k_of_n((periods["ratio"] < 1).sum(), len(periods))
    return [Note("where", f"The ratio is below 1 in {below} periods.")]


def _outside(side: str, ratios: pd.Series) -> str:
    ends = f"between {f.ratio(ratios.min())} and {f.ratio(ratios.max())}"
    span = f.ratio(ratios.iloc[0]) if len(ratios) == 1 else ends
    return f"In the {f.plural(len(ratios), 'period')} {side}, the same ratio was {span}."


def sections(results: Results) -> list[Section | NotMeasured]:
    taxonomy = results.model("taxonomy", Taxonomy)
    if not results.has("trend"):
        return [NotMeasured(_TITLE, "Add a period section, naming the column of dates.")]
    if len(taxonomy.periods) < 2:
        return [NotMeasured(_TITLE, "Every application falls in one period.")]
    trend = results.table("trend")
    findings = results.model("findings", Findings).findings
    text = " ".join([*_starts(findings, taxonomy), _changes(trend, taxonomy)])
    return [Section(_TITLE, [Paragraph(text), *_chart(results, trend)])]


def method(results: Results) -> list[Block]:
    if not results.has("trend") or len(results.model("taxonomy", Taxonomy).periods) < 2:
        return []
    text = (
        "Each group’s periods before each date are set against the rest, where both sides have "
        f"{FEWEST} people. The ratio and the odds ratio must both move. The test allows for the "
        "choice of date and for the number of groups, and makes no finding."
    )
    return [Paragraph(text, lead="Change over time.")]


def remarks(results: Results) -> list[Remark]:
    """Tell of a change that no finding covers, such as a gap that closed."""
    if not results.has("trend"):
        return []
    taxonomy, findings = results.model("taxonomy", Taxonomy), results.model("findings", Findings)
    for row in records(_changed(results.table("trend"), taxonomy)):
        cell = {(group, row[group]) for group in taxonomy.groups}
        groups = {group for group, label in cell if isinstance(label, str)}
        if row["ratio_before"] < min(row["ratio_after"], 1) and not any(
            (one.since or one.until) and groups & one.cell.keys() for one in findings.findings
        ):
            return [Remark("also", f"A gap narrowed: {_change_words(row, taxonomy)}.", weight=0)]
    return []


def _periods_of(finding: Disparity, results: Results) -> pd.DataFrame:
    places = results.table("finding_places")
    mine = (places["finding"] == finding.id) & (places["breakdown"] == PERIOD)
    return places[mine].dropna(subset="ratio")


def _tested(trend: pd.DataFrame, taxonomy: Taxonomy) -> pd.DataFrame:
    keys = ["stage", "metric", "view", *taxonomy.groups]
    return trend.dropna(subset="change_p").drop_duplicates(keys).sort_values("change_p")


def _changed(trend: pd.DataFrame, taxonomy: Taxonomy) -> pd.DataFrame:
    """List the clear changes. Of two labels that mirror each other, the one behind comes first."""
    tested = _tested(trend, taxonomy)
    clear = tested[tested["change_p_adjusted"] < _LEVEL]
    ahead = clear["ratio_before"] * clear["ratio_after"] > 1
    return pd.concat([clear[~ahead], clear[ahead]])


def _starts(findings: list[Disparity], taxonomy: Taxonomy) -> list[str]:
    """Name the findings that have dates, which the test over all units need not see."""
    dated = [(number, one) for number, one in enumerate(findings, 1) if one.since or one.until]
    said = []
    for number, one in dated[:_MOST_STARTS]:
        said.append(f"Finding {number} held {when(one.since, one.until)}.")
    if rest := [number for number, _ in dated[_MOST_STARTS:]]:
        said.append(f"The search also dates {f.numbered('finding', rest)}.")
    return said


def _changes(trend: pd.DataFrame, taxonomy: Taxonomy) -> str:
    tested, changed = _tested(trend, taxonomy), _changed(trend, taxonomy)
    if tested.empty:
        return "No group has enough people, before and after any date, to test for a change."
    among = f"Of {f.plural(len(tested), 'ratio')} tested over all units together,"
    if changed.empty:
        missed = "That test can miss a change in one unit, or a small one."
        return f"{among} none clearly changed. {missed}"
    row = records(changed, 1)[0]
    return (
        f"{among} {f.count(len(changed))} changed: {_change_words(row, taxonomy)} (adjusted "
        f"{f.p_value(row['change_p_adjusted'], named=True)})"
        + (", and others in trend.csv." if len(changed) > 1 else ".")
    )


def _change_words(row: Record, taxonomy: Taxonomy) -> str:
    return (
        f"for {row_who(row, taxonomy)}, the {f.metric_words(row['metric'])}’s ratio to everyone "
        f"else at {f.stage_words(row['stage'])} went from {f.ratio(row['ratio_before'])} to "
        f"{f.ratio(row['ratio_after'])} in {taxonomy.period_name(row['change_from'])}"
    )


def _chart(results: Results, trend: pd.DataFrame) -> list[Figure]:
    taxonomy = results.model("taxonomy", Taxonomy)
    findings = results.model("findings", Findings).findings[:MOST_LINES]
    if findings:
        lines = {
            f.capital(f.numbered("finding", [n])): _periods_of(one, results).set_index("place")
            for n, one in enumerate(findings, 1)
        }
        caption, file = "Each finding’s own comparison, period by period", "finding_places.csv"
    else:
        rows = trend[(trend["stage"] == trend["stage"].iloc[0]) & (trend["metric"] == "selection")]
        rows = rows[rows["view"].isin(taxonomy.groups)].dropna(subset="ratio")
        rows = rows[~rows[list(taxonomy.groups)].map(is_unknown).any(axis=1)]
        by_cell = rows.assign(view=[row_name(row, taxonomy) for row in records(rows)]).groupby(
            "view"
        )
        lowest = by_cell["shortfall"].sum().nlargest(MOST_LINES).index
        lines = {
            name: by_cell.get_group(name).drop_duplicates(PERIOD).set_index(PERIOD)
            for name in lowest
        }
        caption = "The groups with the most shortfall at the first stage, against everyone else"
        file = "trend.csv"
    marks = {
        name: [Mark(*f.with_ends(row, "ratio")) for row in records(rows.reindex(taxonomy.periods))]
        for name, rows in lines.items()
        if len(rows)
    }
    if not marks:
        return []
    chart = period_chart(marks, [*map(taxonomy.period_name, taxonomy.periods)])
    alt = f"Ratios in {len(taxonomy.periods)} periods for {f.listing(marks)}."
    return [Figure(f"{caption}, with 95% intervals. The counts are in {file}.", chart, alt)]
