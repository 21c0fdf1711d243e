"""The brief's charts. A bar is a band, end to end, so its shape says no more than the tables."""

from collections.abc import Sequence
from typing import Final

from audit.analyses.disclosure.release import Finding, Metric, Percent, Release
from audit.documents.blocks import Block, Figure
from audit.documents.charts.intervals import Mark, Row, interval_chart
from audit.documents.formats import at_stage, capital
from audit.documents.naming import when, who
from audit.reports.brief.words import percent_words, placed_whom

MOST_ROWS: Final = 12
AXES: Final[dict[Metric, str]] = {
    "selection": "Share who passed",
    "false_negative": "Share of qualified people who were rejected",
    "advancement": "Share who were moved forward",
}
RANGE_NOTE: Final = "Each bar is a range, and the rate lies somewhere in it."

_WHAT_IF: Final = "The same people in our what-if test"
_KINDS: Final = ("What happened", "A model’s what-if")

type Bar = tuple[str, Percent]


def band_mark(band: Percent) -> Mark:
    return Mark(None, band.at_least / 100, band.under / 100)


def finding_chart(release: Release, finding: Finding) -> list[Block]:
    """Set the finding's cell beside each of its groups alone, and those it is compared with."""
    measure = finding.measures[0]
    bars: list[Bar] = [(capital(placed_whom(finding, "selection", release)), measure.rate.percent)]
    if finding.retest and finding.retest.metric == measure.metric:
        bars.append((_WHAT_IF, finding.retest.after))
    # The tables are of the whole audit, and cannot stand beside the figures of one place.
    for cell in [] if finding.is_local else (dict([pair]) for pair in finding.cell.items()):
        if cell != finding.cell and (row := release.row(finding.stage, measure.metric, cell)):
            bars.append((f"All {who(cell, release)}", row.rate.percent))
    if measure.others:
        others = who(finding.against, release) if finding.against else "other applicants"
        there = " there" * bool(finding.units or finding.in_unnamed_unit)
        bars.append((capital(others) + there, measure.others))
    return _chart(
        bars,
        measure.metric,
        f"{at_stage(finding.stage)} {when(finding.since, finding.until)}".strip(),
        stressed=0,
    )


def overview_chart(release: Release) -> list[Block]:
    """Show the groups one at a time, for as many whole groups as fit.

    A stage at which all look alike would be false comfort, if one is under four-fifths at another.
    """
    tables = [t for t in release.tables if t.metric == "selection" and len(t.groups) == 1]
    uneven = [t.stage for t in tables if any(row.side == "under" for row in t.rows)]
    stage = uneven[0] if uneven and release.stage not in uneven else release.stage
    bars: list[Bar] = []
    for table in tables:
        if table.stage == stage and len(bars) + len(table.rows) <= MOST_ROWS:
            bars += [(capital(who(row.cell, release)), row.rate.percent) for row in table.rows]
    return _chart(bars, "selection", at_stage(stage))


def _chart(bars: Sequence[Bar], metric: Metric, place: str, stressed: int = -1) -> list[Block]:
    if len(bars) < 2:
        return []
    series = _KINDS if _WHAT_IF in dict(bars) else ()
    rows = [
        # A model's result is a second series, so that it cannot be taken for an observation.
        Row(
            label,
            [Mark()] * (label == _WHAT_IF) + [band_mark(band)],
            percent_words(band),
            position == stressed,
        )
        for position, (label, band) in enumerate(bars)
    ]
    svg = interval_chart(rows, axis=AXES[metric], series=series, limits=(0, 1))
    alt = " ".join([f"{AXES[metric]}.", *(f"{row.label}: {row.note}." for row in rows)])
    return [Figure(f"{AXES[metric]} {place}. {RANGE_NOTE}", svg, alt)]
