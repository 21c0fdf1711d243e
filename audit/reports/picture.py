"""The chart that opens the memo and the appendix: each finding, and the wider view that hid it."""

from collections.abc import Iterator
from typing import Final

import pandas as pd

from audit.analyses.findings.artifacts import FINDINGS, RATES, Disparity
from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.screener.swaps import section as swaps
from audit.cells import Taxonomy, is_unknown, view_groups
from audit.documents import formats as f
from audit.documents.blocks import Figure
from audit.documents.charts.intervals import Mark, Row, interval_chart
from audit.documents.naming import row_name, title, who
from audit.documents.shortlist import Record
from audit.engine.results import Results
from audit.stats.four_fifths import FOUR_FIFTHS
from audit.stats.rate_rows import records

_MOST_FINDINGS: Final = 6
_MOST_ROWS: Final = 10
_FEWEST_DRAWN: Final = 10
_EVERYONE_ELSE: Final = "everyone else"
_WIDEST_RATIO: Final = 1.6
_COUNTED: Final = {
    "selection": "passed",
    "false_negative": "qualified rejected",
    "advancement": "moved on",
}


def pictures(results: Results) -> list[Figure]:
    if results.config.has_only_swaps:
        return swaps.pictures(results)
    findings = results.model(FINDINGS).findings
    rates = results.table(RATES).dropna(subset="ratio")
    taxonomy = results.model(TAXONOMY)
    if findings:
        return [_of_findings(findings, rates, taxonomy)]
    return _of_groups(rates, results.config.stage_names[0], taxonomy)


def _of_findings(findings: list[Disparity], rates: pd.DataFrame, taxonomy: Taxonomy) -> Figure:
    shown, rows = findings[:_MOST_FINDINGS], []
    spare = _MOST_ROWS - len(shown)
    for number, found in enumerate(shown, 1):
        mark = Mark(found.ratio, found.ratio_low, found.ratio_high)
        note = _note(
            found.ratio, found.observed.numerator, found.observed.denominator, found.metric
        )
        label = f"{number}. {f.capital(title(found, taxonomy))}"
        rows.append(Row(label, [mark], note, stressed=True))
        if len(wider := list(_wider_views(found, rates, taxonomy))) <= spare:
            rows, spare = rows + wider, spare - len(wider)
    which = "Each finding" if shown == findings else f"The {len(shown)} strongest findings"
    caption = f"{which}, with the ratio of pass rates. A mark at 1 would mean no gap."
    if len(rows) > len(shown):
        caption += " The unshaded rows show the wider groups that a finding is part of."
    return _figure(caption, rows)


def _wider_views(found: Disparity, rates: pd.DataFrame, taxonomy: Taxonomy) -> Iterator[Row]:
    """Give the wider groups: across the whole employer, or one label at a time."""
    if found.is_local:
        cells = {f"All {who(found.cell, taxonomy)}, at any place and time": found.cell}
    elif found.masked:
        cells = {f"All {who({g: x}, taxonomy)}": {g: x} for g, x in found.cell.items()}
    else:
        return
    rates = rates[(rates["stage"] == found.stage) & (rates["metric"] == found.metric)]
    for label, cell in cells.items():
        held = rates[(rates[list(cell)] == pd.Series(cell)).all(axis=1)]
        rows = (row for row in records(held) if set(view_groups(row["view"])) == set(cell))
        yield from (_rate_row(label, row) for row in rows)


def _of_groups(rates: pd.DataFrame, stage: str, taxonomy: Taxonomy) -> list[Figure]:
    rates = rates[(rates["stage"] == stage) & (rates["metric"] == "selection")]
    alone = [
        row
        for row in records(rates)
        if len(view_groups(row["view"])) == 1 and not is_unknown(row[row["view"]])
    ]
    # A handful of people would only draw a line from end to end.
    alone = [row for row in alone if row["denominator"] >= _FEWEST_DRAWN]
    largest = sorted(alone, key=lambda row: -row["denominator"])[:_MOST_ROWS]
    shown = [row for row in alone if any(row is kept for kept in largest)]
    rows = [_rate_row(row_name(row, taxonomy), row) for row in shown]
    caption = (
        f"The largest groups at {f.stage_words(stage)}, against everyone else. Where a line "
        "reaches below four-fifths, a large gap is not ruled out."
    )
    return [_figure(caption, rows)] if rows else []


def _rate_row(label: str, row: Record) -> Row:
    note = _note(row["ratio"], row["numerator"], row["denominator"], row["metric"])
    if row["compared_with"] != _EVERYONE_ELSE:
        label += f", against {row['compared_with']}"
    return Row(label, [Mark(*f.with_ends(row, "ratio"))], note)


def _note(ratio: float, numerator: int, denominator: int, metric: str) -> str:
    return f"{f.ratio(ratio)}: {f.k_of_n(numerator, denominator)} {_COUNTED[metric]}"


def _figure(caption: str, rows: list[Row]) -> Figure:
    highest = max(
        1.0, *(mark.high for row in rows for mark in row.marks if f.is_defined(mark.high))
    )
    svg = interval_chart(
        rows,
        axis="Ratio of pass rates among competitors, with its 95% interval (1 is even)",
        reference=(FOUR_FIFTHS, "Four-fifths"),
        scale="number",
        limits=(0, min(highest + 0.05, _WIDEST_RATIO)),
    )
    return Figure(caption, svg, "Ratios. " + "; ".join(f"{r.label}, {r.note}" for r in rows))
