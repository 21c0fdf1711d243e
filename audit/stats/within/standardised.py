"""Each cell's counts and its competitors', weighted so that both have the same mix of jobs.

Each side of a block is weighted by the other side's share of it, as in `Gaps`. The sums can then
be treated as two plain tallies, and their difference is Mantel and Haenszel's.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from audit.cells import Taxonomy
from audit.stats.codes import combine, examples, ordered_codes
from audit.stats.counts import DECIDED_WEIGHTS, LABELLED, MEASURES
from audit.stats.membership import ViewCells
from audit.stats.proportions import METRICS, divide
from audit.stats.within.tables import Crossing


class Standardised:
    """The rows of the results are the total, and then each view's cells in the order of `tally`.

    Args:
        counts: A table of counts whose strata are blocks.
        taxonomy: Its groups and views.
        reference: For each row of the results, the row that it is set against. Zero stands for
            everyone else whose labels are known, and a view has one reference or none.
        metric: The rate whose denominators give the weights.
    """

    def __init__(
        self, counts: pd.DataFrame, taxonomy: Taxonomy, reference: np.ndarray, metric: str
    ) -> None:
        cell = combine(ordered_codes(counts[group]) for group in taxonomy.groups)
        views = [ViewCells.of(counts.iloc[examples(cell)], taxonomy, v) for v in taxonomy.views]
        nobody = sparse.csr_array((len(views[0].known), 1))
        holders = sparse.hstack([nobody, *(view.members for view in views)], format="csr")
        sizes = [len(view.labels) for view in views]
        rivals = reference[np.cumsum([1, *sizes[:-1]])]
        known = np.column_stack([view.known for view in views])
        self._pools = np.where(rivals > 0, holders[:, rivals].toarray() > 0, known)
        view = np.repeat([0, *range(len(views))], [1, *sizes])
        self._crossing = Crossing(ordered_codes(counts["stratum"]), cell, holders, view)
        self._cells = len(reference)

        outcomes, self._measures = METRICS[metric], ["selected", "rejected"]
        endings = ("", "")
        if outcomes[0] in LABELLED:
            endings = ("_w", "_w2")
            weighted = (name + ending for name in outcomes for ending in endings)
            self._measures += [*LABELLED, *weighted, *DECIDED_WEIGHTS]
        amounts = np.array([sum(counts[name + end] for name in outcomes) for end in endings], float)
        size, squares = self._by_block(amounts).swapaxes(0, 1)
        # Estimated numbers of the qualified can cancel, and the root keeps the scale above zero.
        scale = np.maximum(size.sum(axis=0), np.sqrt(squares.sum(axis=0)))
        shares = np.nan_to_num(divide(size[::-1], scale)) * (squares > 0).all(axis=0)
        self._weights = [self._as_people(*side) for side in zip(shares, squares, strict=True)]

    def tally(self, counts: pd.DataFrame) -> list[pd.DataFrame]:
        """Sum a table with the same rows as the first: for the cells, and for their competitors."""
        sides = []
        summed = self._by_block(counts[self._measures].to_numpy(float).T)
        for weight, amounts in zip(self._weights, summed, strict=True):
            powers, side = {"w": weight, "w2": weight**2}, dict.fromkeys(MEASURES, 0.0)
            sums = {
                name: self._sum(powers.get(name.split("_")[-1], np.abs(weight)) * amount).round(7)
                for name, amount in zip(self._measures, amounts, strict=True)
            }
            sides.append(pd.DataFrame(side | sums))
        return sides

    def _by_block(self, amounts: np.ndarray) -> np.ndarray:
        return np.array(self._crossing.sides(amounts, self._pools))

    def _as_people(self, shares: np.ndarray, squares: np.ndarray) -> np.ndarray:
        """Scale a side's weights so that it counts as the equal people who would say as much."""
        scale = divide(self._sum(np.abs(shares) * squares), self._sum(shares**2 * squares))
        return np.asarray(shares * np.nan_to_num(scale)[self._crossing.subject])

    def _sum(self, amounts: np.ndarray) -> np.ndarray:
        return np.bincount(self._crossing.subject, amounts, self._cells)
