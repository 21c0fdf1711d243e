"""Compare one selection rate with another, for many pairs at once."""

from typing import Final

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from audit.stats.proportions import divide

Z_95: Final = float(ndtri(0.975))
_LOG_LIMIT: Final = 30.0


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
    observed = divide(divide(k, n), divide(other_k, other_n))
    centre = np.log(np.clip(np.nan_to_num(observed), np.exp(-_LOG_LIMIT), None))
    k, n, other_k, other_n = (np.asarray(given, float) for given in (k, n, other_k, other_n))
    # Both ends are sought at once, along a new first axis.
    inside, outside = centre, np.multiply.outer([-_LOG_LIMIT, _LOG_LIMIT], np.ones_like(centre))
    for _ in range(45):
        middle = (inside + outside) / 2
        refused = np.abs(score_z(k, n, other_k, other_n, np.exp(middle))) > Z_95
        inside, outside = np.where(refused, inside, middle), np.where(refused, middle, outside)
    ends = np.where(np.isnan(observed), np.nan, np.exp(inside))
    return np.where(observed == 0, 0.0, ends[0]), ends[1, ...]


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
