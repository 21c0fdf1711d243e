"""The one rule for "no large gap", over the whole audit and in a unit alike."""

from itertools import product
from typing import Final

import numpy as np
from numpy.typing import ArrayLike

from audit.stats.search.allowance import Rival
from audit.stats.search.contest import Contest

_LEAST_COMPARED: Final = 0.5


def rules_out_large(contest: Contest, allowance: np.ndarray) -> np.ndarray:
    """The interval must rule out a large gap with everyone else, the reference and a cell ahead.

    It must do so on corrected labels too, since reviewers' errors can hide a gap.
    `allowance` is the factor by which missing answers could lower each entry's ratio.
    """
    cleared = contest.share_compared >= _LEAST_COMPARED
    for rival, labels in product(contest.tables, range(len(contest.trials))):
        gaps = contest.against(rival, labels)
        is_open = ~gaps.excludes_large(contest.metric, allowance)
        if rival is Rival.REFERENCE:
            is_open &= contest.against(rival).people > 0
        elif rival is Rival.BEST and (is_open & cleared).any():
            is_open &= gaps.interval[1] < 1
        cleared &= ~is_open
    return cleared


def give_verdicts(behind: ArrayLike, doubted: ArrayLike, ruled_out: ArrayLike) -> np.ndarray:
    """`doubted` flags what would be behind, if the reviewers never erred."""
    cleared = np.asarray(ruled_out, bool) & ~np.asarray(doubted, bool)
    return np.select([np.asarray(behind, bool), cleared], ["behind", "no_large_gap"], "cannot_tell")
