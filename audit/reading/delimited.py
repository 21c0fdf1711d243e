"""Read CSV and TSV with Arrow."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Final

import numpy as np
import pyarrow as pa
import pyarrow.csv

from audit.errors import AuditError
from audit.reading.grid import Grid, Origin, Request, Rows, gather
from audit.reading.header import ROWS_SEARCHED, Header, find_header
from audit.reading.text import as_utf8

_DELIMITERS: Final = ",;\t|"
_MARKUP: Final = (
    rb"(?i)\W*(<(\?xml|!doctype|!--|(html|head|meta|body|style|div|table)\b)|MIME-Version:)"
)
_HEAD: Final = 1 << 17
_CHECKED_AT_ONCE: Final = 1 << 19


def read_delimited(content: bytes, file_name: str, request: Request) -> Grid:
    content, encoding = _as_utf8(content, file_name, request.encoding)
    head = content[:_HEAD].decode(errors="ignore").encode()
    headers = {mark: _header(head, mark, request) for mark in _DELIMITERS}
    delimiter = max(
        headers, key=lambda mark: (headers[mark].matches(request.wanted), headers[mark].filled)
    )
    header = headers[delimiter]
    request.positions(header, file_name)
    if _spaced_quote(delimiter).search(head):
        content = _spaced_quote(delimiter).sub(delimiter.encode(), content)
    if delimiter in "\t|" and b'"' in content:
        content = _with_quotes_as_text(content, delimiter, len(header.names))
    width, quotes = len(header.names), _Quotes(content, file_name, delimiter)
    has_breaks = head.count(b"\n") > sum(len(rows.lines) for rows in _parse(head, delimiter, width))
    try:
        batches = _read_ahead(_parse(content, delimiter, width), quotes if has_breaks else None)
        grid = gather(Origin(file_name, None, encoding, delimiter), batches, header, request)
    except (pa.ArrowInvalid, AuditError) as error:
        quotes.refuse_open()
        too_long = f"{file_name} has a row far over the limit for a field. Export it again."
        raise error if isinstance(error, AuditError) else AuditError(too_long) from None
    if (last := content.rfind(b'"')) > _HEAD:
        # Where each line is a row, only the last can hold a quotation that was left open.
        if not has_breaks and _breaks_within(content) < grid.lines.max(initial=0):
            quotes.sound_to = content.rfind(b"\n", 0, -1) + 1
        quotes.refuse_open()
    elif last >= 0:
        _Quotes(content[: last + _HEAD], file_name, delimiter).refuse_open()
    return grid


def _as_utf8(content: bytes, file_name: str, encoding: str | None) -> tuple[bytes, str]:
    if (found := as_utf8(content, encoding)) is None:
        raise AuditError(
            f"{file_name} is not text in one encoding (UTF-8, UTF-16 or "
            f"{encoding or 'Windows-1252'}). Save it again as UTF-8, or name its encoding."
        )
    content, encoding = found
    if re.match(_MARKUP, content):
        raise AuditError(
            f"{file_name} is a web page or XML, whatever its suffix. Open it in a spreadsheet "
            "program, and save it as xlsx."
        )
    # A file that was converted or joined to another may have had more than one mark.
    if b"\xef" in content:
        content = content.replace(codecs.BOM_UTF8, b"")
    return content, encoding


def _with_quotes_as_text(content: bytes, delimiter: str, width: int) -> bytes:
    """Databases write tabs with no quoting. Where every line is a whole row, a quote is text."""
    mark = re.escape(delimiter)
    inside = rf'[^"{mark}\r\n]'
    stray = re.compile(
        rf'"(?<![^{mark}\n]")(?!(?:{inside}|"")*+"(?:[{mark}\r\n]|\Z))[^{mark}\r\n]*'.encode()
    )
    if not stray.search(content):
        return content
    sizes = np.array([line.count(delimiter.encode()) + 1 for line in content.splitlines() if line])
    whole = np.flatnonzero(sizes == width)
    if len(whole) < 2 or (np.diff(whole) > 1).any() or (sizes[whole[-1] + 1 :] > 1).any():
        return content
    return stray.sub(lambda field: b'"%b"' % field[0].replace(b'"', b'""'), content)


def _breaks_within(content: bytes) -> int:
    """Count the line breaks, but for one at the very end."""
    held = np.frombuffer(content, np.uint8)[:-1]
    pieces = (held[at : at + _CHECKED_AT_ONCE] for at in range(0, len(held), _CHECKED_AT_ONCE))
    return sum(int(np.count_nonzero(piece == ord("\n"))) for piece in pieces)


def _spaced_quote(delimiter: str) -> re.Pattern[bytes]:
    """Arrow opens a quotation only as a field's first character, and people type a space first."""
    return re.compile(f'[{delimiter}] +(?="[^"{delimiter}\r\n]|""[{delimiter}\r\n])'.encode())


def _header(head: bytes, delimiter: str, request: Request) -> Header:
    head = _spaced_quote(delimiter).sub(delimiter.encode(), head)
    found: dict[int, list[str]] = {}
    for rows in _parse(head, delimiter, 1):
        for at in np.flatnonzero(rows.lines <= ROWS_SEARCHED):
            found[rows.lines[at]] = [column[at].as_py() for column in rows.columns]
    return find_header([found[line] for line in sorted(found)], request.wanted)


def _parse(content: bytes, delimiter: str, width: int) -> Iterator[Rows]:
    """Give every row. Arrow takes one width at a time, so rows of other widths come last."""
    numbers: list[int] = []
    others: dict[int, dict[int, str]] = defaultdict(dict)

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        numbers.append(row.number)
        others[row.actual_columns][row.number] = row.text
        return "skip"

    names, done = [str(at) for at in range(width)], 0
    for batch in pyarrow.csv.open_csv(
        pa.BufferReader(content or b"\n"),
        pyarrow.csv.ReadOptions(column_names=names, block_size=1 << 23, use_threads=False),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(
            check_utf8=False, column_types=dict.fromkeys(names, pa.string())
        ),
    ):
        lines = np.arange(done + 1, done + 1 + len(batch), dtype=np.int32)
        done += len(batch)
        if numbers:
            lines += np.searchsorted(numbers - np.arange(len(numbers)), lines, side="right")
        yield Rows(batch.columns, lines)
    for size, texts in others.items():
        lines = np.array(list(texts), dtype=np.int32)
        for rows in _parse("\n".join(texts.values()).encode(), delimiter, size):
            yield Rows(rows.columns, lines[rows.lines - 1])


class _Quotes:
    """Arrow lets a stray quotation mark swallow the rows below it, so each is checked."""

    def __init__(self, content: bytes, file_name: str, delimiter: str) -> None:
        self._content, self._file_name, self._delimiter = content, file_name, delimiter
        edge = f"{delimiter}\r\n"
        sound = rf'(?:[^"]++|(?<=[^{edge}])"|"[^"]*+(?:""[^"]*+)*+"(?= *+(?:[{edge}]|\Z)))*+'
        self._sound = re.compile(sound.encode())
        self.sound_to = 0

    def check_some(self) -> bool:
        """Check up to a line's end a little further on, and say whether that got anywhere."""
        start = self.sound_to
        return self._check(self._content.rfind(b"\n", start, start + _CHECKED_AT_ONCE) + 1) > start

    def refuse_open(self) -> None:
        if self._check(len(self._content)) < len(self._content):
            above = _parse(self._content[: self.sound_to] + b"x", self._delimiter, 1)
            raise AuditError(
                f"{self._file_name}, row {sum(len(rows.lines) for rows in above)}: a quotation "
                "mark is not closed where its field ends. Correct that row, or export the file "
                "again."
            )

    def _check(self, end: int) -> int:
        if found := self._sound.match(self._content, self.sound_to, end):
            self.sound_to = found.end()
        return self.sound_to


def _read_ahead(batches: Iterator[Rows], quotes: _Quotes | None) -> Iterator[Rows]:
    """Parse the next batch while this one is looked at. Arrow's own threads lose row numbers.

    Any time left until that batch is ready goes to checking the quotations.
    """
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, batches, None)
        while batch := coming.result():
            coming = pool.submit(next, batches, None)
            yield batch
            while quotes and not coming.done() and quotes.check_some():
                pass
