"""Read any table as trimmed text. A blank is null, and the index is the row in the file."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Final

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from audit.cells import INVISIBLE
from audit.errors import AuditError, name_rows
from audit.reading import limits
from audit.reading.asides import find_asides
from audit.reading.buffers import Text, may_hold
from audit.reading.containers import files_in
from audit.reading.delimited import read_delimited
from audit.reading.grid import Grid, Origin, Request
from audit.reading.problems import place, quote_all, rows_hold
from audit.reading.sheet_scan import NO_STORED_VALUE
from audit.reading.typed import read_json, read_parquet, read_stata
from audit.reading.values import refuse_doubtful_points
from audit.reading.workbooks import WORKBOOK_STARTS, read_workbook

# #N/A is not among these: it is how a look-up says that there is no answer.
_ERRORS: Final = r"#(REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|CALC!|ERROR!|####+)|Err:5\d\d"
_STATA: Final = rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01"
_JSON: Final = rb'(\xef\xbb\xbf)?\s*(\[\s*\{|\{\s*")'
_NOT_READ: Final = {
    rb"\$FL[23]": "an SPSS file. In SPSS, save it as CSV, with value labels in place of codes",
    rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}": "a SAS file. In SAS, export it as CSV",
    rb"%PDF": "a PDF. Ask for the same report as CSV or xlsx",
    rb"SQLite format 3|.{4}Standard (Jet|ACE)": "a database. Export the table as CSV",
    rb"RD[XA][23]\n|X\n\x00\x00\x00|\x1f\x8b": "an R or gzip file. Save the table as CSV",
    rb"ARROW1": "an Arrow or Feather file. Save the table as Parquet or CSV",
    rb"7z\xbc\xaf|Rar!": "a 7z or RAR archive. Unpack it, and name the file that it holds",
}


@dataclass(frozen=True)
class Part:
    """One file, or one worksheet."""

    table: pd.DataFrame
    origin: Origin


def read_table(
    path: Path,
    columns: Sequence[str] | None,
    optional: Sequence[str] = (),
    *,
    sheet: str | None = None,
    categories: Collection[str] = (),
    numbers: Collection[str] = (),
) -> pd.DataFrame:
    """Read the columns, under the names asked for. None asks for all.

    An optional column that the file lacks is left out. `Request` explains the rest.
    """
    request = Request(columns, optional, [sheet] if sheet else [], None, categories, numbers)
    return read_part(path, request).table


def read_part(path: Path, request: Request) -> Part:
    parts, _ = read_parts(path, request)
    if len(parts) > 1:
        names = quote_all(part.origin.file for part in parts)
        raise AuditError(f"{path.name} holds several tables: {names}. Name one file instead.")
    return parts[0]


def read_parts(path: Path, request: Request) -> tuple[list[Part], list[str]]:
    """Read each table in a file, folder or zip. Also name the files there that are no tables."""
    grids, unread = [], []
    for name, content in files_in(path):
        if content is None:
            unread.append(name)
        else:
            grids += _read_grids(content, name, request)
    if not grids:
        raise AuditError(f"{path} holds no table. Name a CSV, TSV, xlsx, ods or Parquet file.")
    del content
    return [_converted(grid, request) for grid in grids], unread


def read_content(content: bytes, name: str, request: Request) -> list[Part]:
    """Read one of the files that `files_in` gives, for a caller that chooses its sheets."""
    return [_converted(grid, request) for grid in _read_grids(content, name, request)]


def _read_grids(content: bytes, name: str, request: Request) -> list[Grid]:
    # Systems often give a CSV file the suffix .xls, so only the first bytes can choose the library.
    if content.startswith(b"PAR1"):
        return [read_parquet(content, name, request)]
    if content.startswith(WORKBOOK_STARTS):
        return read_workbook(content, name, request)
    if re.match(_STATA, content):
        return [read_stata(content, name, request)]
    if re.match(_JSON, content) or (content and name.lower().endswith(".json")):
        return [read_json(content, name, request)]
    for start, kind in _NOT_READ.items():
        if re.match(start, content):
            raise AuditError(f"{name} cannot be read, because it is {kind}.")
    return [read_delimited(content, name, request)]


def _converted(grid: Grid, request: Request) -> Part:
    read, index, file_name = {}, pd.Index(grid.lines), grid.origin.file
    may_have_errors = []
    for name in list(grid.columns):
        # Each column's raw text is freed as soon as it is converted.
        raw, codes = grid.columns.pop(name), None
        if name in request.categories:
            encoded = raw.dictionary_encode().combine_chunks()
            raw, codes = encoded.dictionary, encoded.indices.to_numpy()
        values = _as_text(raw) if codes is None else _as_category(raw, codes)
        read[name] = column = pd.Series(values, index, name=name, copy=False)
        _refuse_long_fields(column, raw, file_name)
        if request.columns is not None and may_hold(raw, b"#", b"Err:"):
            may_have_errors.append(name)
    pa.default_memory_pool().release_unused()
    table = pd.DataFrame(read, index, copy=False)
    if request.is_report:
        table = _without_asides(table, grid.origin, request)
    if line := min(grid.overlong.keys() - {one.line for one in grid.origin.asides}, default=None):
        raise AuditError(grid.overlong[line])
    for name in may_have_errors:
        _refuse_errors(table[name], file_name, request.listed)
    for name in filter(table.__contains__, request.numbers if grid.origin.delimiter != "," else ()):
        refuse_doubtful_points(table[name], file_name)
    return Part(table, grid.origin)


def _without_asides(table: pd.DataFrame, origin: Origin, request: Request) -> pd.DataFrame:
    used = [name for name in dict.fromkeys(request.wanted) if name not in request.unused]
    named = table if request.columns is None else table.filter(items=used)
    origin.asides.extend(find_asides(named, request.marks, origin.file))
    if not origin.asides:
        return table
    table = table.drop(index=[aside.line for aside in origin.asides])
    for name in table.select_dtypes("category"):
        table[name] = table[name].cat.remove_unused_categories()
    return table


def _refuse_long_fields(column: pd.Series, raw: Text, file_name: str) -> None:
    if (pc.max(pc.binary_length(raw)).as_py() or 0) > limits.FIELD_CHARACTERS:
        long = column.index[column.astype("str").str.len() > limits.FIELD_CHARACTERS]
        if len(long):
            raise AuditError(
                f"{place(file_name, column)}: {name_rows(long)} with more than "
                f"{limits.FIELD_CHARACTERS:,} characters, which is the limit. Shorten the text."
            )


def _refuse_errors(column: pd.Series, file_name: str, listed: Collection[str]) -> None:
    if (unset := column == NO_STORED_VALUE).any():
        raise AuditError(
            f"{place(file_name, column)}: on {name_rows(column.index[unset])} a formula has no "
            "stored value. Open the workbook in a spreadsheet program, and save it again as "
            "xlsx."
        )
    wrong = column.str.fullmatch(_ERRORS, na=False) & ~column.isin(list(listed))
    if wrong.any():
        raise AuditError(
            f"{rows_hold(file_name, column[wrong])}, which is a spreadsheet's error. Repair the "
            "formula or widen the column, and save the file again."
        )


def _as_text(column: Text) -> pd.api.extensions.ExtensionArray:
    trimmed = pc.utf8_trim_whitespace(column)
    if may_hold(trimmed, b"\xef", b"\xe2", b"\xc2\xad"):
        trimmed = pc.utf8_trim(trimmed, f"{INVISIBLE} ")
    blank = pc.equal(trimmed, "")
    if pc.any(blank).as_py():
        trimmed = pc.if_else(blank, None, trimmed)
    return pd.array(trimmed, dtype="str")


def _as_category(values: Text, codes: np.ndarray) -> pd.Categorical:
    distinct = pd.Categorical(_as_text(values))
    return pd.Categorical.from_codes(distinct.codes[codes], dtype=distinct.dtype, validate=False)
