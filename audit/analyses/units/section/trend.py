"""How each finding runs over the periods."""

from typing import Final

import pandas as pd

from audit.analyses.findings.artifacts import FINDINGS, Disparity
from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.units.artifacts import FINDING_PLACES, PERIOD, TREND
from audit.documents import formats as f
from audit.documents.blocks import Figure, NotMeasured, Paragraph, Section
from audit.documents.charts.marks import Mark
from audit.documents.charts.periods import MOST_LINES, period_chart
from audit.documents.contributions import Note
from audit.documents.naming import row_name, when
from audit.engine.results import Results
from audit.stats.membership import are_known
from audit.stats.rate_rows import records

_TITLE: Final = "Over time"
_MOST_STARTS: Final = 3


def about(finding: Disparity, results: Results) -> list[Note]:
    periods = _periods_of(finding, results)
    # The total of a concentrated gap says little of any one period.
    if len(periods) < 2 or finding.concentrated:
        return []
    every = results.model(TAXONOMY).every or "period"
    sides = {
        "before": periods["place"] < (finding.since or ""),
        "after": periods["place"] > (finding.until or periods["place"].max()),
    }
    if finding.since or finding.until:
        ratios = {side: periods.loc[flags, "ratio"] for side, flags in sides.items() if flags.any()}
        said = " ".join(_outside(*each, every) for each in ratios.items())
        return [Note("where", said)] if said else []
    each = periods.sort_values("place")["ratio"]
    low, high, last = map(f.ratio, (each.min(), each.max(), each.iloc[-1]))
    text = f"Taken one {every} at a time, the ratio was between {low} and {high}."
    return [Note("where", f"{text} In the latest, it was {last}.")]


def _outside(side: str, ratios: pd.Series, every: str) -> str:
    ends = f"between {f.ratio(ratios.min())} and {f.ratio(ratios.max())}"
    span = f.ratio(ratios.iloc[0]) if len(ratios) == 1 else ends
    periods = every if len(ratios) == 1 else f"{f.spelt(len(ratios))} {every}s"
    return f"In the {periods} {side}, the same ratio was {span}."


def sections(results: Results) -> list[Section | NotMeasured]:
    taxonomy = results.model(TAXONOMY)
    if not results.has(TREND):
        return [NotMeasured(_TITLE, "Add a period section, naming the column of dates.")]
    if len(taxonomy.periods) < 2:
        return [NotMeasured(_TITLE, "Every application falls in one period.")]
    text = _dated(results.model(FINDINGS).findings)
    return [Section(_TITLE, [Paragraph(text), *_chart(results, results.table(TREND))])]


def _periods_of(finding: Disparity, results: Results) -> pd.DataFrame:
    places = results.table(FINDING_PLACES)
    mine = (places["finding"] == finding.id) & (places["breakdown"] == PERIOD)
    return places[mine].dropna(subset="ratio")


def _dated(findings: list[Disparity]) -> str:
    dated = [(number, one) for number, one in enumerate(findings, 1) if one.since or one.until]
    if not dated:
        return (
            "The search tried each span of periods, and found no gap that clearly began or ended "
            "within these records. It can miss a small or a short one."
        )
    said = [f"Finding {n} held {when(one.since, one.until)}." for n, one in dated[:_MOST_STARTS]]
    if rest := [number for number, _ in dated[_MOST_STARTS:]]:
        said.append(f"The search also dates {f.numbered('finding', rest)}.")
    return " ".join(said)


def _chart(results: Results, trend: pd.DataFrame) -> list[Figure]:
    taxonomy = results.model(TAXONOMY)
    findings = results.model(FINDINGS).findings[:MOST_LINES]
    if findings:
        lines = {
            f.capital(f.numbered("finding", [n])): _periods_of(one, results).set_index("place")
            for n, one in enumerate(findings, 1)
        }
        caption, file = "Each finding’s own comparison, period by period", "finding_places.csv"
    else:
        rows = trend[(trend["stage"] == trend["stage"].iloc[0]) & (trend["metric"] == "selection")]
        rows = rows[rows["view"].isin(taxonomy.groups)].dropna(subset="ratio")
        rows = rows[are_known(rows, taxonomy.groups)]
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
