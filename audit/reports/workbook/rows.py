"""Add tables' rows to a workbook that has only their headings.

XlsxWriter writes a cell at a time, which would make the workbook an audit's slowest file. Here each
distinct value of a column becomes XML once, and Arrow joins the cells.
"""

import math
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO, Any, Final
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from xlsxwriter.utility import xl_range

from audit.engine.spreadsheets import as_written

_CELL_LETTERS: Final = 32_767
_CUT: Final = "… [cut short: the CSV has it all]"
_ROWS_AT_ONCE: Final = 20_000
# Excel writes what XML cannot hold as _xHHHH_, and likewise the "_" of text that looks like that.
_UNWRITABLE: Final = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4})")


def add_rows(headed: IO[bytes], tables: Mapping[int, pd.DataFrame], path: Path) -> None:
    """Copy a workbook, with each table below the first row of the sheet that has its number."""
    parts = {f"xl/worksheets/sheet{number}.xml": table for number, table in tables.items()}
    with ZipFile(headed) as source, ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as book:
        for name in source.namelist():
            content = source.read(name)
            with book.open(name, "w") as part:
                part.writelines(_filled(content, parts.pop(name)) if name in parts else [content])
    assert not parts, f"The workbook lacks {', '.join(parts)}"


def within_a_cell(text: str) -> str:
    return text if len(text) <= _CELL_LETTERS else text[: _CELL_LETTERS - len(_CUT)] + _CUT


def _filled(sheet: bytes, table: pd.DataFrame) -> Iterator[bytes]:
    head, tail = sheet.split(b"</sheetData>")
    extent = xl_range(0, 0, len(table), len(table.columns) - 1)
    yield re.sub(rb'(?<=<dimension ref=")[^"]*', extent.encode(), head)
    for start in range(0, len(table), _ROWS_AT_ONCE):
        yield _rows(table.iloc[start : start + _ROWS_AT_ONCE], start + 2)
    yield b"</sheetData>" + tail


def _rows(table: pd.DataFrame, first: int) -> bytes:
    numbers = pa.array(range(first, first + len(table))).cast(pa.string())
    # Cells are given in order with no address, which halves the file. An empty one holds its place.
    cells = [_cells(column).fill_null("<c/>") for _, column in table.items()]
    rows = pc.binary_join_element_wise('<row r="', numbers, '">', *cells, "</row>", "")
    return b"".join(rows.cast(pa.binary()).to_pylist())


def _cells(column: pd.Series) -> pa.Array:
    if pd.api.types.is_float_dtype(column) and not np.isinf(column).any():
        numbers = as_written(column).cast(pa.string())
        return pc.binary_join_element_wise("<c><v>", numbers, "</v></c>", "")
    codes, values = pd.factorize(column)
    distinct = pa.array([_cell(value) for value in values.tolist()], pa.string())
    return distinct.take(pa.array(codes, mask=codes < 0))


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return f'<c t="b"><v>{value:d}</v></c>'
    if isinstance(value, (float, int)) and math.isfinite(value):
        return f"<c><v>{value:.10G}</v></c>"
    text = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", within_a_cell(str(value)))
    spaces = ' xml:space="preserve"' if text != text.strip() else ""
    return f'<c t="inlineStr"><is><t{spaces}>{escape(text)}</t></is></c>'
