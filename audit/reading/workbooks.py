"""Choose the worksheets to read, so that no part of a table is silently left behind."""

import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from io import BytesIO
from itertools import zip_longest
from typing import Final
from xml.etree.ElementTree import ParseError

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from audit.cells import fold
from audit.errors import AuditError
from audit.reading.grid import Grid, Origin, Request, Rows, gather
from audit.reading.header import ROWS_SEARCHED, Header, find_header
from audit.reading.problems import quote, quote_all
from audit.reading.sheet_scan import SheetScan, scan_sheets

_LARGE_AREA: Final = 5_000_000
_AREA_PER_CELL: Final = 50
WORKBOOK_STARTS: Final = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DAMAGE: Final = (CalamineError, zipfile.BadZipFile, zlib.error, ParseError, KeyError)


@dataclass(eq=False)
class Sheet:
    file_name: str
    name: str
    is_hidden: bool
    book: CalamineWorkbook
    scan: SheetScan

    @cached_property
    def head(self) -> list[list[str]]:
        return self._text(ROWS_SEARCHED)

    @property
    def has_data(self) -> bool:
        return bool(self.scan.cells or self._loaded.height)

    def rows(self, header_row: int) -> list[list[str]]:
        rows = self._text(None)
        merges = self._loaded.merged_cell_ranges if self.scan.merges is None else self.scan.merges
        # A cell merged down several rows is shown on all of them, and stored in the first.
        for (top, left), (bottom, _) in merges or []:
            for row in rows[top + 1 : bottom + 1] if top >= header_row else []:
                row[left : left + 1] = rows[top][left : left + 1]
        return rows

    def _text(self, most: int | None) -> list[list[str]]:
        loaded = self._loaded.to_python(False, most, preserve_errors=True)
        rows = [list(map(_as_text, row)) for row in loaded]
        for (row, column), fault in self.scan.faults.items():
            if row < len(rows) and column < len(rows[row]):
                rows[row][column] = fault
        return rows

    @cached_property
    def _loaded(self) -> CalamineSheet:
        refuse_stray_cell(self.file_name, self.name, self.scan)
        return self.book.get_sheet_by_name(self.name, load_merged_cells=self.scan.merges is None)


def refuse_stray_cell(file_name: str, sheet: str, scan: SheetScan) -> None:
    if scan.height * scan.width > max(_LARGE_AREA, _AREA_PER_CELL * scan.cells):
        raise AuditError(
            f'{file_name}, sheet "{sheet}": a stray cell lies far from the table. The sheet has '
            f"{scan.cells:,} filled cells, and the last is in row {scan.height:,}. Delete the rows "
            "below the table and the columns to its right, or copy the table to a new workbook."
        )


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float | int) and not isinstance(value, bool):
        # Spreadsheets keep 15 digits. So a formula's 0.6199999999999999 is the 0.62 on screen,
        # and a longer whole number shows as rounded.
        return f"{value:.15g}"
    if isinstance(value, datetime):
        return value.isoformat(sep=" ", timespec="seconds")
    if isinstance(value, CellError):
        return value.value
    return str(value).upper() if isinstance(value, bool) else str(value)


def read_workbook(content: bytes, file_name: str, request: Request) -> list[Grid]:
    try:
        sheets = _open(content, file_name)
        chosen = _named(sheets, request) if request.sheets else [_best(sheets, request)]
        if request.is_report and request.columns is None and not request.sheets:
            chosen = _headed_alike(sheets, chosen[0])
        unread = [sheet for sheet in sheets if sheet not in chosen and sheet.has_data]
        grids, header = [], Header(0, [])
        for sheet in chosen:
            header = _header(sheet, request, header)
            origin = Origin(file_name, sheet.name, unread_sheets=[one.name for one in unread])
            grids.append(_read(sheet, header, origin, request, len(chosen) > 1))
        if not request.sheets:
            _refuse_continuation(chosen[0], header, unread, request)
    except _DAMAGE as error:
        raise AuditError(
            f"{file_name} cannot be opened as a workbook. If it has a password, remove that; "
            "otherwise save it again as xlsx."
        ) from error
    return grids


def sheets_of(content: bytes, file_name: str) -> list[Sheet]:
    """Give none for a file that is no sound workbook. Reading it as a table will say why."""
    try:
        return _open(content, file_name) if content.startswith(WORKBOOK_STARTS) else []
    except _DAMAGE:
        return []


def _open(content: bytes, file_name: str) -> list[Sheet]:
    scans = scan_sheets(content, file_name)
    for name, scan in scans.items():
        # The library loads every sheet of an ods file as it opens it.
        if scan.merges is not None:
            refuse_stray_cell(file_name, name, scan)
    book = CalamineWorkbook.from_filelike(BytesIO(content))
    return [
        Sheet(file_name, one.name, is_hidden, book, scans.get(one.name, SheetScan()))
        for one in book.sheets_metadata
        if one.typ == SheetTypeEnum.WorkSheet
        for is_hidden in [one.visible != SheetVisibleEnum.Visible]
    ]


def _named(sheets: Sequence[Sheet], request: Request) -> list[Sheet]:
    by_name = {fold(sheet.name): sheet for sheet in sheets}
    if absent := [name for name in request.sheets if fold(name) not in by_name]:
        raise AuditError(
            f"{sheets[0].file_name} has no sheet {quote_all(absent)}. "
            f"It has {quote_all(sheet.name for sheet in sheets)}."
        )
    return [by_name[fold(name)] for name in request.sheets]


def _best(sheets: Sequence[Sheet], request: Request) -> Sheet:
    shown = [sheet for sheet in sheets if not sheet.is_hidden] or sheets
    if request.columns is None:
        return max(shown, key=lambda sheet: sheet.scan.cells or sum(map(len, sheet.head)))
    needed = request.columns or request.optional
    matches = {s.name: find_header(s.head, request.wanted).matches(needed) for s in sheets}
    most = max(matches[sheet.name] for sheet in shown)
    best = [sheet for sheet in shown if matches[sheet.name] == most]
    if len(best) > 1 and most >= max(len(set(request.columns)), 1):
        raise AuditError(
            f"{best[0].file_name}: the sheets {quote_all(sheet.name for sheet in best)} all hold "
            f"the columns. {_remedy(best, request)}"
        )
    if not most and (hidden := [name for name, count in matches.items() if count]):
        raise AuditError(
            f"{best[0].file_name}: only the hidden sheet {quote_all(hidden)} has any of the "
            "columns. If it is the right one, unhide it."
        )
    return best[0]


def _headed_alike(sheets: Sequence[Sheet], best: Sheet) -> list[Sheet]:
    names = find_header(best.head, []).names
    shown = (sheet for sheet in sheets if sheet is best or not sheet.is_hidden)
    return [sheet for sheet in shown if find_header(sheet.head, []).names == names]


def _remedy(sheets: Sequence[Sheet], request: Request) -> str:
    if not request.is_report:
        return "Keep only one in the file, with all the rows on it."
    names, file = quote_all(sheet.name for sheet in sheets), quote(sheets[0].file_name)
    return (
        "Name one with sheet in the config, or list several to read them as one. For the export, "
        f"add sheet: [{names}]. For another file, write {{file: {file}, sheet: [{names}]}} in "
        "place of its name."
    )


def _header(sheet: Sheet, request: Request, earlier: Header) -> Header:
    """A sheet that has no header goes on from the one before it, if it is as wide."""
    own = find_header(sheet.head, request.wanted)
    goes_on = earlier.names and not own.matches(earlier.names)
    return replace(earlier, row=0) if goes_on and len(own.names) == len(earlier.names) else own


def _read(sheet: Sheet, header: Header, origin: Origin, request: Request, several: bool) -> Grid:
    if several:
        request.positions(header, f'{origin.file}, sheet "{sheet.name}",')
    rows = sheet.rows(header.row)
    columns = [pa.array(column, pa.string()) for column in zip_longest(*rows, fillvalue="")]
    lines = np.arange(1, len(rows) + 1, dtype=np.int32)
    grid = gather(origin, [Rows(columns, lines)], header, request)
    is_hidden = np.zeros(len(rows), dtype=bool)
    for hidden in sheet.scan.hidden_rows:
        is_hidden[hidden.start : hidden.stop] = True
    origin.hidden_lines.extend(grid.lines[is_hidden[grid.lines - 1]].tolist())
    return grid


def _refuse_continuation(
    sheet: Sheet, header: Header, others: Sequence[Sheet], request: Request
) -> None:
    """Stop at another sheet whose columns hold the same answers, under any header or none."""
    own = _values(sheet.head[header.row :])
    read = [own[at] for at in request.positions(header, sheet.file_name).values() if at < len(own)]
    repeating = [set(values) for values in read if 0 < len(set(values)) < len(values)]
    # Ids and dates repeat a little, and differ from sheet to sheet.
    choices = [set(values) for values in read if 0 < 2 * len(set(values)) <= len(values)]
    choices = choices or repeating
    for other in others if choices and request.columns is not None else []:
        theirs = [] if other.is_hidden else _values(other.head)
        shared = sum(any(_is_among(values, held) for values in theirs) for held in choices)
        is_as_wide = len(theirs) == len(own) or (len(choices) > 1 and len(theirs) >= len(read))
        if is_as_wide and shared > len(choices) / 2:
            raise AuditError(
                f'{sheet.file_name}: the sheet "{other.name}" looks like more rows of '
                f'"{sheet.name}", under another header or none. {_remedy([sheet, other], request)}'
            )


def _values(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    return [[fold(cell) for cell in column if cell] for column in zip(*rows, strict=False)]


def _is_among(values: Sequence[str], held: set[str]) -> bool:
    return bool(values) and 2 * sum(value in held for value in values) >= len(values)
