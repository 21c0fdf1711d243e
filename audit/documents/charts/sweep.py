"""Panels side by side that follow a few cells across every cut-off of a score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Final

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from audit.documents.charts.canvas import (
    INK,
    LETTER,
    LINE,
    MARKERS,
    MUTED,
    PALETTE,
    PHONE_WIDTH,
    WIDTH,
    canvas,
    to_svg,
    wrap,
)
from audit.documents.svg import with_phone_version

_HEIGHT: Final = 1.45
_LEFT, _RIGHT, _ABOVE, _BELOW = 0.5, 0.12, 0.26, 0.46
_HIGHEST_RATIO: Final = 1.5


@dataclass(frozen=True)
class ChartPanel:
    title: str
    lines: Mapping[str, Sequence[float]]
    """For each cell, a value at each cut-off. Every panel has the same cells. NaN leaves a gap."""

    level: float | None = None
    """A ratio to rule across the panel. Without one, the values are shares."""


def sweep_chart(
    cutoffs: Sequence[float], panels: Sequence[ChartPanel], *, across: str, in_use: float | None
) -> str:
    """Draw the panels as SVG, with an upright line at the cut-off that is in use."""
    wide = _draw(cutoffs, panels, across, in_use, WIDTH, len(panels))
    return with_phone_version(wide, _draw(cutoffs, panels, across, in_use, PHONE_WIDTH, 1))


def _draw(
    cutoffs: Sequence[float],
    panels: Sequence[ChartPanel],
    across: str,
    in_use: float | None,
    width: float,
    columns: int,
) -> str:
    key_columns = 2 if width == WIDTH else 1
    names = [wrap(name, int(width / key_columns / LETTER) - 8, 1) for name in panels[0].lines]
    key = 0.1 + 1.3 * LINE * -(-len(names) // key_columns)
    slot, row = width / columns, _ABOVE + _HEIGHT + _BELOW
    height = key + row * (len(panels) // columns)
    with canvas(height, width=width) as frame:
        frame.set_axis_off()
        figure = frame.get_figure(root=True)
        assert figure
        for index, panel in enumerate(panels):
            left = slot * (index % columns) + _LEFT
            bottom = height - key - row * (index // columns + 1) + _BELOW
            size = (slot - _LEFT - _RIGHT) / width, _HEIGHT / height
            axes = figure.add_axes((left / width, bottom / height, *size))
            drawn = _draw_panel(axes, cutoffs, panel, in_use)
            axes.set_xlabel(wrap(across, int(slot / LETTER) - 4, 1))
        figure.legend(drawn, names, loc="upper center", ncols=key_columns, labelspacing=0.3)
        return to_svg(frame)


def _draw_panel(
    axes: Axes, cutoffs: Sequence[float], panel: ChartPanel, in_use: float | None
) -> list[Line2D]:
    every = max(1, len(cutoffs) // 6)
    drawn = [
        axes.plot(cutoffs, values, color=colour, marker=marker, markevery=every, ms=3.5, lw=1.2)[0]
        for values, colour, marker in zip(panel.lines.values(), PALETTE, MARKERS, strict=False)
    ]
    if in_use is not None:
        axes.axvline(in_use, color=MUTED, lw=0.8)
    if panel.level is None:
        axes.set_ylim(-0.02, 1.02)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    else:
        axes.axhline(panel.level, color=INK, lw=0.8, ls=(0, (4, 2)))
        axes.set_ylim(-0.02, min(max(axes.get_ylim()[1], 1.05), _HIGHEST_RATIO))
    axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.ticklabel_format(axis="x", useOffset=False)
    axes.set_title(panel.title, fontsize="medium", loc="left")
    axes.grid(axis="y")
    return drawn
