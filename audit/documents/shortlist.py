"""Show a long table's most notable rows, and say where the rest are."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from audit.documents.formats import count, stage_title
from audit.documents.naming import Phrases, row_name

type Record = dict[str, Any]


def records(table: pd.DataFrame, most: int | None = None) -> list[Record]:
    return list(table.iloc[:most].to_dict("records"))


def holds(flags: pd.Series) -> pd.Series:
    """Read a column of flags in which an undefined value counts as false."""
    return flags.fillna(False).astype(bool)


def shown_of(shown: int, total: int, order: str, file: str) -> str:
    if shown >= total:
        return f"The full figures are in {file}."
    return f"Of {count(total)} rows, these are the {count(shown)} {order}. All are in {file}."


def staged_label(row: Mapping[str, Any], stages: int, phrases: Phrases) -> str:
    """Name a cell, with its stage if the audit has several."""
    label = row_name(row, phrases)
    return f"{label} ({stage_title(row['stage']).lower()})" if stages > 1 else label
