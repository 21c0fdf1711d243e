"""Which cells of a view hold which finest cells. Where labels overlap, several hold the same."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import sparse

from audit.cells import Taxonomy, View, is_unknown


class Links(NamedTuple):
    """One entry for each row and each cell that holds it, in order of row."""

    row: np.ndarray
    cell: np.ndarray
    """Its place among all of the view's cells, in which the last group's label changes fastest."""


def link(finest: pd.DataFrame, taxonomy: Taxonomy, view: View) -> Links:
    """`finest` has a column of levels for each group. Its rows may repeat."""
    row, cell = np.arange(len(finest)), np.zeros(len(finest), int)
    for group in view:
        codes, levels = pd.factorize(finest[group])
        shown = taxonomy.shown(group).values()
        holds = np.array([[level in held for held in shown] for level in levels.tolist()], bool)
        kept, label = np.nonzero(holds.reshape(-1, len(shown))[codes[row]])
        row, cell = row[kept], cell[kept] * len(shown) + label
    return Links(row, cell)


def are_known(cells: pd.DataFrame, groups: Sequence[str]) -> np.ndarray:
    """Flag the rows that have no unknown label, such as Declined, in any of some groups."""
    known = np.ones(len(cells), bool)
    for group in groups:
        codes, labels = pd.factorize(cells[group])
        known &= np.array([*(not is_unknown(label) for label in labels.tolist()), True])[codes]
    return known


def labels_of(cells: np.ndarray, taxonomy: Taxonomy, view: View) -> list[dict[str, str]]:
    """Name some of a view's cells, from their places."""
    shown = {group: list(taxonomy.shown(group)) for group in view}
    codes = np.unravel_index(cells, [len(labels) for labels in shown.values()])
    return [
        {group: shown[group][code] for group, code in zip(view, each, strict=True)}
        for each in zip(*codes, strict=True)
    ]


def member_matrix(
    finest: pd.DataFrame, cells: pd.DataFrame, taxonomy: Taxonomy, view: View
) -> sparse.csr_array:
    """Give a row for each of `finest` and a column for each of `cells`, which are distinct."""
    places = np.zeros(len(cells), int)
    for group in view:
        shown = pd.Index(list(taxonomy.shown(group)))
        places = places * len(shown) + shown.get_indexer(cells[group])
    row, cell = link(finest, taxonomy, view)
    column = pd.Index(places).get_indexer(cell)
    at = row[column >= 0], column[column >= 0]
    return sparse.csr_array((np.ones(len(at[0])), at), shape=(len(finest), len(cells)))


@dataclass(frozen=True)
class ViewCells:
    """The cells of a view, in the order of `tally`, and the finest cells that each one holds."""

    labels: pd.DataFrame
    members: sparse.csr_array
    """A row a finest cell, and a column a cell of the view."""

    known: np.ndarray
    """For each finest cell, whether it has an answer in every group of the view."""

    @classmethod
    def of(cls, finest: pd.DataFrame, taxonomy: Taxonomy, view: View) -> Self:
        labels = pd.DataFrame(list(product(*map(taxonomy.shown, view))), columns=list(view))
        return cls(labels, member_matrix(finest, labels, taxonomy, view), are_known(finest, view))

    def others(self, totals: np.ndarray) -> np.ndarray:
        """From rows of totals by finest cell, give those of the known people outside each cell."""
        known = totals * self.known
        return np.asarray(known.sum(axis=1, keepdims=True) - known @ self.members)
