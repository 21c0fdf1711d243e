"""Write tables as CSV that spreadsheets open without running anything, and read them back."""

import codecs
import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

# Spreadsheets read a field that starts like this as a formula, unless it is only a number.
_FORMULA_START = re.compile(r"^(?=\s*[=+\-@＝＋－＠]|[\t\r])(?![+-]?\d*\.?\d+$)")
_NEEDS_QUOTES = re.compile(r'[",\r\n]')


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write booleans as true or false, leave undefined values empty, and keep text as text.

    Without the byte order mark, Excel shows Métis as MÃ©tis.
    """
    columns = {defuse(str(name)): as_written(table[name]) for name in table.columns}
    texts = [
        column.dictionary for column in columns.values() if pa.types.is_dictionary(column.type)
    ]
    # Arrow quotes all text or none.
    header, rows = (
        "needed" if any(_NEEDS_QUOTES.search(text) for text in words) else "none"
        for words in (columns, (text for each in texts for text in each.to_pylist()))
    )
    with path.open("wb") as file:
        file.write(codecs.BOM_UTF8)
        options = pyarrow.csv.WriteOptions(quoting_header=header, quoting_style=rows)
        pyarrow.csv.write_csv(pa.table(columns), file, options)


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


def as_written(column: pd.Series) -> pa.Array:
    if pd.api.types.infer_dtype(column) == "boolean":
        return pa.array(column.astype("boolean"))
    if pd.api.types.is_float_dtype(column):
        return pa.array(_ten_digits(column.to_numpy(float, na_value=np.nan)), from_pandas=True)
    if pd.api.types.is_numeric_dtype(column):
        return pa.array(column)
    codes, values = pd.factorize(column.astype("str") if column.dtype == object else column)
    written = pa.array([defuse(str(value)) for value in values], pa.string())
    return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), written)


def _ten_digits(values: np.ndarray) -> np.ndarray:
    """Round away the last digits, which differ from machine to machine."""
    with np.errstate(all="ignore"):
        places = 9 - np.floor(np.log10(np.abs(values)))
        rounded = np.round(values * 10**places) / 10**places
    # Only these powers of ten are exact.
    is_exact = (places >= 0) & (places <= 22)
    rest = np.flatnonzero(~is_exact & np.isfinite(places))
    rounded = np.where(is_exact, rounded, values)
    rounded[rest] = [float(f"{value:.10g}") for value in values[rest]]
    return rounded
