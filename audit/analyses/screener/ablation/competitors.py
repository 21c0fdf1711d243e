"""Set each cell beside those it is compared with, so that both have the same mix of jobs.

Each job's people on one side are weighted by the other side's share of that job. The difference of
the two sides' rates is then Mantel and Haenszel's, as in `gap_within`, for every cell at once.
"""

from math import prod

import numpy as np
import pandas as pd
from scipy import sparse

from audit.cells import Taxonomy
from audit.stats.counts import DECIDED_WEIGHTS, LABELLED, MEASURES
from audit.stats.membership import link
from audit.stats.proportions import METRICS, divide


class Competitors:
    def __init__(
        self, counts: pd.DataFrame, taxonomy: Taxonomy, reference: np.ndarray, metric: str
    ) -> None:
        """`reference` has, for each row of the tallies, the row that it is compared with.

        Zero stands for everyone else.
        """
        self._cells, self._slot_job = len(reference), pd.factorize(counts["stratum"])[0]
        jobs = self._slot_job.max(initial=0) + 1
        slot, cell = _members(counts, taxonomy)
        # Only the pairs of a cell and a job that hold anyone are kept, as there can be many jobs.
        pair, pairs = pd.factorize(cell * jobs + self._slot_job[slot])
        self._holds = sparse.csr_array(
            (np.ones(len(slot)), (pair, slot)), (len(pairs), len(counts))
        )
        self._cell, self._job = np.divmod(pairs, jobs)
        self._has_reference = reference[self._cell] > 0
        self._rival = pd.Index(pairs).get_indexer(reference[self._cell] * jobs + self._job)

        outcomes, self._measures = METRICS[metric], ["selected", "rejected"]
        endings = ("", "")
        if outcomes[0] in LABELLED:
            endings = ("_w", "_w2")
            weighted = (name + ending for name in outcomes for ending in endings)
            self._measures += [*LABELLED, *weighted, *DECIDED_WEIGHTS]
        sizes, squares = (
            self._by_job(sum(counts[name + ending] for name in outcomes)) for ending in endings
        )
        # Estimated numbers of the qualified can cancel, and the root keeps the scale above zero.
        scale = np.maximum(sizes.sum(axis=0), np.sqrt(squares.sum(axis=0)))
        shares = np.nan_to_num(divide(sizes[::-1], scale)) * (squares > 0).all(axis=0)
        self._weights = [self._as_people(*side) for side in zip(shares, squares, strict=True)]

    def tally(self, counts: pd.DataFrame) -> list[pd.DataFrame]:
        """Sum a table with the same rows as the first: for the cells, and for their competitors."""
        sides = [dict.fromkeys(MEASURES, np.zeros(self._cells)) for _ in self._weights]
        for name in self._measures:
            amounts = self._by_job(counts[name])
            for side, weight, amount in zip(sides, self._weights, amounts, strict=True):
                power = {"w": weight, "w2": weight**2}.get(name.split("_")[-1], np.abs(weight))
                side[name] = self._sum(power * amount).round(7)
        return list(map(pd.DataFrame, sides))

    def _by_job(self, column: pd.Series) -> np.ndarray:
        """Give a measure for each pair of a cell and a job, and for the competitors there."""
        amounts = column.to_numpy(dtype=float)
        own = self._holds @ amounts
        rest = (np.bincount(self._slot_job, amounts)[self._job] - own).round(5)
        return np.array([own, np.where(self._has_reference, np.append(own, 0)[self._rival], rest)])

    def _as_people(self, shares: np.ndarray, squares: np.ndarray) -> np.ndarray:
        """Scale a side's weights so that it counts as the equal people who would say as much."""
        scale = divide(self._sum(np.abs(shares) * squares), self._sum(shares**2 * squares))
        return np.asarray(shares * np.nan_to_num(scale)[self._cell])

    def _sum(self, amounts: np.ndarray) -> np.ndarray:
        return np.bincount(self._cell, amounts, self._cells)


def _members(counts: pd.DataFrame, taxonomy: Taxonomy) -> tuple[np.ndarray, np.ndarray]:
    """Pair each row of the counts with each row of the tallies that holds it, bar the total."""
    slots, cells, start = [], [], 1
    for view in taxonomy.views:
        slot, cell = link(counts, taxonomy, view)
        slots.append(slot)
        cells.append(start + cell)
        start += prod(len(taxonomy.shown(group)) for group in view)
    return np.concatenate(slots), np.concatenate(cells)
