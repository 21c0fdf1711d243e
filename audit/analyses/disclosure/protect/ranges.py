"""Leave room in a published rate for changes that are held back, and for the rows within it."""

from collections import defaultdict
from copy import copy
from functools import cache, cached_property
from itertools import combinations
from typing import Any, Final, Self

import numpy as np
import pandas as pd

from audit.analyses.disclosure.protect.bands import TENTHS_FROM, clear_of_the_line, rate_band
from audit.analyses.disclosure.protect.counts import UNDECIDED, ProtectedCounts, Range, whole
from audit.analyses.disclosure.release import Rate
from audit.cells import OVERALL, Taxonomy, view_groups
from audit.stats.corrections import HELD_BACK
from audit.stats.proportions import divide
from audit.stats.rate_rows import records

_KINDS: Final = {"selection": ["decisions"], "false_negative": ["labels"]}
_JUDGED: Final = (
    *("stage", "metric", "view", "verdict"),
    *("ratio_low", "detectable_rate", "not_cleared_because"),
)
# A band that its parts' bands only just reach says that each part is at the end of its own.
_LEAST_ROOM: Final = 2


class PublicCounts(ProtectedCounts):
    def __init__(
        self,
        counts: pd.DataFrame,
        taxonomy: Taxonomy,
        smallest: int,
        repeats: pd.DataFrame | None = None,
    ) -> None:
        super().__init__(counts, taxonomy, smallest, repeats)
        self._held = counts.reindex(columns=list(HELD_BACK), fill_value=0)
        self._tabulated: dict[tuple[str, str], Range] = {}
        self._judged: dict[tuple[object, ...], dict[str, Any]] = {}

    def ranges(self, stage: str, metric: str, rows: np.ndarray | None = None) -> Range:
        if stage == OVERALL or metric == UNDECIDED:
            return super().ranges(stage, metric, rows)
        if rows is not None:
            flows = self.held_back(stage, metric) @ rows
            return self._with_changes(super().ranges(stage, metric, rows), *flows)
        if (stage, metric) not in self._tabulated:
            detectable = [row.get("detectable_rate", np.nan) for row in self.judged(stage, metric)]
            known = clear_of_the_line(self.unwidened(stage, metric), metric, np.array(detectable))
            self._tabulated[stage, metric] = self._unpinned(known)
        return self._tabulated[stage, metric]

    def unwidened(self, stage: str, metric: str) -> Range:
        """Give each cell's rate with room only for what is set aside or held back."""
        return self._with_changes(super().ranges(stage, metric), *self._in_cells(stage, metric))

    def with_verdicts(self, judged: pd.DataFrame) -> Self:
        """Give the same counts, with bands that allow for what the search says of each cell."""
        copied = copy(self)
        copied._tabulated, copied._judged = {}, {}
        for row in records(judged.filter([*_JUDGED, *self.taxonomy.groups])):
            labels = ((group, row[group]) for group in view_groups(row["view"]))
            copied._judged[row["stage"], row["metric"], *labels] = row
        return copied

    def judged(self, stage: str, metric: str) -> list[dict[str, Any]]:
        """Give the search's row for each of `cells`, which is empty if it has none."""
        return [self._judged.get((stage, metric, *cell.items()), {}) for cell in self.cells]

    def held_back(self, stage: str, metric: str) -> np.ndarray:
        """Give the people who came into each row of the counts, and who went, unseen."""
        kinds = _KINDS.get(metric, ["decisions", "waiting"])
        flows = [self._held[[f"{kind}_came", f"{kind}_went"]].to_numpy(float) for kind in kinds]
        at = True if stage == OVERALL else self._ledger.at(stage)
        return np.asarray(np.sum(flows, axis=0).T * at)

    def rivals_at_worst(self, stage: str, metric: str) -> np.ndarray:
        """Give the factor by which each cell's ratio would fall, had all the changes held back
        among the others gone their way."""
        known, flows = super().ranges(stage, metric), self._in_cells(stage, metric)
        passing = 1 - known.rate if metric == "false_negative" else known.rate
        people, passes, came, went = (
            each[0] - each for each in (known.people, known.people * passing, *flows)
        )
        factor = divide(divide(passes, people), divide(passes + came, people + came - went))
        return np.where(self.are_many(came, went), np.nan_to_num(factor).clip(0, 1), 1)

    def _in_cells(self, stage: str, metric: str) -> np.ndarray:
        return self._to_cells(np.array(list(map(self._by_cell, self.held_back(stage, metric)))))

    def are_many(self, came: np.ndarray, went: np.ndarray) -> np.ndarray:
        return np.asarray(whole(np.maximum(came, went)) >= self.smallest)

    def _with_changes(self, known: Range, came: np.ndarray, went: np.ndarray) -> Range:
        """Few changes in each of many cells add up, so allow for any outcome that they had.

        Widening for only a few would show how near the edge of its band a rate is.
        """
        came, went = (flow * self.are_many(came, went) for flow in (came, went))
        if not (came + went).any():
            return known
        people, now = known.most_people, (known.most_people + came - went).clip(min=1)
        return known._replace(
            most_people=np.maximum(people, whole(now)),
            low=np.minimum(known.low, (known.low * people - went) / now).clip(0, 1),
            high=np.maximum(known.high, (known.high * people + came) / now).clip(0, 1),
        )

    def _unpinned(self, known: Range) -> Range:
        """Drop an edge between two bands of a small cell, if its parts' bands barely reach past it.

        Their bands alone decide that, and a rate on either side then gets both bands.
        """
        low, high = known.low.copy(), known.high.copy()
        known, is_shown = known._replace(low=low, high=high), known.people >= self.smallest
        small = np.flatnonzero((known.people >= 2 * self.smallest) & (known.people < TENTHS_FROM))
        for n in sorted(map(int, small), key=lambda n: -len(self.cells[n])):
            own = rate_band(known.at(n), self.smallest)
            for split in self._splits[n].values():
                parts = [rate_band(known.at(m), self.smallest) for m in split if is_shown[m]]
                for edge in _thin_edges(tuple(parts), own.people.at_least, own.people.under):
                    if edge in (own.percent.at_least, own.percent.under):
                        low[n], high[n] = min(low[n], edge / 100 - 1e-6), max(high[n], edge / 100)
        return known

    @cached_property
    def _splits(self) -> dict[int, dict[tuple[str, ...], list[int]]]:
        """For each cell, its parts in each finer view."""
        numbers = {frozenset(cell.items()): n for n, cell in enumerate(self.cells)}
        splits: dict[int, dict[tuple[str, ...], list[int]]] = defaultdict(lambda: defaultdict(list))
        for n in np.flatnonzero(self.sizes(self.stages[0]) >= self.smallest):
            cell = self.cells[n]
            for size in range(len(cell)):
                for wider in map(frozenset, combinations(cell.items(), size)):
                    if wider in numbers:
                        splits[numbers[wider]][tuple(cell)].append(int(n))
        return splits


@cache
def _thin_edges(parts: tuple[Rate, ...], fewest: int, under: int) -> list[int]:
    """List the edges, in percent, that the parts' sum can get past, but by under two people."""
    thin = []
    for edge in range(20, 100, 20) if parts[1:] else ():
        for side in (1, -1):
            # For each total size, the most hundredths of a person by which the edge is passed.
            room = np.where(np.arange(under) == 0, 0, -np.inf)
            for part in parts:
                band, before, room = part.percent, room, np.full(under, -np.inf)
                for size in range(part.people.at_least, min(part.people.under, under)):
                    most = (band.under * size - (band.under < 100)) // 100
                    events = most if side > 0 else -(-band.at_least * size // 100)
                    past = before[: under - size] + side * (100 * events - edge * size)
                    room[size:] = np.maximum(room[size:], past)
            # A rate that is on an edge is in the band above it.
            thin += [edge] * bool((side < 0) <= room[fewest:].max() < 100 * _LEAST_ROOM)
    return thin
