"""The occupied cells of some views, and the finest cells that make up each."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Final, Self

import numpy as np
import pandas as pd
from scipy import sparse

from audit.cells import View, is_unknown
from audit.stats.membership import are_known, labels_of, link
from audit.stats.within.ledger import Ledger, Trials
from audit.stats.within.tables import CrossedTrials, Crossing

_TABLES_AT_ONCE: Final = 500_000


class Subjects:
    """The cells of some views that hold anyone, numbered in order of view."""

    def __init__(self, ledger: Ledger, views: Sequence[View]) -> None:
        self.views = list(views)
        taxonomy = ledger.taxonomy
        finest = pd.DataFrame(ledger.values(taxonomy.groups, ledger.cell))
        answered = {group: are_known(finest, [group]) for group in finest}

        self.cells: list[dict[str, str]] = []
        rows, columns, view_of = [], [], []
        for number, view in enumerate(self.views):
            links = link(finest, taxonomy, view)
            occupied, cell = np.unique(links.cell, return_inverse=True)
            rows.append(links.row)
            columns.append(cell + len(self.cells))
            self.cells += labels_of(occupied, taxonomy, view)
            view_of += [number] * len(occupied)

        self.view = np.array(view_of, int)
        self.known = np.array([not any(map(is_unknown, c.values())) for c in self.cells], bool)
        at = np.concatenate(rows), np.concatenate(columns)
        shape = len(finest), len(self.cells)
        self.holders = sparse.csr_array((np.ones(len(at[0]), bool), at), shape)
        """A row a finest cell, and a column a subject."""

        self.everyone = np.array([np.all([answered[g] for g in view], 0) for view in self.views]).T
        """A column a view: the finest cells whose labels in its groups are known."""

        self._numbers = {frozenset(cell.items()): at for at, cell in enumerate(self.cells)}
        self._holding: dict[int, np.ndarray] = {}

    def __len__(self) -> int:
        return len(self.cells)

    def find(self, cell: dict[str, str] | None) -> int:
        """Give a cell's number, or -1 if it holds nobody."""
        return self._numbers.get(frozenset((cell or {}).items()), -1)

    def only(self, kept: np.ndarray) -> Self:
        """Empty all but some subjects, so that the rest cost nothing. Each keeps its number."""
        few = copy(self)
        few.holders = sparse.csr_array(self.holders * np.isin(np.arange(len(self)), kept))
        few.holders.eliminate_zeros()
        few._holding = {}
        return few

    def in_parts(self, trials: Trials) -> Iterator[Self]:
        """Give a few views at a time, as the tables of all would fill the memory."""
        views = max(_TABLES_AT_ONCE // max(len(trials.row), 1), 1)
        if views >= len(self.views):
            yield self
            return
        for start in range(0, len(self.views), views):
            yield self.only(np.flatnonzero((self.view >= start) & (self.view < start + views)))

    def cross(self, ledger: Ledger, trials: Trials) -> CrossedTrials:
        crossing = Crossing(trials.block, ledger.cell[trials.row], self.holders, self.view)
        return CrossedTrials(trials, crossing)

    def holding(self, subject: int) -> np.ndarray:
        """Flag the finest cells that make up a subject."""
        if subject not in self._holding:
            self._holding[subject] = self.pools(np.array([subject]))[:, 0]
        return self._holding[subject]

    def pools(self, rivals: np.ndarray) -> np.ndarray:
        """Give a column a view, flagging the finest cells of its rival: none if that is -1."""
        return np.asarray(self.holders[:, rivals.clip(min=0)].toarray() & (rivals >= 0))

    def totals(self, cell: np.ndarray, amount: np.ndarray) -> np.ndarray:
        """Sum an amount to each subject, from rows with these finest cells."""
        return np.asarray(self.holders.T @ np.bincount(cell, amount, self.holders.shape[0]))
