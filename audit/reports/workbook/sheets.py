"""The audit's tables as one Excel workbook, in which text is never read as a formula."""

import datetime
import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final

import pandas as pd
from xlsxwriter import Workbook

from audit.engine.declarations import Table
from audit.reports.workbook.rows import add_rows, within_a_cell

MOST_VALUES: Final = 1_000_000
"""A larger table is left to its CSV, as it would make the whole workbook slow to open."""

MOST_RATES: Final = 100_000
"""The rates are what most readers come for, so they are kept up to so many rows."""

_NAVY: Final = "#16395c"


def write_sheets(
    path: Path,
    tables: Mapping[str, pd.DataFrame],
    title: str,
    notices: list[str],
    declared: Mapping[str, Table],
) -> None:
    """Write a sheet of contents, one that explains the columns, and then a sheet a table."""
    headed, sheets = io.BytesIO(), {}
    with Workbook(headed, {"in_memory": True}) as book:
        # Left alone, this would be the time of the run.
        book.set_properties({"title": title, "created": datetime.datetime(1980, 1, 1)})
        heading = book.add_format(
            {"bold": True, "font_color": "white", "bg_color": _NAVY, "valign": "top"}
        )
        contents = book.add_worksheet("Contents")
        contents.hide_gridlines(2)
        contents.set_column(0, 1, 36)
        contents.set_column(2, 2, 12)
        contents.set_column(3, 3, 80)
        large = book.add_format({"bold": True, "font_size": 16, "font_color": _NAVY})
        _write_text(contents, 0, 0, title, large)
        lines = [*notices, "Rates are shares from 0 to 1. An empty number is undefined, not zero."]
        for row, line in enumerate(lines, 1):
            contents.write_string(row, 0, line)
        contents.write_row(len(lines) + 2, 0, ["Sheet", "File", "Rows", "A row is"], heading)
        _explain(book, tables, declared, heading)
        for row, (name, table) in enumerate(tables.items(), len(lines) + 3):
            contents.write_string(row, 1, f"tables/{name}.csv")
            contents.write_number(row, 2, len(table))
            contents.write_string(row, 3, declared[name].row)
            fits = len(table) <= MOST_RATES if name == "rates" else table.size <= MOST_VALUES
            if not fits:
                contents.write_string(row, 0, "None: too long, so see the CSV")
            else:
                contents.write_url(row, 0, f"internal:'{name}'!A1", string=name)
                _head(book.add_worksheet(name), table, heading)
                sheets[len(book.worksheets())] = table
    add_rows(headed, sheets, path)


def _explain(
    book: Any, tables: Mapping[str, pd.DataFrame], declared: Mapping[str, Table], heading: Any
) -> None:
    sheet, wrapped = book.add_worksheet("Columns"), book.add_format({"text_wrap": True})
    rows = [
        (name, ", ".join(names.split()), meaning.replace("`", ""))
        for name, table in tables.items()
        for names, meaning in declared[name].meanings.items()
        if names.split()[0] in table
    ]
    for index, width in enumerate((24, 50, 90)):
        sheet.set_column(index, index, width, wrapped)
    sheet.write_row(0, 0, ["Sheet", "Column", "Holds"], heading)
    for number, row in enumerate(rows, 1):
        sheet.write_row(number, 0, row)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(rows), 2)


def _head(sheet: Any, table: pd.DataFrame, heading: Any) -> None:
    for index, name in enumerate(table.columns):
        column = table[name].head(500)
        longest = (
            10 if pd.api.types.is_numeric_dtype(column) else column.astype("str").str.len().max()
        )
        sheet.set_column(index, index, min(50, max(len(name) + 4, longest + 2)))
        _write_text(sheet, 0, index, name, heading)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table), len(table.columns) - 1)


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> None:
    text = within_a_cell(text)
    # XlsxWriter takes a string in these tags for its own XML, and copies it unescaped.
    if text.startswith("<r>") and text.endswith("</r>"):
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], *style)
    else:
        sheet.write_string(row, column, text, *style)
