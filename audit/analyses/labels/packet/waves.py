"""Spend a budget of reviews in waves, each application with a known chance.

A wave raises everyone's chance of having been drawn, and draws the difference. An estimate can
therefore treat all the waves as one sample.
"""

from collections.abc import Sequence
from typing import Final

import numpy as np
import pandas as pd
from scipy.optimize import brentq

from audit.analyses.labels.applicants import Applicants
from audit.stats.proportions import divide

_FIRST_SHARE: Final = 0.25
_SMALLEST_FIRST: Final = 80
# With no labels yet, the shares of the selected and of the rejected who are taken to be qualified.
GUESS: Final = (0.8, 0.25)
# However sure the model is, no weight may grow so large that one surprise swamps a cell.
_LEAST_DOUBT: Final = 0.008
_RATES_WITHIN: Final = (0.15, 0.85)
# Added to a cell's size, so that cells of two or three people do not use up the budget.
_TINY: Final = 6
_SETTLED_PRIORITY: Final = 0.4
_MOST_LOPSIDED: Final = 2 / 3


def wave_size(budget: int, drawn: int, done: int, waves: int, population: int) -> int:
    """A quarter goes first, and the rest evenly. A budget that covers everyone needs no waves."""
    left = min(budget, population) - drawn
    if budget >= population or done + 1 >= waves:
        return left
    if not done:
        return min(max(round(budget * _FIRST_SHARE), _SMALLEST_FIRST), left)
    return -(-left // (waves - done))


def spread(cell: np.ndarray, size: int, asked: Sequence[np.ndarray] = ()) -> np.ndarray:
    """Give the first wave's chances: about as many from each cell. No outcome is passed in."""
    nobody, worth = np.zeros(len(cell)), 1 / (np.bincount(cell)[cell] + _TINY)
    return _raise_chances(nobody, with_questions(worth, asked), nobody == 0, size)


def with_questions(worth: np.ndarray, asked: Sequence[np.ndarray]) -> np.ndarray:
    """Give half of all the worth to the declared questions, in equal parts.

    Args:
        worth: What each record's review is worth to the search as a whole.
        asked: For each group that a question is about, the worth of each review to it.
    """
    parts = [own / own.sum() for own in asked if own.any()]
    return np.asarray(worth + worth.sum() * np.mean(parts, axis=0)) if parts else worth


def guess_qualified(applicants: Applicants) -> np.ndarray:
    return np.take(GUESS, applicants.rejected.astype(int))


def worth_of_review(
    applicants: Applicants, predicted: np.ndarray, views: list[tuple[np.ndarray, np.ndarray]]
) -> np.ndarray:
    """Say how far each label could move the rates that it is in, as a standard deviation.

    A view is each record's cell number, and whether each cell's verdict is still open.
    """
    qualified, leverage = predicted * applicants.decided, np.zeros(len(predicted))
    for cell, is_open in views:
        size = np.bincount(cell, qualified) + _TINY / 2
        rate = (np.bincount(cell, qualified * applicants.rejected) / size).clip(*_RATES_WITHIN)
        priority = np.where(is_open, 1, _SETTLED_PRIORITY) / size**2
        leverage += priority[cell] * (applicants.rejected - rate[cell]) ** 2
    doubt = np.maximum(predicted * (1 - predicted), _LEAST_DOUBT)
    return np.asarray(np.sqrt(leverage * doubt) * applicants.decided)


def focus(
    applicants: Applicants, chance: np.ndarray, worth: np.ndarray, undrawn: np.ndarray, size: int
) -> np.ndarray:
    """Give a later wave's chances, in proportion to each review's worth.

    Neither outcome makes up more than two thirds of it, unless it does so among the applicants.
    """
    sides = [applicants.decided & ~applicants.rejected, applicants.rejected]
    free = _raise_chances(chance, worth, undrawn & applicants.decided, size)
    wanted = _next_chance(chance, free)[undrawn & applicants.rejected].sum()
    usual = applicants.rejected.sum() / applicants.decided.sum()
    least, most = min(usual, 1 - _MOST_LOPSIDED), max(usual, _MOST_LOPSIDED)
    passed, failed = (int((undrawn & side).sum()) for side in sides)
    # If one outcome has nearly run out, the wave shrinks so that it stays mixed.
    size = int(np.nanmin([size, passed + failed, *divide([failed, passed], [least, 1 - most])]))
    rejected = round(np.clip(wanted, least * size, most * size))
    rejected = min(max(rejected, size - passed), failed)
    for side, count in zip(sides, (size - rejected, rejected), strict=True):
        chance = _raise_chances(chance, worth * side, undrawn & side, count)
    return chance


def draw_wave(
    before: np.ndarray, after: np.ndarray, undrawn: np.ndarray, order: pd.DataFrame, seed: list[int]
) -> np.ndarray:
    """Draw at even steps along the records in order, from a random start. Gives their positions."""
    ranked = np.lexsort(order.to_numpy(dtype=float).T[::-1])
    ranked = ranked[undrawn[ranked]]
    start = np.random.default_rng(seed).uniform(1e-6, 1 - 1e-6)
    reached = np.floor(start + np.cumsum(_next_chance(before, after)[ranked]))
    return np.asarray(ranked[np.diff(reached, prepend=0) > 0])


def _raise_chances(
    chance: np.ndarray, worth: np.ndarray, undrawn: np.ndarray, size: int
) -> np.ndarray:
    """Lift chances to a multiple of their worth, until `size` of the undrawn would be drawn."""
    if size <= 0:
        return chance
    if size >= undrawn.sum():
        return np.where(worth > 0, 1.0, chance)
    before, own = chance[undrawn], worth[undrawn]

    def excess(log_scale: float) -> float:
        after = (own * np.exp(log_scale)).clip(before, 1)
        return float(_next_chance(before, after).sum() - size)

    return np.asarray((worth * np.exp(brentq(excess, -40, 40))).clip(chance, 1))


def _next_chance(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """The chance of being drawn now, for someone who has not been."""
    return np.asarray((after - before) / (1 - before).clip(min=1e-12))
