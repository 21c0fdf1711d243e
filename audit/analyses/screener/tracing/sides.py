"""A finding's people beside their competitors, and what other decisions do to the gap."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from audit.analyses.screener.artifacts import Passing
from audit.stats.clustered import Estimate, effective_size
from audit.stats.mantel_haenszel import Tables, odds_ratio
from audit.stats.paired import ALPHA, MATERIAL
from audit.stats.within.means import gap_within


@dataclass(frozen=True)
class Sides:
    screened: pd.DataFrame
    inside: np.ndarray
    weights: np.ndarray
    """Zero for an application that is on neither side."""

    @property
    def recorded(self) -> np.ndarray:
        return np.asarray(self.screened["passed"], dtype=float)

    def reweighted(self, by: np.ndarray) -> Self:
        return replace(self, weights=self.weights * by)

    def gap(self, values: np.ndarray) -> Estimate:
        """Give the group's mean less that of the others in the same jobs."""
        rows = self.weights > 0
        jobs, person = (self.screened[name].to_numpy()[rows] for name in ("block", "person"))
        weights, inside = self.weights[rows].astype(float), self.inside[rows]
        return gap_within(values[rows].astype(float), inside, weights, jobs, person)

    def passing(self, passes: np.ndarray) -> Passing:
        own, gap = self.inside & (self.weights > 0), self.gap(passes)
        ends = np.clip(self._widened(gap).interval(), -1, 1)
        return Passing(
            numerator=int(passes[own].sum()),
            denominator=int(own.sum()),
            rate=float(np.average(passes[own], weights=self.weights[own])),
            gap=gap.value,
            interval=tuple(ends) if np.isfinite(ends).all() else None,
        )

    def narrows(self, before: np.ndarray, after: np.ndarray, tried: int) -> bool:
        """Whether the gap shrinks beyond chance and by a tenth, in odds as well as in points."""
        gap, change = self.gap(before).value, self.gap(after.astype(float) - before)
        is_clear = self._widened(change).interval(ALPHA / tried)[0] > 0
        # Merely passing more people shrinks a gap in points, but not in odds.
        in_odds = not self._odds_ratio(after) < self._odds_ratio(before) ** (1 - MATERIAL)
        return bool(gap < 0 and is_clear and change.value >= -MATERIAL * gap and in_odds)

    def _widened(self, estimate: Estimate) -> Estimate:
        return estimate.allowing_for_unseen(self._size)

    @property
    def _size(self) -> float:
        own = self.inside & (self.weights > 0)
        return effective_size(self.weights[own], self.screened["person"].to_numpy()[own])

    def _odds_ratio(self, passes: np.ndarray) -> float:
        jobs, sides = self.screened["block"].to_numpy(), (self.inside, ~self.inside)
        k, n, other_k, other_n = (
            np.bincount(jobs, self.weights * side * events)
            for side in sides
            for events in (passes, 1)
        )
        tables = Tables(1, np.zeros(len(n), dtype=int), k, n, other_k, other_n)
        return float(odds_ratio(tables.where(n * other_n > 0))["odds_ratio"][0])
