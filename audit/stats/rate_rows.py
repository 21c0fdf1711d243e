"""Walk a table of rates, a row at a time or one stage and view at a time."""

from collections.abc import Iterator
from typing import Any, Final

import numpy as np
import pandas as pd

from audit.cells import Taxonomy, View, cell_name, view_groups
from audit.stats.rates import NO_APPLICANTS

_MOST_GROUPS_IN_FULL: Final = 3


def records(table: pd.DataFrame, most: int | None = None) -> list[dict[str, Any]]:
    """Give the rows, or the first so many, with an undefined flag or whole number as None."""
    table = table.iloc[:most]
    # pandas' own `to_dict` fetches text a value at a time, which is ten times slower.
    columns = [
        [None if value is pd.NA else value for value in column.tolist()]
        for _, column in table.items()
    ]
    names = table.columns.tolist()
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]


def selection_rates(rates: pd.DataFrame) -> Iterator[tuple[str, View, pd.DataFrame]]:
    """Give each stage's selection rates for each view. A view's cells keep the same positions."""
    chosen = rates[(rates["metric"] == "selection") & (rates["view"] != "")]
    for (stage, view), cells in chosen.groupby(["stage", "view"], sort=False):
        yield stage, view_groups(view), cells.reset_index(drop=True)


def without_empty_cells(table: pd.DataFrame, taxonomy: Taxonomy) -> pd.DataFrame:
    """Leave out the cells that nobody applied from, in the wide views where they are many."""
    cell = table.groupby(["view", *taxonomy.groups], dropna=False, sort=False).ngroup()
    is_wide = table[list(taxonomy.groups)].notna().sum(axis=1) > _MOST_GROUPS_IN_FULL
    is_held = (table["status"] != NO_APPLICANTS).groupby(cell).transform("any")
    return table[is_held | ~is_wide].reset_index(drop=True)


def cell_keys(cells: pd.DataFrame, taxonomy: Taxonomy) -> pd.DataFrame:
    """Take the columns that say which cell a row is about."""
    return cells[["stage", "view", *taxonomy.groups]]


def cell_names(cells: pd.DataFrame, view: View) -> np.ndarray:
    """Give each row's labels as one name, such as "Black · Woman"."""
    labels = zip(*(cells[group].tolist() for group in view), strict=True)
    return np.array(list(map(cell_name, labels)), dtype=object)


def highest_position(cells: pd.DataFrame) -> int | None:
    return int(cells["is_highest"].argmax()) if cells["is_highest"].any() else None


def reference_position(cells: pd.DataFrame) -> int | None:
    """Find the declared reference or, if there is none or it selected nobody, the highest cell."""
    declared = cells["is_reference"] & (cells["rate"] > 0)
    return int(declared.argmax()) if declared.any() else highest_position(cells)
