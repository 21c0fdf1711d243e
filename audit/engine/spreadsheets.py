"""Write tables as CSV that spreadsheets open without running anything, and read them back."""

import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd

# Spreadsheets read a field that starts like this as a formula, unless it is only a number.
_FORMULA_START = re.compile(r"^(?=\s*[=+\-@＝＋－＠]|[\t\r])(?![+-]?\d*\.?\d+$)")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write booleans as true or false, leave undefined values empty, and keep text as text.

    Without the byte order mark, Excel shows Métis as MÃ©tis.
    """
    columns = {defuse(str(name)): _as_written(table[name]) for name in table.columns}
    pd.DataFrame(columns).to_csv(path, index=False, lineterminator="\n", encoding="utf-8-sig")


def read_csv(path: Path, numbers: Collection[str] = ()) -> pd.DataFrame:
    """Read a delivered table as text, but for `numbers`. Empty fields are null, and `defuse` is
    undone."""
    kinds = defaultdict(lambda: "str", dict.fromkeys(numbers, "float"))
    table = pd.read_csv(path, dtype=kinds, keep_default_na=False, na_values=[""])
    for name in table.columns.difference(list(numbers)):
        table[name] = table[name].map(_restore, na_action="ignore").astype("str")
    return table.rename(columns=_restore)


def defuse(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    return _FORMULA_START.sub("'", text, count=1)


def _restore(text: str) -> str:
    return text[1:] if text == defuse(text[1:]) else text


def _as_written(column: pd.Series) -> pd.Series:
    if pd.api.types.infer_dtype(column) == "boolean":
        return column.map({True: "true", False: "false"})
    if pd.api.types.is_integer_dtype(column):
        return column
    # Each distinct value is written once. A blank has the code -1.
    codes, values = pd.factorize(column.astype("str") if column.dtype == object else column)
    is_number = pd.api.types.is_numeric_dtype(column)
    written = [f"{value:.10g}" if is_number else defuse(str(value)) for value in values]
    return pd.Series(np.array([*written, ""], dtype=object)[codes], column.index, dtype=object)
