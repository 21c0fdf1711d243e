"""The protected counts, from which everything public is decided.

A small cell's outcomes are set aside, unless a larger group is made up of such cells, and then they
are used only as a sum. None and one are the same count. A figure is the range that is left open.
"""

from collections.abc import Mapping
from typing import Final, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from audit.cells import OVERALL, Taxonomy, is_unknown
from audit.stats.counts import LABELLED, MEASURES, WEIGHTED, Counted
from audit.stats.persons import LABEL_SHARES, QUALIFIED_PAIRS, SHARES
from audit.stats.proportions import METRICS, divide
from audit.stats.search.results import Description
from audit.stats.within.ledger import Ledger
from audit.stats.within.subjects import Subjects

UNDECIDED: Final = "undecided"

_RATES: Final = METRICS | {UNDECIDED: ("pending", "selected", "rejected")}
_PEOPLE: Final = {"selection": ["decided_people"], "false_negative": ["qualified_people"]}
_OF_LABELS: Final = [*LABELLED, *WEIGHTED, *LABEL_SHARES, *QUALIFIED_PAIRS, "qualified_people"]
_APPLICATIONS: Final = ["selected", "rejected", "pending", "withdrew", "skipped"]
# A group whose small cells are at least this share of it would be too blurred without them.
_NEEDED_SHARE: Final = 0.1


def whole(shares: ArrayLike) -> np.ndarray:
    """Give the fewest people who could hold these shares of a person."""
    return np.asarray(np.ceil(np.asarray(shares) - 0.01).astype(int))


class Range(NamedTuple):
    """Rates as far as the protected counts know them. Each field has a value for each rate."""

    people: np.ndarray
    """Those whose outcomes it rests on."""

    most_people: np.ndarray
    applications: np.ndarray
    most_applications: np.ndarray
    low: np.ndarray
    rate: np.ndarray
    high: np.ndarray

    def at(self, place: int) -> "Range":
        return Range(*(field[place] for field in self))


class ProtectedCounts:
    def __init__(
        self,
        counts: pd.DataFrame,
        taxonomy: Taxonomy,
        smallest: int,
        repeats: pd.DataFrame | None = None,
    ) -> None:
        self.taxonomy, self.smallest, self._repeats = taxonomy, smallest, repeats
        self._ledger = ledger = Ledger(counts, taxonomy, repeats)
        self.stages = ledger.stages
        subjects = Subjects(ledger, taxonomy.views)
        self.cells = [{}, *subjects.cells]
        """Everyone, and then each cell of each view that holds anyone."""

        self._holders = subjects.holders
        self._aside: dict[tuple[str, bool], np.ndarray] = {}
        self._hidden: dict[tuple[str, bool], tuple[np.ndarray, np.ndarray]] = {}
        self._set_aside()

    def _set_aside(self) -> None:
        """Flag the rows that each stage leaves out, for its rates without labels and with them.

        Who reaches a stage is an outcome too, so a cell that is set aside stays so, and anyone who
        was in it then may or may not be at each later stage.
        """
        cell, aside = self._ledger.cell, np.zeros(self._holders.shape[0], bool)
        hidden = np.zeros(len(cell), bool)
        people, applications = self._sum([*SHARES, "skipped"]), self._sum(_APPLICATIONS)
        qualified = self._sum(["qualified_selected_w", "qualified_rejected_w"])
        for stage in self.stages:
            here = self._ledger.at(stage)
            newly = self._too_small(people * here, aside)
            aside, hidden = aside | newly, hidden | (here & newly[cell])
            self._aside[stage, False] = here & aside[cell]
            self._hidden[stage, False] = (
                (people + self._sum(["withdrew"])) * hidden,
                applications * hidden,
            )
            labelled = self._sum(["qualified_people"]) * here
            rows = self._aside[stage, True] = (
                here & (aside | self._too_small(labelled, aside))[cell]
            )
            self._hidden[stage, True] = labelled * rows, qualified * rows

    def _too_small(self, people: np.ndarray, aside: np.ndarray) -> np.ndarray:
        sizes = self._by_cell(people) * ~aside
        small = (whole(sizes) < self.smallest) & ~aside
        together = self._holders.T @ (sizes * small)
        is_needed = together >= _NEEDED_SHARE * (self._holders.T @ sizes)
        is_needed &= whole(together) >= self.smallest
        return np.asarray(small & (self._holders @ is_needed.astype(float) == 0))

    def table(self) -> pd.DataFrame:
        """Give the counts table with nothing in the rows that are set aside."""
        counts = self._ledger.counts
        measures = counts[list(MEASURES)].to_numpy(float, copy=True)
        for (_, of_labels), rows in self._aside.items():
            measures[np.ix_(rows, np.isin(MEASURES, _OF_LABELS if of_labels else MEASURES))] = 0
        kept = pd.DataFrame(measures, counts.index, list(MEASURES))
        return pd.concat([counts.drop(columns=list(MEASURES)), kept], axis=1)

    def repeats(self) -> pd.DataFrame | None:
        """Give the repeat applications that are in that table."""
        if self._repeats is None:
            return None
        repeats, row = self._repeats, self._ledger.counts.index.get_indexer(self._repeats["row"])
        is_kept, has_label = (
            ~np.any([self._aside[stage, labelled] for stage in self.stages], axis=0)[row]
            for labelled in (False, True)
        )
        labels = {name: repeats[name] * has_label for name in ("is_qualified", "qualified")}
        return repeats.assign(**labels)[is_kept]

    def within_table(self, breakdown: Counted) -> Counted:
        """Give the counts by breakdown values, without the cells that are set aside."""
        keys, counts = ["stage", *self.taxonomy.groups], self._ledger.counts
        is_aside = np.any([self._aside[stage, False] for stage in self.stages], axis=0)
        aside = pd.MultiIndex.from_frame(counts.loc[is_aside, keys])
        is_kept = ~pd.MultiIndex.from_frame(breakdown.counts[keys]).isin(aside)
        return Counted(breakdown.counts[is_kept], breakdown.repeats)

    def holding(self, cell: Mapping[str, str], known: bool = False) -> np.ndarray:
        """Flag a cell's rows or, with `known`, all that have an answer in each of its groups."""
        return holding(self._ledger.counts, self.taxonomy, cell, known)

    def sizes(self, stage: str, rows: np.ndarray | None = None) -> np.ndarray:
        """Count the people who reached a stage: in each of `cells`, or in some rows."""
        people = self._sum([*SHARES, "skipped"]) * self._ledger.at(stage)
        return whole(self._to_cells(self._by_cell(people)) if rows is None else people @ rows)

    def ranges(self, stage: str, metric: str, rows: np.ndarray | None = None) -> Range:
        """Give the rate of each of `cells`, or the one rate of some rows."""
        if stage == OVERALL:
            first, *later = (self.ranges(each, metric, rows) for each in self.stages)
            ends = (np.prod([one[end] for one in (first, *later)], axis=0) for end in (4, 5, 6))
            return Range(*first[:4], *ends)
        labelled = metric == "false_negative"
        within = np.ones(len(self._ledger.cell), bool) if rows is None else rows
        known = self._ledger.at(stage) & ~self._aside[stage, labelled]
        event, *rest = _RATES[metric]
        # Someone who also applied outside these rows is still one whole person in them.
        scoped = self._ledger if rows is None else self._ledger.only(rows)
        amounts = [
            sum(map(scoped.column, _PEOPLE.get(metric, SHARES))),
            *(
                self._sum([name + w for name in side])
                for w in ("", "_w" * labelled)
                for side in ([event], rest)
            ),
        ]
        parts = np.array([self._by_cell(amount * (known & within)) for amount in amounts])
        total = self._to_cells if rows is None else lambda each: each.sum(axis=-1, keepdims=True)
        # What one more person with either outcome would weigh.
        everyone = np.array([amount @ known for amount in amounts])
        one = np.fmax(divide(everyone[3:], everyone[1:3]), 1)
        if labelled:
            decided = [
                self._sum([f"{o}_w{power}"]) @ known
                for power in ("2", "")
                for o in ("rejected", "selected")
            ]
            one = np.fmax(one, divide(decided[:2], decided[2:]))

        is_large = (whole(parts[0]) >= self.smallest) & (rows is None)
        pooled = total(parts * ~is_large)
        is_used = whole(pooled[0]) >= self.smallest
        people, size, low, middle, high = (
            total(_blurred(parts, one) * is_large) + _blurred(pooled, one) * is_used
        )
        unused = np.array([pooled[0], pooled[3] + pooled[4]]) * ~is_used
        hidden = [self._by_cell(amount * within) for amount in self._hidden[stage, labelled]]
        more, unknown = (total(np.array(hidden)) + unused).clip(min=0)
        if rows is not None and self._ledger.has_repeats:
            more = more + self._uncounted(stage, labelled, rows)
        return Range(
            whole(people),
            whole(people + more),
            size,
            size + unknown,
            np.nan_to_num(divide(low, size + unknown)).clip(0, 1),
            np.nan_to_num(divide(middle, size), nan=0.5).clip(0, 1),
            np.nan_to_num(divide(high + unknown, size + unknown), nan=1).clip(0, 1),
        )

    def _uncounted(self, stage: str, labelled: bool, rows: np.ndarray) -> float:
        """Give how many more people some rows could hold, were each application whose person is
        not traced, or is set aside, made by someone else."""
        ledger = self._ledger
        listed = np.zeros(0, int) if self._repeats is None else self._repeats["row"]
        is_untraced = ledger.at(stage) & ~ledger.counts.index.isin(listed)
        is_open = rows & (is_untraced | (self._hidden[stage, labelled][0] > 0))
        return float((ledger.staying - self._sum(list(SHARES))) @ is_open)

    def sides_of(self, who: Description, metric: str) -> tuple[Range, Range]:
        """Give the rate of those described and of the others."""
        own, others = who.sides(self._ledger.counts, self.taxonomy)
        return (
            self._range_of(who.stage, metric, who.cell, own),
            self._range_of(who.stage, metric, who.compared_cell or {}, others),
        )

    def _range_of(
        self, stage: str, metric: str, cell: Mapping[str, str], rows: np.ndarray
    ) -> Range:
        """Give one rate. If the rows are the whole of the cell, it is the one in the tables."""
        if cell in self.cells and (rows == self.holding(cell)).all():
            return self.ranges(stage, metric).at(self.cells.index(dict(cell)))
        return self.ranges(stage, metric, rows).at(0)

    def _sum(self, names: list[str]) -> np.ndarray:
        return np.asarray(sum(map(self._ledger.column, names)))

    def _by_cell(self, amount: np.ndarray) -> np.ndarray:
        return np.bincount(self._ledger.cell, amount, self._holders.shape[0])

    def _to_cells(self, each: np.ndarray) -> np.ndarray:
        return np.concatenate([each.sum(axis=-1, keepdims=True), each @ self._holders], axis=-1)


def _blurred(parts: np.ndarray, one: np.ndarray) -> np.ndarray:
    """Give each part's people, size, and its least, assumed and most events."""
    people, counted, counted_others, events, others = parts
    size = events + others
    # The share of the part that one more person with the missing outcome would make up.
    first, last = (size * one[n] / ((size - one[1 - n]).clip(min=0) + one[n]) for n in (0, 1))
    middle = np.where(counted == 0, np.maximum(first, events), events)
    middle = np.where(counted_others == 0, np.minimum(size - last, events), middle)
    low = np.where(counted <= 1, np.minimum(events, 0), np.minimum(middle, events))
    high = np.where(counted_others <= 1, np.maximum(size, events), np.maximum(middle, events))
    return np.array([people, size, low, middle, high])


def holding(
    rows: pd.DataFrame, taxonomy: Taxonomy, cell: Mapping[str, str], known: bool = False
) -> np.ndarray:
    flags = np.ones(len(rows), bool)
    for name, label in cell.items():
        levels = taxonomy.members.get(name, {}).get(label, [label])
        if known:
            levels = [level for level in rows[name].unique() if not is_unknown(level)]
        flags &= rows[name].isin(levels).to_numpy()
    return flags
