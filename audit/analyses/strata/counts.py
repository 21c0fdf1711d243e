"""Decisions by stratum, for the cells that a stratum really holds.

`tally` would list every cell in every stratum: 30 million rows for 6,000 cells in 5,000 strata.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from audit.cells import Taxonomy, View
from audit.stats.codes import combine, examples, ordered_codes
from audit.stats.membership import ViewCells
from audit.stats.within.tables import Crossing


@dataclass(frozen=True)
class StratumCounts:
    """`k` selected of `n` decided, in order of `cell`, which is a position in the view."""

    names: np.ndarray
    """The name of each stratum, by position."""

    cell: np.ndarray
    stratum: np.ndarray
    k: np.ndarray
    n: np.ndarray

    def beside(self, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Sum, for every row, the flagged cells in its stratum, leaving out the row's own."""
        k, n = (
            np.bincount(self.stratum, flagged).astype(int)[self.stratum] - flagged
            for flagged in (self.k * others[self.cell], self.n * others[self.cell])
        )
        return k, n

    def totals(self) -> Self:
        """Merge the strata into one."""
        cell, starts = np.unique(self.cell, return_index=True)
        k, n = (np.add.reduceat(column, starts) for column in (self.k, self.n))
        return type(self)(np.array([""]), cell, np.zeros_like(cell), k, n)


def count_by_stratum(
    counts: pd.DataFrame, taxonomy: Taxonomy
) -> dict[View, dict[str, StratumCounts]]:
    """Count every view at every stage."""
    stage, stages = pd.factorize(counts["stage"])
    stratum, strata = pd.factorize(counts["stratum"], sort=True)
    k = counts["selected"].to_numpy()
    n = k + counts["rejected"].to_numpy()
    cell = combine(ordered_codes(counts[group]) for group in taxonomy.groups)
    finest = counts.iloc[examples(cell)]
    by_view: dict[View, dict[str, StratumCounts]] = {}
    for view in taxonomy.views:
        members = ViewCells.of(finest, taxonomy, view).members
        by_stage = by_view[view] = {}
        for code, name in enumerate(stages):
            at = np.flatnonzero((stage == code) & (n > 0))
            crossing = Crossing(stratum[at], cell[at], members, np.zeros(members.shape[1], int))
            sums = crossing.inside(np.array([k[at], n[at]])).astype(int)
            by_stage[name] = StratumCounts(
                strata.to_numpy(), crossing.subject, crossing.block, *sums
            )
    return by_view
