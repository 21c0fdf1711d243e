"""Show a long table's most notable rows, and say where the rest are."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from audit.documents.blocks import Table
from audit.documents.formats import count, stage_title
from audit.documents.naming import Phrases, row_name
from audit.stats.rate_rows import records

type Record = dict[str, Any]
type Column = Callable[[Record], str]


def holds(flags: pd.Series) -> pd.Series:
    """Read a column of flags in which an undefined value counts as false."""
    return flags.fillna(False).astype(bool)


def top_rows(
    caption: str,
    ordered: pd.DataFrame,
    columns: Mapping[str, Column],
    *,
    most: int,
    order: str,
    file: str,
    note: str = "",
) -> list[Table]:
    """Show a table's first rows and say where the rest are. An empty one gives nothing.

    Args:
        caption: What the table shows.
        ordered: Every row that could be shown, with the most notable first.
        columns: Each heading, and how a row's cell under it is written.
        most: How many rows to show.
        order: What puts them first, to follow "these are the 5", as in "lowest".
        file: The CSV that has them all.
        note: What else a reader needs to know.
    """
    rows = [[write(row) for write in columns.values()] for row in records(ordered, most)]
    note = f"{note} {shown_of(len(rows), len(ordered), order, file)}".strip()
    return [Table(caption, list(columns), rows, note=note)] if rows else []


def shown_of(shown: int, total: int, order: str, file: str) -> str:
    if shown >= total:
        return f"The full figures are in {file}."
    return f"Of {count(total)} rows, these are the {count(shown)} {order}. All are in {file}."


def staged_label(row: Mapping[str, Any], stages: int, phrases: Phrases) -> str:
    """Name a cell, with its stage if the audit has several."""
    label = row_name(row, phrases)
    return f"{label} ({stage_title(row['stage']).lower()})" if stages > 1 else label
