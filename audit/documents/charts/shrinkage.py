"""Every cell's observed rate against its pooled estimate."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.ticker import PercentFormatter

from audit.documents.charts.canvas import BLUE, INK, MUTED, ORANGE, WIDTH, canvas, to_svg, wrap
from audit.documents.naming import Phrases, row_name

_SIDE = 2.0
_KINDS = {
    "No conflict": {"marker": "o", "color": BLUE, "alpha": 0.5, "linewidths": 0},
    "Conflict with the model": {"marker": "D", "facecolors": "none", "edgecolors": ORANGE},
    "Finding": {"marker": "s", "facecolors": "none", "edgecolors": INK, "linewidths": 1.2},
}


def shrinkage_chart(rows: Sequence[Mapping[str, Any]], measure: str, phrases: Phrases) -> str:
    """Draw a mark a cell, larger where it holds more people. The first finding is named."""
    largest = max(row["denominator"] for row in rows)
    drawn = [row for row in rows if not row["conflict"]], [row for row in rows if row["conflict"]]
    findings = [row for row in rows if row["finding"]]
    with canvas(_SIDE + 0.65, left=1.0, right=WIDTH - _SIDE - 1.0) as axes:
        axes.plot([0, 1], [0, 1], color=MUTED, linewidth=0.6, linestyle="--", label="Not moved")
        for (label, style), cells in zip(_KINDS.items(), (*drawn, findings), strict=True):
            if not cells:
                continue
            ring = 2.6 if label == "Finding" else 1
            axes.scatter(
                [row["rate"] for row in cells],
                [row["pooled"] for row in cells],
                s=[ring * (12 + 60 * (row["denominator"] / largest) ** 0.5) for row in cells],
                label=label,
                **style,  # type: ignore[arg-type]
            )
        for row in findings[:1]:
            axes.annotate(
                wrap(row_name(row, phrases), 34),
                (row["rate"], row["pooled"]),
                (1.1, 0.9),
                textcoords="axes fraction",
                va="center",
                arrowprops={"arrowstyle": "-", "color": MUTED, "shrinkB": 7, "relpos": (0, 0.5)},
            )
        axes.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04))
        axes.set(xlabel=f"Observed {measure}", ylabel="Pooled estimate")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.grid()
        axes.legend(loc="center left", bbox_to_anchor=(1.06, 0.3), labelspacing=1)
        return to_svg(axes)
