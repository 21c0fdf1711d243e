"""Read from a workbook what the workbook library does not tell, before it loads a sheet.

The library holds a sheet as a full rectangle, and gives a formula with no value as a blank. It
does not say which rows are hidden.
"""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from io import BytesIO, StringIO
from typing import Final
from xml.etree import ElementTree

import xlrd

from audit.reading.containers import unzip

NO_STORED_VALUE: Final = "#FORMULA!"
_TABLE: Final = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"

type Place = tuple[int, int]


@dataclass
class SheetScan:
    """Rows and columns count from 0."""

    cells: int = 0
    height: int = 0
    width: int = 0
    faults: dict[Place, str] = field(default_factory=dict)
    hidden_rows: list[range] = field(default_factory=list)
    merges: list[tuple[Place, Place]] | None = None
    """None where the library gives them."""


def scan_sheets(content: bytes, file_name: str) -> dict[str, SheetScan]:
    """Scan each sheet of an xlsx, xls or ods file. An xlsb file gives nothing."""
    if not content.startswith(b"PK"):
        return _scan_xls(content)
    archive = zipfile.ZipFile(BytesIO(content))
    if "content.xml" in archive.namelist():
        tables = ElementTree.fromstring(unzip(archive, "content.xml", file_name))
        return {t.get(f"{_TABLE}name", ""): _scan_ods(t) for t in tables.iter(f"{_TABLE}table")}
    if "xl/workbook.xml" not in archive.namelist():
        return {}
    book = unzip(archive, "xl/workbook.xml", file_name)
    links = ElementTree.fromstring(unzip(archive, "xl/_rels/workbook.xml.rels", file_name))
    targets = {link.get("Id"): re.sub("^/?(xl/)?", "xl/", link.get("Target", "")) for link in links}
    scans = {}
    for sheet in ElementTree.fromstring(book).iterfind(".//{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        if targets.get(link) in archive.namelist():
            xml = unzip(archive, targets[link], file_name)
            scans[sheet.get("name", "")] = _scan_xlsx(xml, b'fullCalcOnLoad="1"' in book)
    return scans


def _scan_xlsx(xml: bytes, is_uncalculated: bool) -> SheetScan:
    found = re.search(rb"<(\w+:)?sheetData", xml)
    tag = (found[1] if found else None) or b""

    def cells(letters: bytes, rest: bytes = b"") -> re.Pattern[bytes]:
        opening = rb'<%bc (?=[^>]*?\br="([A-Z]%b)(\d+)")([^>]*[^>/])>' % (tag, letters)
        return re.compile(opening + rest)

    last = cells(b"+").match(xml, xml.rfind(b"<%bc " % tag, 0, xml.rfind(b"</%bc>" % tag)))
    wide = set(re.findall(rb'<%bc r="([A-Z]{2,})\d+"[^>/]*>' % tag, xml))
    scan = SheetScan(
        cells=xml.count(b"</%bc>" % tag),
        height=int(last[2]) if last else 0,
        width=max(map(_column, wide), default=25) + 1,
    )
    if b"hidden=" in xml:
        hidden = rb'<%brow (?=[^>]*\bhidden="(?:1|true)")[^>]*?\br="(\d+)"' % tag
        scan.hidden_rows = [range(int(row) - 1, int(row)) for row in re.findall(hidden, xml)]
    if b"<%bf" % tag in xml:
        formula = rb"\s*<%bf\b[^>]*?(?:/>|>[^<]*</%bf>)\s*(?:<%bv>([^<]*)<)?" % (tag, tag, tag)
        formulas = cells(b"+", formula).findall(xml)
        # Programs that cannot calculate store 0 for every formula, and ask for a calculation.
        unset = is_uncalculated and all(value in (b"", b"0") for *_, value in formulas)
        scan.faults = {
            (int(row) - 1, _column(letters)): NO_STORED_VALUE
            for letters, row, attributes, value in formulas
            if (unset and value) or not (value or b't="str"' in attributes)
        }
    return scan


def _scan_xls(content: bytes) -> dict[str, SheetScan]:
    try:
        book = xlrd.open_workbook(file_contents=content, formatting_info=True, logfile=StringIO())
    except Exception:
        # It fails in many ways on a damaged file, and the workbook library will say what is wrong.
        return {}
    scans = {}
    for sheet in book.sheets():
        hidden = [range(row, row + 1) for row, info in sheet.rowinfo_map.items() if info.hidden]
        scans[sheet.name] = scan = SheetScan(hidden_rows=hidden)
        for column in range(sheet.ncols):
            # A formula that was never calculated is stored as empty text, down its whole column.
            cells = sheet.col(column)
            unset = [
                at for at, c in enumerate(cells) if (c.ctype, c.value) == (xlrd.XL_CELL_TEXT, "")
            ]
            if unset and all(cell.value == "" for cell in cells[unset[0] :]):
                is_whole = sum(cell.value != "" for cell in cells) <= 2
                scan.faults |= {(row, column): NO_STORED_VALUE for row in unset if is_whole}
    return scans


def _column(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - 64, letters, 0) - 1


def _scan_ods(table: ElementTree.Element) -> SheetScan:
    scan, merges = SheetScan(), []
    for top, height, row in _repeated(table.iter(f"{_TABLE}table-row"), "rows"):
        if row.get(f"{_TABLE}visibility", "visible") != "visible":
            scan.hidden_rows.append(range(top, top + height))
        for left, width, cell in _repeated(iter(row), "columns"):
            kinds = [value for key, value in cell.items() if key.endswith("}value-type")]
            if "error" in kinds or (cell.get(f"{_TABLE}formula") and not (kinds or len(cell))):
                scan.faults[top, left] = "".join(cell.itertext()) or NO_STORED_VALUE
            if kinds:
                scan.cells += 1
                scan.height, scan.width = top + height, max(scan.width, left + width)
            if (spanned := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                merges.append(((top, left), (top + spanned - 1, left)))
    scan.merges = merges
    return scan


def _repeated(
    elements: Iterator[ElementTree.Element], kind: str
) -> Iterator[tuple[int, int, ElementTree.Element]]:
    start = 0
    for element in elements:
        size = int(element.get(f"{_TABLE}number-{kind}-repeated", 1))
        yield start, size, element
        start += size
