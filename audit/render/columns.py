"""Share a page's width among a table's columns, so that nothing runs into its neighbour."""

import re
from typing import Any, Final

from audit.render.fonts import clusters, width

BREAK: Final = "\x1f"
"""Marks where a line may break inside a word. The template takes it out."""

_SIZES: Final = (8.2, 7.6, 7.0)
_PADDING: Final = 8.5
_BOLD: Final = 1.08
_LONGEST_WORD: Final = 9.0
"""Ems. A column need not be wider than this to keep a word whole."""


def fit_table(table: dict[str, Any], available: float) -> dict[str, Any]:
    """Choose a type size and each column's width in points, and break what is still too wide."""
    columns = [[row[i] for row in table["rows"]] for i in range(len(table["columns"]))]
    least, most = [], []
    for index, (heading, cells) in enumerate(zip(table["columns"], columns, strict=True)):
        weight = _BOLD if table["marked"] and index < table["label_columns"] else 1
        pieces = {piece for cell in set(cells) for piece in _pieces(cell, table["numeric"][index])}
        longest = max([_BOLD * _widest(heading.split()), weight * _widest(list(pieces)), 1])
        least.append(min(longest, _LONGEST_WORD))
        most.append(max(longest, weight * _widest(cells), _BOLD * width(heading) / 1.8))
    room = available - _PADDING * len(columns)
    comfortable = sum(max(low, min(high, 8)) for low, high in zip(least, most, strict=True))
    size = next((size for size in _SIZES if comfortable * size <= room), _SIZES[-1])
    ems = _share(least, most, room / size)
    return table | {
        "size": size,
        "widths": [round(em * size + _PADDING, 2) for em in ems],
        "columns": [
            breakable(name, em / _BOLD) for name, em in zip(table["columns"], ems, strict=True)
        ],
        "rows": [
            [_fit_cell(*cell) for cell in zip(row, ems, table["numeric"], strict=True)]
            for row in table["rows"]
        ],
    }


def breakable(text: str, ems: float) -> str:
    """Let any word wider than its line break between letters."""
    return re.sub(
        r"\S+",
        lambda word: BREAK.join(clusters(word[0])) if width(word[0]) > ems + 0.01 else word[0],
        text,
    )


def _pieces(cell: str, numeric: bool) -> list[str]:
    return re.split(r" (?=\()", cell) if numeric else cell.split()


def _widest(texts: list[str]) -> float:
    return max(map(width, texts), default=0)


def _share(least: list[float], most: list[float], room: float) -> list[float]:
    """Give each column its least, then fill the columns that need little before the wordy ones."""
    if sum(least) >= room:
        return [low * room / sum(least) for low in least]
    if sum(most) <= room:
        return [high + (room - sum(most)) / len(most) for high in most]
    ems, spare = list(least), room - sum(least)
    waiting = sorted(range(len(ems)), key=lambda index: most[index] - least[index])
    for place, index in enumerate(waiting):
        ems[index] = min(most[index], least[index] + spare / (len(waiting) - place))
        spare -= ems[index] - least[index]
    return ems


def _fit_cell(cell: str, ems: float, numeric: bool) -> str:
    if width(cell) <= ems + 0.01:
        return cell
    # An interval goes whole beneath its estimate, and not in two halves.
    return breakable("\n".join(_pieces(cell, True)) if numeric else cell, ems)
