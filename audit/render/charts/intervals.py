"""The dot-and-interval chart: a row a cell, with one mark or several side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, Literal

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from audit.render.charts.canvas import (
    GRID,
    INK,
    LETTER,
    LINE,
    MARKERS,
    MUTED,
    PALETTE,
    STRESS,
    WIDTH,
    canvas,
    text_width,
    to_svg,
    wrap,
    write,
)
from audit.render.formats import is_defined, number

MOST_ROWS: Final = 30
"""How many rows stay legible on one page."""

_LABEL_LETTERS: Final = 40
_NOTE_LETTERS: Final = 24

type Scale = Literal["percent", "points", "number"]


@dataclass(frozen=True)
class Mark:
    """An estimate and its interval. With no value it is a band, and with no ends a lone dot."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    hollow: bool = False
    """For an estimate that rests on few people."""

    @property
    def numbers(self) -> list[float]:
        return [x for x in (self.value, self.low, self.high) if x is not None and is_defined(x)]


@dataclass(frozen=True)
class Row:
    label: str
    marks: Sequence[Mark]
    """One for each series. `Mark()` leaves a gap."""

    note: str = ""
    """Printed at the right: the counts, or why there is no mark."""

    stressed: bool = False


def interval_chart(
    rows: Sequence[Row],
    *,
    axis: str,
    series: Sequence[str] = (),
    reference: tuple[float, str] | None = None,
    scale: Scale = "percent",
    limits: tuple[float, float] | None = None,
    notes: str = "",
) -> str:
    """Draw the rows as SVG. `series` names the marks of a row, and `notes` heads the right column.

    Shares and differences of shares are given as fractions.
    """
    labels = [wrap(row.label, _LABEL_LETTERS) for row in rows]
    remarks = [wrap(row.note, _NOTE_LETTERS, 2) for row in rows]
    heights = [
        0.07 + max(LINE * (1 + max(label.count("\n"), remark.count("\n"))), 0.1 * len(row.marks))
        for row, label, remark in zip(rows, labels, remarks, strict=True)
    ]
    edges = [sum(heights[:index]) for index in range(len(rows) + 1)]
    left, right = _margin(labels), _margin([*remarks, notes])
    heading = 0.22 if reference or notes else 0.06
    legend_columns = min(3, max(1, 96 // (8 + int(max(map(text_width, series), default=0)))))
    top = heading + 0.19 * -(-len(series) // legend_columns)
    body = max(edges[-1], 0.2)
    with canvas(body + top + 0.48, left=left, right=right, top=top, bottom=0.48) as axes:
        span = limits or _span(rows, reference, scale)
        _draw_axis(axes, axis, span, scale)
        axes.set_ylim(body, 0)
        across = WIDTH - left - right
        beside = axes.get_yaxis_transform()
        for row, label, remark, start, end in zip(
            rows, labels, remarks, edges, edges[1:], strict=False
        ):
            middle, weight = (start + end) / 2, "bold" if row.stressed else "normal"
            if row.stressed:
                sides = -left / across, 1 + right / across
                axes.axhspan(start, end, *sides, color=STRESS, lw=0, clip_on=False, zorder=0)
            write(axes, -0.1 / across, middle, label, beside, weight=weight, ha="right")
            write(axes, 1 + 0.12 / across, middle, remark, beside, weight=weight, color=MUTED)
        axes.text(1 + 0.12 / across, -0.07, notes, transform=beside, color=MUTED)
        if len(series) > 1:
            axes.hlines(edges[1:-1], *span, color=GRID, lw=0.4, zorder=1)
        if reference and is_defined(reference[0]):
            _draw_reference(axes, *reference, span, across)
        for index in range(max((len(row.marks) for row in rows), default=0)):
            _draw_series(axes, rows, edges, index, span)
        if series:
            _draw_legend(axes, series, legend_columns, heading / body)
        return to_svg(axes)


def _margin(texts: Sequence[str]) -> float:
    return 0.2 + LETTER * max(map(text_width, texts), default=0)


def _span(rows: Sequence[Row], line: tuple[float, str] | None, scale: Scale) -> tuple[float, float]:
    numbers = [x for row in rows for mark in row.marks for x in mark.numbers]
    finite = [x for x in (0.0, *numbers, line[0] if line else 0.0) if abs(x) < float("inf")]
    low, high = min(finite), max(finite)
    if low == high:
        return 0, 1
    room = 0.04 * (high - low)
    return low - room if low else 0, min(
        1, high + room
    ) if scale == "percent" and high <= 1 else high + room


def _draw_axis(axes: Axes, title: str, span: tuple[float, float], scale: Scale) -> None:
    ticks = MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(*span)
    shown = [tick for tick in ticks if span[0] - 1e-9 <= tick <= span[1] + 1e-9]
    factor, unit = (1 if scale == "number" else 100), ("%" if scale == "percent" else "")
    names = [number(factor * tick, 6).rstrip("0").rstrip(".") + unit for tick in shown]
    axes.set_xticks(shown, names)
    axes.set(xlim=span, yticks=[], xlabel=wrap(title, 70, 1))
    axes.spines["left"].set_visible(False)
    axes.tick_params(length=0, pad=4)
    axes.grid(axis="x")


def _draw_reference(
    axes: Axes, value: float, name: str, span: tuple[float, float], across: float
) -> None:
    axes.axvline(value, color=INK, lw=0.8, ls=(0, (4, 2)), zorder=2)
    name = wrap(name, int(across / LETTER), 1)
    half = text_width(name) * LETTER / across / 2
    position = min(max((value - span[0]) / (span[1] - span[0]), half), 1 - half)
    axes.text(position, -0.07, name, transform=axes.get_yaxis_transform(), ha="center")


def _draw_series(
    axes: Axes, rows: Sequence[Row], edges: Sequence[float], index: int, span: tuple[float, float]
) -> None:
    """Draw each kind of mark as one artist, which is far quicker than one a row."""
    colour, marker = PALETTE[index % len(PALETTE)], MARKERS[index % len(MARKERS)]
    placed = [
        (row.marks[index], (start + end) / 2 + 0.1 * (index - (len(row.marks) - 1) / 2))
        for row, start, end in zip(rows, edges, edges[1:], strict=False)
        if index < len(row.marks)
    ]
    for dotted, width in ((True, 1.3), (False, 5.5)):
        lines = [
            (y, max(mark.low, span[0]), min(mark.high, span[1]))
            for mark, y in placed
            if mark.low is not None and mark.high is not None
            if is_defined(mark.low) and is_defined(mark.high) and is_defined(mark.value) == dotted
        ]
        if lines:
            axes.hlines(*zip(*lines, strict=True), color=colour, lw=width, zorder=3)
    for hollow, fill in ((False, colour), (True, "white")):
        dots = [
            (mark.value, y)
            for mark, y in placed
            if mark.value is not None and is_defined(mark.value) and bool(mark.hollow) == hollow
            if span[0] <= mark.value <= span[1]
        ]
        if dots:
            xs, ys = zip(*dots, strict=True)
            size = 4.8 if marker == "o" else 4.2
            axes.plot(xs, ys, marker, ms=size, mec=colour, mfc=fill, clip_on=False, zorder=4)


def _draw_legend(axes: Axes, series: Sequence[str], columns: int, above: float) -> None:
    keys = [
        Line2D([], [], color=PALETTE[i % len(PALETTE)], marker=MARKERS[i % len(MARKERS)], ms=4.5)
        for i in range(len(series))
    ]
    box = axes.get_position()
    axes.legend(
        keys,
        [wrap(name, 78, 1) for name in series],
        ncols=columns,
        loc="lower center",
        bbox_to_anchor=((0.5 - box.x0) / box.width, 1 + above),
        borderpad=0,
        borderaxespad=0.1,
        labelspacing=0.3,
    )
