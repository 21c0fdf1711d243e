"""The four-fifths convention. Below means strictly below, so an exact tie is not below."""

from fractions import Fraction
from typing import Final

import numpy as np
from numpy.typing import ArrayLike

FOUR_FIFTHS: Final = 0.8
# Floating point puts a third of exact ties a hair under 0.8.
_HAIR: Final = 1e-12


def margin(k: ArrayLike, n: ArrayLike, other_k: ArrayLike, other_n: ArrayLike) -> np.ndarray:
    """Give a whole number that is negative when k of n is below four-fifths of the other rate.

    Args:
        k: How many passed on the side that is judged.
        n: How many had a decision there.
        other_k: How many passed on the other side.
        other_n: How many had a decision there.
    """
    return np.asarray(5 * np.multiply(k, other_n) - 4 * np.multiply(other_k, n))


def is_below(k: ArrayLike, n: ArrayLike, other_k: ArrayLike, other_n: ArrayLike) -> np.ndarray:
    """Say whether one rate is under four-fifths of another. The arguments are those of `margin`."""
    return margin(k, n, other_k, other_n) < 0


def fraction_is_below(ratio: Fraction) -> bool:
    return ratio < Fraction(4, 5)


def estimate_is_below(ratio: ArrayLike) -> np.ndarray:
    """Judge a ratio that has no whole counts behind it, such as a weighted one or a bound."""
    return np.asarray(ratio) < FOUR_FIFTHS - _HAIR


def shortfall(k: ArrayLike, n: ArrayLike, other_k: ArrayLike, other_n: ArrayLike) -> np.ndarray:
    """Give how many more selections would reach four-fifths, fractions of a person included.

    The arguments are those of `margin`.
    """
    # A run's closing words use this module, and must not wait for pandas and SciPy.
    from audit.stats.proportions import divide

    return divide(np.maximum(-margin(k, n, other_k, other_n), 0), 5 * np.asarray(other_n))
