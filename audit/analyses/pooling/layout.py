"""Which effects each cell of the model shares with other cells."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from audit.cells import Taxonomy, View


@dataclass(frozen=True)
class Effects:
    """The effects of one order: one for each label, or one for each pair of labels."""

    terms: list[View]
    """The groups, or pairs of groups. Each has one spread, learned from the data."""

    index: np.ndarray
    """For each term (rows) and cell (columns), the effect that applies."""

    term: np.ndarray
    """For each effect, its term."""

    @cached_property
    def design(self) -> sparse.csr_array:
        """A row a cell and a column an effect, with a 1 where the effect applies."""
        terms, cells = self.index.shape
        arrays = np.ones(self.index.size), self.index.T.ravel(), terms * np.arange(cells + 1)
        return sparse.csr_array(arrays, (cells, len(self.term)))

    def matching(self, flags: np.ndarray) -> int | None:
        """Give the effect that exactly the flagged cells share, if there is one."""
        own = self.index[:, flags.argmax()]
        exact = own[((self.index == own[:, None]) == flags).all(axis=1)]
        return int(exact[0]) if len(exact) else None


@dataclass(frozen=True)
class Layout:
    cells: pd.DataFrame
    main: Effects
    pairs: Effects
    apart: np.ndarray
    """For each set of people who may stand apart (rows), flags for the cells that hold them."""

    def setting_apart(self, chosen: Iterable[Mapping[str, str]], taxonomy: Taxonomy) -> Self:
        """Let the people of some cells, from any views, depart from what their labels predict."""
        held = [
            self.cells[list(cell)].isin({g: taxonomy.shown(g).get(x, []) for g, x in cell.items()})
            for cell in chosen
        ]
        flags = [each for labels in held if 0 < (each := labels.all(axis=1)).sum() < len(each)]
        return replace(self, apart=np.unique(flags, axis=0)) if flags else self


def lay_out(cells: pd.DataFrame, pairs: bool = True) -> Layout:
    """Index the effects of distinct cells, given as one column of labels for each group."""
    varying = [group for group in cells.columns if cells[group].nunique() > 1]
    return Layout(
        cells,
        main=_effects(cells, [(group,) for group in varying]),
        pairs=_effects(cells, list(combinations(varying, 2)) if pairs else []),
        apart=np.zeros((0, len(cells)), bool),
    )


def _effects(cells: pd.DataFrame, terms: list[View]) -> Effects:
    index = np.zeros((len(terms), len(cells)), dtype=np.int64)
    owner: list[int] = []
    for number, term in enumerate(terms):
        grouped = cells.groupby(list(term), sort=False)
        index[number] = len(owner) + grouped.ngroup().to_numpy()
        owner += [number] * grouped.ngroups
    return Effects(terms, index, np.array(owner, dtype=np.int64))
