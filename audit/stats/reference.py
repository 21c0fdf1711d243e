"""Which cell the others are set against, when the impact ratio is taken."""

import numpy as np
from numpy.typing import ArrayLike

from audit.cells import SPARSE_BELOW
from audit.stats.proportions import divide


def can_be_reference(
    decided: ArrayLike, known: ArrayLike, any_size: bool, table: np.ndarray | None = None
) -> np.ndarray:
    """Pass over unknown labels, and cells with both under 30 decisions and under 10% of all.

    If that leaves none, size is no bar.

    Args:
        decided: Each cell's number of decisions.
        known: Whether all of its labels are known.
        any_size: Whether size is no bar in any case.
        table: Numbers the views or strata that the cells are of, if there are several. Every cell
            of each must be given.
    """
    size = np.asarray(decided, float)
    table = np.zeros(len(size), int) if table is None else table
    usable = np.asarray(known, bool) & (size > 0)
    large = usable & ((size >= SPARSE_BELOW) | (size * 10 >= np.bincount(table, size)[table]))
    return np.asarray(usable & (any_size | large | (np.bincount(table, large)[table] == 0)))


def is_sizeable(decided: ArrayLike, table: np.ndarray) -> np.ndarray:
    """Flag the cells that hold a twentieth of their table, and each table's largest.

    The highest of many small cells is high by luck, and would make every other cell look low.
    """
    size = np.asarray(decided, float)
    largest = highest(size, size, size > 0, table) == np.arange(len(size))
    return np.asarray(largest | (size * 20 >= np.bincount(table, size)[table]))


def highest(
    rate: ArrayLike, decided: ArrayLike, eligible: np.ndarray, table: np.ndarray | None = None
) -> np.ndarray:
    """Give each cell the position of its table's highest eligible cell, the larger in a tie.

    Where a table has no eligible cell, the position is that of one which is not.

    Args:
        rate: Each cell's rate.
        decided: Its number of decisions.
        eligible: Whether it can be the reference.
        table: As in `can_be_reference`.
    """
    table = np.zeros(len(eligible), int) if table is None else table
    size, rate = np.asarray(decided, float), np.asarray(rate, float)
    ranked = np.lexsort((-size, -rate, ~eligible, table))
    return np.asarray(ranked[np.searchsorted(table[ranked], table)])


def impact_ratios(
    rate: ArrayLike, decided: ArrayLike, known: ArrayLike, any_size: bool, table: np.ndarray
) -> np.ndarray:
    """Divide each rate by that of its table's highest eligible cell."""
    rate = np.asarray(rate, float)
    eligible = can_be_reference(decided, np.asarray(known) & ~np.isnan(rate), any_size, table)
    top = highest(np.nan_to_num(rate), decided, eligible, table)
    # Rounded, so that a ratio of exactly four-fifths is not below it.
    return divide(rate, np.where(eligible[top], rate[top], 0)).round(12)
