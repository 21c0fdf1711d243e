"""What each format's reader hands back, and how it is put together from batches of rows."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Final

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from audit.errors import AuditError
from audit.reading import limits
from audit.reading.asides import Aside, Marks
from audit.reading.header import Header

_SAMPLED: Final = 5000


@dataclass(frozen=True)
class Request:
    columns: Sequence[str] | None
    """None asks for every column."""

    optional: Sequence[str] = ()
    sheets: Sequence[str] = ()
    encoding: str | None = None

    categories: Collection[str] = ()
    """Columns to give as categories, which is quicker for those with few distinct values."""

    numbers: Collection[str] = ()
    """Columns where 45.000 is refused if commas do not separate the fields, and nothing shows
    what the point means."""

    listed: Collection[str] = ()
    """Values that the config gives a meaning, so that they are not refused as errors."""

    is_report: bool = False
    """Whether to set aside totals and footers, for the caller to account for."""

    marks: Marks = field(default_factory=Marks)
    """What tells a report's records from its totals and footers."""

    unused: Collection[str] = ()
    """Optional columns that change no count, and so have no say in which rows are records."""

    holds_counts: bool = False
    """Whether rows are counts. Every column is then read, as any may mark a total."""

    @property
    def wanted(self) -> list[str]:
        return [*(self.columns or ()), *self.optional]

    def positions(self, header: Header, file_name: str) -> dict[str, int]:
        found = header.positions(file_name, self.columns, self.optional)
        names = enumerate(header.names if self.holds_counts else [])
        others = {name or f"column {at + 1}": at for at, name in names if at not in found.values()}
        return others | found


@dataclass(frozen=True)
class Rows:
    """Some rows of a file, with all their columns as text."""

    columns: list[pa.Array]
    lines: np.ndarray

    def blank_from(self, start: int) -> np.ndarray:
        """Say which rows hold nothing from this column on."""
        blank = np.ones(len(self.lines), dtype=bool)
        for column in self.columns[start:]:
            if blank.any():
                held = column if blank.all() else column.filter(blank)
                blank[blank] = np.asarray(pc.equal(pc.utf8_trim_whitespace(held), ""))
        return blank

    def where(self, kept: np.ndarray) -> "Rows":
        if kept.all():
            return self
        return Rows([column.filter(kept) for column in self.columns], self.lines[kept])


@dataclass(frozen=True)
class Origin:
    """Where a table was read from, and what was passed over there."""

    file: str
    sheet: str | None = None
    encoding: str | None = None
    delimiter: str = ","
    asides: list[Aside] = field(default_factory=list)
    unread_sheets: list[str] = field(default_factory=list)
    hidden_lines: list[int] = field(default_factory=list)
    """The rows that were read although the sheet hides them, by a filter or otherwise."""


@dataclass(frozen=True)
class Grid:
    """The wanted columns as untrimmed text, without the rows that are empty throughout."""

    columns: dict[str, pa.ChunkedArray]
    lines: np.ndarray
    origin: Origin

    overlong: dict[int, str] = field(default_factory=dict)
    """For each row with more fields than the header, the message. A footer may have them."""


def gather(origin: Origin, batches: Iterable[Rows], header: Header, request: Request) -> Grid:
    """Keep the wanted columns of the rows below the header. A row may leave off its last fields."""
    positions, width = request.positions(header, origin.file), len(header.names)
    chunks: dict[str, list[pa.Array]] = {name: [] for name in positions}
    parts = [np.empty(0, dtype=np.int32)]
    long: dict[int, int] = {}
    usual: dict[int, pa.Array] = {}
    for batch in batches:
        rows = batch.where((batch.lines > header.row) & ~batch.blank_from(0))
        overlong = ~rows.blank_from(width)
        if len(rows.columns) > width and origin.sheet is None:
            overlong |= _are_shifted(rows, width, max(positions.values(), default=0), usual)
        elif len(rows.columns) == width and not usual:
            choices = (at for name, at in positions.items() if name in request.categories)
            usual = {at: rows.columns[at][:_SAMPLED].unique() for at in choices}
        long |= dict.fromkeys(rows.lines[overlong][:100], len(rows.columns))
        parts.append(rows.lines)
        refuse_too_many_rows(origin.file, sum(map(len, parts)))
        for name, at in positions.items():
            column = rows.columns[at] if at < len(rows.columns) else pa.repeat("", len(rows.lines))
            chunks[name].append(
                column.dictionary_encode() if name in request.categories else column
            )
    messages = {
        line: f"{origin.file}, row {line}: {size} fields, but the header has {width}. "
        f"Put quotes round any value that holds {origin.delimiter!r}."
        for line, size in long.items()
    }
    columns = {name: pa.chunked_array(held or [pa.repeat("", 0)]) for name, held in chunks.items()}
    lines = np.concatenate(parts)
    if (lines[1:] < lines[:-1]).any():
        order = np.argsort(lines, kind="stable")
        columns, lines = {name: _taken(held, order) for name, held in columns.items()}, lines[order]
    return Grid(columns, lines, origin, messages)


def _are_shifted(rows: Rows, width: int, last_read: int, usual: dict[int, pa.Array]) -> np.ndarray:
    """Tell a field that its own comma split, above an empty last one, from commas left trailing."""
    spaced = np.array([np.asarray(pc.starts_with(one, " ")) for one in rows.columns[1:width]])
    shifted = np.zeros(len(rows.lines), dtype=bool)
    if len(spaced):
        # The space after the comma in "Boston, MA" shows, unless most commas have one.
        shifted = spaced[:last_read].any(axis=0) & (2 * spaced.sum(axis=0) <= len(spaced))
    for at, values in usual.items():
        own, further = rows.columns[at], rows.columns[at + len(rows.columns) - width]
        fits_further = pc.and_(pc.is_in(further, values), pc.not_equal(further, ""))
        shifted |= np.asarray(pc.and_not(fits_further, pc.is_in(own, values)))
    return shifted


def _taken(column: pa.ChunkedArray, order: np.ndarray) -> pa.ChunkedArray:
    # Taking joins the chunks, and together they may pass the 2 GB that plain text can hold.
    return (column.cast(pa.large_string()) if column.type == pa.string() else column).take(order)


def refuse_too_many_rows(file_name: str, rows: int) -> None:
    if rows > limits.ROWS:
        raise AuditError(
            f"{file_name} has more than {limits.ROWS:,} rows, which is the limit. "
            "Export a shorter period, or a table of counts to use with count."
        )
