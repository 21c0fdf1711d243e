"""Compare one selection rate with another, for many pairs at once."""

from typing import Final

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from audit.stats.proportions import divide

Z_95: Final = float(ndtri(0.975))
# Ordinary counts need five. A side in which all but a trace passed needs more.
_NEWTON_STEPS: Final = 12
_TINY: Final = 1e-100


def likeliest_other_rate(
    k: np.ndarray, n: np.ndarray, other_k: np.ndarray, other_n: np.ndarray, ratio: np.ndarray
) -> np.ndarray:
    """Fit the second of two rates, given their ratio. The arguments are those of `score_z`."""
    linear = (n + other_k) * ratio + k + other_n
    root = np.sqrt(np.maximum(linear**2 - 4 * (n + other_n) * ratio * (k + other_k), 0))
    return divide(2 * (k + other_k), linear + root)


def score_z(
    k: ArrayLike, n: ArrayLike, other_k: ArrayLike, other_n: ArrayLike, ratio: ArrayLike = 1.0
) -> np.ndarray:
    """Give the score statistic for a ratio of rates. At a ratio of 1 it is the pooled z.

    Args:
        k: How many passed on the side that is judged.
        n: How many had a decision there.
        other_k: How many passed on the other side.
        other_n: How many had a decision there.
        ratio: The ratio of the first rate to the second that is tested.
    """
    k, n, other_k, other_n, ratio = (np.asarray(x, float) for x in (k, n, other_k, other_n, ratio))
    other_fitted = likeliest_other_rate(k, n, other_k, other_n, ratio)
    fitted = ratio * other_fitted
    variance = divide(fitted * (1 - fitted), n)
    variance += ratio**2 * divide(other_fitted * (1 - other_fitted), other_n)
    gap = divide(k, n) - ratio * divide(other_k, other_n)
    return divide(gap, np.sqrt(np.maximum(variance, 0)))


def ratio_interval(
    k: ArrayLike, n: ArrayLike, other_k: ArrayLike, other_n: ArrayLike
) -> tuple[np.ndarray, np.ndarray]:
    """Give Koopman's 95% score interval for a ratio of rates. Counts may be effective ones.

    Args:
        k: How many passed on the side that is judged.
        n: How many had a decision there.
        other_k: How many passed on the other side.
        other_n: How many had a decision there.
    """
    sides = np.array(np.broadcast_arrays(k, n, other_k, other_n), float)
    is_defined = ~np.isnan(divide(divide(*sides[:2]), divide(*sides[2:])))
    # The upper end is one over the lower end of the opposite ratio.
    with np.errstate(divide="ignore", invalid="ignore"):
        low, opposite = _lower_end(*np.stack([sides, sides[[2, 3, 0, 1]]], axis=1))
    return np.where(is_defined, low, np.nan), np.where(is_defined, divide(1, opposite), np.nan)


def _lower_end(
    k: np.ndarray, n: np.ndarray, other_k: np.ndarray, other_n: np.ndarray
) -> np.ndarray:
    """Find the ratio, below the observed one, at which `score_z` is Z_95.

    The rates that fit a ratio best are (k - m) / (n - m) and (other_k + m) / (other_n + m), for
    some m from 0 to k. The squared score is then a convex function of m with a part for each side,
    so Newton's method closes on it from above.
    """
    wanted, failing, other_failing = Z_95**2, (1 - k / n).clip(0), (1 - other_k / other_n).clip(0)
    # It starts where either part alone is enough.
    alone = 2 * k / (1 + np.sqrt(1 + 4 * failing * k / wanted))
    other = wanted * (1 + np.sqrt(1 + 4 * other_failing * other_k / wanted)) / (2 * other_failing)
    moved = np.minimum(alone, other)
    for _ in range(_NEWTON_STEPS):
        own, theirs = moved / np.maximum(k - moved, _TINY), moved / (other_k + moved)
        excess = moved * (failing * own + other_failing * theirs) - wanted
        slope = failing * own * (2 + own) + other_failing * theirs * (2 - theirs)
        moved = moved - np.fmax(excess / slope, 0)
    # Wilson's limit on the rest of the score is that first rate, and holds where all passed too.
    rest = np.maximum(wanted - moved**2 * other_failing / (other_k + moved), 0)
    rate = k**2 / n / (k + rest / 2 + np.sqrt(rest * (rest / 4 + k * failing)))
    return np.where(k > 0, rate * (other_n + moved) / (other_k + moved), 0.0)


def holm(p: np.ndarray, family: int) -> np.ndarray:
    """Adjust p-values by Holm's method, as some of a family whose other tests count as p = 1.

    Args:
        p: The p-values, in which NaN is a test that was not made.
        family: How many tests there could have been.
    """
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.maximum.accumulate(p[order] * (family - np.arange(len(order))))
    return adjusted.clip(max=1)


def difference_interval(
    first: tuple[ArrayLike, ArrayLike, ArrayLike], second: tuple[ArrayLike, ArrayLike, ArrayLike]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Subtract one rate from another by Newcombe's method. Each comes with its interval's ends."""
    rate, low, high = (np.asarray(part, float) for part in first)
    other, other_low, other_high = (np.asarray(part, float) for part in second)
    gap = rate - other
    below, above = (
        np.hypot(rate - low, other_high - other),
        np.hypot(high - rate, other - other_low),
    )
    return gap, gap - below, gap + above
