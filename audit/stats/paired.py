"""Intervals for a rate that is measured twice on the same people, and for gaps between cells."""

from dataclasses import dataclass
from typing import Final

import numpy as np
import pandas as pd
from scipy.special import ndtri

from audit.stats.counts import LABELLED, WEIGHTED
from audit.stats.proportions import METRICS, divide, exact_interval
from audit.stats.two_rates import difference_interval

ALPHA: Final = 0.05
MATERIAL: Final = 0.1
"""A gap counts as changed only if it moves by this share, however sure the evidence."""

_OPPOSITE: Final = {
    column.replace(one, other): column
    for column in ("selected", "rejected", *LABELLED, *WEIGHTED)
    for one, other in (("selected", "rejected"), ("rejected", "selected"))
    if one in column
}

type Interval = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class PairedChange:
    """The change in a rate. Its interval is Bonett and Price's, which holds with few flips."""

    value: np.ndarray
    centre: np.ndarray
    variance: np.ndarray

    def interval(self, alpha: float = ALPHA) -> Interval:
        reach = -ndtri(alpha / 2) * np.sqrt(self.variance)
        low, high = self.centre - reach, self.centre + reach
        return np.minimum(low, self.value), np.maximum(high, self.value)

    def __sub__(self, other: "PairedChange") -> "PairedChange":
        """Set against the change among other people."""
        return PairedChange(
            self.value - other.value, self.centre - other.centre, self.variance + other.variance
        )


def reverse(before: pd.DataFrame, flipped: pd.DataFrame) -> pd.DataFrame:
    """Tally the decisions as they stand after the flips."""
    own, other = list(_OPPOSITE), list(_OPPOSITE.values())
    after = before[own] - flipped[own] + flipped[other].set_axis(own, axis=1)
    return pd.concat([before.drop(columns=own), after], axis=1)


def paired_change(before: pd.DataFrame, flipped: pd.DataFrame, metric: str) -> PairedChange:
    """Take tallies of everyone and of those whose decision flips, both by the first outcome."""
    event, other = METRICS[metric]

    def sums(cells: pd.DataFrame, power: str) -> tuple[np.ndarray, np.ndarray]:
        ending = power if event in LABELLED else ""
        return cells[event + ending].to_numpy(float), cells[other + ending].to_numpy(float)

    people, weight, squares = (np.add(*sums(before, power)) for power in ("", "_w", "_w2"))
    down, up = (divide(part, weight) for part in sums(flipped, "_w"))
    down_squares, up_squares = sums(flipped, "_w2")
    change = up - down
    spread = up_squares * (1 - change) ** 2 + down_squares * (1 + change) ** 2
    spread += (squares - up_squares - down_squares) * change**2
    # The number of equally weighted people who would say as much.
    size = divide((up + down - change**2) * weight**2, np.where(spread > 1e-9, spread, 0))
    size = np.minimum(np.where(np.isnan(size), divide(weight**2, squares), size), people)
    up, down = (up * size + 1) / (size + 2), (down * size + 1) / (size + 2)
    return PairedChange(change, up - down, (up + down - (up - down) ** 2) / (size + 2))


def gap(
    own: pd.DataFrame, other: pd.DataFrame, alpha: float = ALPHA
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Take one `proportion` from another, with an interval built from their exact ones."""
    return difference_interval(_estimate(own, alpha), _estimate(other, alpha))


def _estimate(estimated: pd.DataFrame, alpha: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rate, size = estimated["rate"].to_numpy(), estimated["effective"].to_numpy()
    return rate, *exact_interval(rate * size, size, alpha)
