"""Find a table's header among its first rows, and the wanted columns in it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import accumulate, pairwise, zip_longest
from typing import Final

from audit.cells import fold
from audit.errors import AuditError, suggest
from audit.reading.problems import quote_all

ROWS_SEARCHED: Final = 60


@dataclass(frozen=True)
class Header:
    row: int
    """Its last row, counted from 1 as a spreadsheet does."""

    names: list[str]
    full_names: list[str] = field(default_factory=list)
    """In a header of two rows, each name with the heading above it."""

    def matches(self, wanted: Sequence[str]) -> int:
        held = map(header_key, [*self.names, *self.full_names])
        return len(set(map(header_key, wanted)).intersection(held))

    @property
    def filled(self) -> int:
        return sum(map(bool, self.names))

    def positions(
        self, file_name: str, columns: Sequence[str] | None, optional: Sequence[str]
    ) -> dict[str, int]:
        """Say where each column is. With `columns` None, give all that have a name."""
        if not any(self.names):
            raise AuditError(f"{file_name} is empty. Export it again.")
        if columns is None:
            return {name: self.names.index(name) for name in self.names if name}
        found, problems = {}, []
        for name in dict.fromkeys([*columns, *optional]):
            places = self._places(name)
            if len(places) == 1:
                found[name] = places[0]
            elif places:
                problems.append(
                    f'{file_name}, row {self.row}: {len(places)} columns are called "{name}". '
                    "Rename all but the one that you mean."
                )
            elif name in columns:
                held = [held for held in self.names if held]
                advice = suggest(name, held) or f" Its columns are {quote_all(held, 40)}."
                problems.append(f'{file_name} has no column "{name}".{advice}')
        if problems:
            raise AuditError(*problems)
        return found

    def _places(self, name: str) -> list[int]:
        key = header_key(name)
        return (
            [at for at, held in enumerate(self.names) if held == name]
            or [at for at, held in enumerate(self.names) if header_key(held) == key]
            or [at for at, held in enumerate(self.full_names) if header_key(held) == key]
        )


def find_header(rows: Sequence[Sequence[str]], wanted: Sequence[str]) -> Header:
    """Take the first row, or pair of rows, that names the most wanted columns.

    Where none is named, take the first full row.
    """
    singles = [
        Header(number, [" ".join(name.split()) for name in row])
        for number, row in enumerate(rows, 1)
    ]
    matches = [header.matches(wanted) for header in singles]
    best = [one for one, count in zip(singles, matches, strict=True) if count == max(matches)]
    fullest = max((header.filled for header in best), default=0)
    single = next((header for header in best if header.filled >= 0.7 * fullest), Header(1, []))
    near = singles[max(single.row - 2, 0) : single.row + 1]
    pairs = [_stacked(upper, lower) for upper, lower in pairwise(near)]
    if wanted:
        header = max([single, *pairs], key=lambda header: header.matches(wanted))
        return _above_every_record(header, singles)
    return next((pair for pair in pairs if _completes(pair, single, singles)), single)


def _above_every_record(header: Header, rows: Sequence[Header]) -> Header:
    """Sorting, or a cut between pages, leaves records above the header. They are no title."""
    below = {cell for row in rows[header.row :] for cell in enumerate(row.names) if cell[1]}
    below -= set(enumerate(header.names))
    above = [row for row in rows[: header.row - 1] if 2 * row.filled > header.filled]
    alike = sum(not below.isdisjoint(enumerate(row.names)) for row in above)
    if alike > 1 or any(len(below.intersection(enumerate(row.names))) > 1 for row in above):
        return replace(header, row=above[0].row - 1)
    return header


def _stacked(upper: Header, lower: Header) -> Header:
    """Read two rows as one header. A heading covers the blanks to its right."""
    cells = list(zip_longest(upper.names, lower.names, fillvalue=""))
    headings: Iterable[str] = accumulate((top for top, _ in cells), lambda last, top: top or last)
    full = [f"{top} {own}".strip() for top, (_, own) in zip(headings, cells, strict=True)]
    names = [
        whole if own and lower.names.count(own) > 1 else own or top
        for whole, (top, own) in zip(full, cells, strict=True)
    ]
    return Header(lower.row, names, full)


def _completes(pair: Header, single: Header, singles: Sequence[Header]) -> bool:
    """Whether a second row of words names columns that one row leaves blank or alike."""
    upper, lower = singles[pair.row - 2 : pair.row]
    has_numbers = any(re.match(r"\D?\d", name) for name in [*upper.names, *lower.names])
    is_data = pair.row > single.row and all(lower.names)
    gains = len(set(pair.names) - {""}) > len(set(single.names) - {""})
    return gains and min(upper.filled, lower.filled) > 1 and not (has_numbers or is_data)


@lru_cache(maxsize=4096)
def header_key(name: str) -> str:
    """Reduce a header so that case, spaces and underscores are ignored."""
    return re.sub("[ _“”]", "", fold(name))
