"""Many units in order, each with its interval."""

from collections.abc import Sequence
from typing import Final

from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from audit.documents.charts.canvas import BLUE, INK, MARKERS, ORANGE, canvas, to_svg, wrap
from audit.documents.charts.intervals import Row

_MOST_DRAWN: Final = 200


def rank_chart(rows: Sequence[Row], *, order: str, axis: str) -> str:
    """Draw ratios from left to right. Of very many, those not stressed are drawn at even steps."""
    step = -(-len(rows) // _MOST_DRAWN)
    drawn = [(at + 1, row) for at, row in enumerate(rows) if row.stressed or not at % step]
    size = min(max(240 / len(drawn), 1.5), 4)
    styles = ((False, "Not named", BLUE, MARKERS[0]), (True, "Named", ORANGE, MARKERS[1]))
    with canvas(2.3) as axes:
        axes.axhline(1, color=INK, lw=0.8, ls="dashed", label="No gap")
        for stressed, label, colour, marker in styles:
            marks = [(at, row.marks[0]) for at, row in drawn if row.stressed == stressed]
            if marks:
                places, values, *ends = zip(
                    *((x, m.value, m.low, m.high) for x, m in marks), strict=True
                )
                axes.vlines(places, *ends, color=colour, lw=size / 3.5, alpha=0.6)
                axes.plot(places, values, marker, ms=size, color=colour, label=label)
        highest = max(row.marks[0].value or 0 for row in rows)
        axes.set(xlim=(0, len(rows) + 1), ylim=(0, max(1.5, 1.1 * highest)))
        axes.set(xlabel=wrap(order, 80, 1), ylabel=axis)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.grid(axis="y")
        axes.legend(loc="lower right", ncols=3)
        return to_svg(axes)
