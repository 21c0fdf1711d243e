"""What every chart shares: its size, colours and type, and SVG that is the same on every run."""

import io
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Final

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from audit.render.characters import printable
from audit.render.formats import text_width

WIDTH: Final = 6.7
"""Inches: the width of the page's text."""

FONT_SIZE: Final = 8.5
LETTER: Final = 0.56 * FONT_SIZE / 72
"""Inches that an average letter takes."""

LINE: Final = 1.25 * FONT_SIZE / 72

INK: Final = "#1c2530"
MUTED: Final = "#566270"
GRID: Final = "#dde2e8"
STRESS: Final = "#fcefe3"
"""The background of a row that is a finding."""

# Okabe and Ito's colours stay distinct under the common kinds of colour blindness.
PALETTE: Final = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
BLUE, ORANGE, GREEN = PALETTE[:3]
MARKERS: Final = ("o", "D", "s", "^", "v", "P")

_STYLE: Final[dict[Any, Any]] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "hiring-audit",
    "text.parse_math": False,
    "text.color": INK,
    "font.family": "DejaVu Sans",
    "font.size": FONT_SIZE,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": f"cycler(color={list(PALETTE)})",
    "grid.color": GRID,
    "grid.linewidth": 0.6,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "legend.frameon": False,
}


@contextmanager
def canvas(
    height: float, *, left: float = 0.7, right: float = 0.2, top: float = 0.15, bottom: float = 0.5
) -> Iterator[Axes]:
    """Give axes to draw on, within margins in inches. Call `to_svg` before leaving the block.

    Margins are fixed, since automatic layout draws everything twice and cannot measure a script
    that Matplotlib's own font lacks.
    """
    with matplotlib.rc_context(), warnings.catch_warnings():
        # Text stays text, and whatever shows the chart supplies the glyphs.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        figure = Figure(figsize=(WIDTH, height))
        FigureCanvasSVG(figure)
        across, up = 1 - (left + right) / WIDTH, 1 - (top + bottom) / height
        yield figure.add_axes((left / WIDTH, bottom / height, across, up))


def to_svg(axes: Axes) -> str:
    figure, drawn = axes.get_figure(root=True), io.StringIO()
    assert figure
    figure.savefig(
        drawn, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type"))
    )
    svg = drawn.getvalue()
    return printable(svg[svg.index("<svg") :])


def wrap(label: str, letters: int, lines: int = 3) -> str:
    """Break a label to a width. Past `lines` it loses its middle, since cells differ at both ends."""
    label = " ".join(printable(label).split())
    if text_width(label) <= letters:
        return label
    width = max(2, letters * len(label) // text_width(label))
    broken = textwrap.wrap(label, width)
    if len(broken) > lines:
        start = broken[: lines - 1] or [label[: width // 2]]
        ending = label[-(width - 2 if lines > 1 else width // 2) :]
        return ("\n" if lines > 1 else "").join([*start, f"… {ending}"])
    return "\n".join(broken)
