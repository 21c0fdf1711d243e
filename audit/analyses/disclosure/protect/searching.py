"""Run the audit's own search on the protected counts.

No claim may rest on everyone in a group having had one outcome. Where one would, one of them is
given the other outcome and the search is repeated, so that 0 of 27 is judged as 1 of 27.
"""

from collections.abc import Iterator
from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.disclosure.protect.counts import ProtectedCounts
from audit.cells import OVERALL, view_groups
from audit.stats.counts import Counted
from audit.stats.proportions import METRICS
from audit.stats.rate_rows import records
from audit.stats.search.engine import Search

type Claim = tuple[str, str, np.ndarray, bool]
"""A stage, a metric, some rows, and whether they are said to have fared badly or well."""

_OF_LABELS: Final = [
    "qualified_{}_people",
    *(f"{kind}_{{}}{power}" for kind in ("qualified", "corrected") for power in ("_w", "_w2")),
]


def protected_search(
    protected: ProtectedCounts, breakdown: Counted | None = None
) -> tuple[Search, pd.DataFrame]:
    """Give the last search, and the counts that it was run on."""
    table, repeats = protected.table(), protected.repeats()
    breakdown = breakdown and protected.within_table(breakdown)
    while True:
        search = Search(table, protected.taxonomy, protected.smallest, repeats, breakdown)
        if not _soften(table, list(_findings(search, table, protected))) and not _soften(
            table, [*_verdicts(search, protected), *_answers(search, table, protected)]
        ):
            return search, table


def _findings(search: Search, table: pd.DataFrame, protected: ProtectedCounts) -> Iterator[Claim]:
    for finding in search.findings:
        own, others = finding.sides(table, protected.taxonomy)
        for rate in (finding, *(rate for rate in finding.evidence if rate.supported)):
            for stage in protected.stages if rate.stage == OVERALL else [rate.stage]:
                yield stage, rate.metric, own, True
                yield stage, rate.metric, others, False
        for other in (one for one in finding.alternatives if one.is_local):
            yield other.stage, finding.metric, other.sides(table, protected.taxonomy)[0], True


def _verdicts(search: Search, protected: ProtectedCounts) -> Iterator[Claim]:
    cells = search.cells[search.cells["stage"] != OVERALL]
    for row in records(cells[cells["verdict"] != "cannot_tell"]):
        cell = {group: row[group] for group in view_groups(row["view"])}
        if row["verdict"] == "behind":
            yield row["stage"], row["metric"], protected.holding(cell), True
        elif row["compared_rate"] == (row["metric"] == "false_negative"):
            rivals = protected.holding(cell, known=True) & ~protected.holding(cell)
            yield row["stage"], row["metric"], rivals, True


def _answers(search: Search, table: pd.DataFrame, protected: ProtectedCounts) -> Iterator[Claim]:
    for answer in search.answers:
        if answer.figures and answer.verdict != "cannot_tell":
            own, others = answer.asked.sides(table, protected.taxonomy)
            rows = own if answer.verdict == "behind" else others
            stages = protected.stages if answer.asked.stage == OVERALL else [answer.asked.stage]
            yield from ((stage, answer.figures.metric, rows, True) for stage in stages)


def _soften(table: pd.DataFrame, claims: list[Claim]) -> bool:
    """Change one application of each claim's people, if all had one outcome. Say if any did."""
    changed, stages = False, table["stage"].to_numpy()
    for stage, metric, rows, fared_badly in sorted(claims, key=lambda claim: claim[2].sum()):
        labelled, at = metric == "false_negative", np.flatnonzero(rows & (stages == stage))
        counted, measures = ("qualified_{}", _OF_LABELS) if labelled else ("{}", ["{}_people"])
        sums = {
            outcome: table[counted.format(outcome)].to_numpy()[at]
            for outcome in METRICS["selection" if labelled else metric]
        }
        bad = max(list(sums)[1:], key=lambda outcome: sums[outcome].sum())
        had, lacked = (bad, "selected") if fared_badly else ("selected", bad)
        if sums[lacked].any() or sums[had].sum() < 2:
            continue
        row, among, changed = table.index[at[sums[had].argmax()]], sums[had].max(), True
        for measure in (counted, *measures):
            amount = table.at[row, measure.format(had)] / among
            table.at[row, measure.format(had)] -= amount
            table.at[row, measure.format(lacked)] += amount
    return changed
