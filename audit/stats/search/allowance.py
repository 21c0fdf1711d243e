"""Share one allowance for false alarms among all candidates, giving more to the simpler ones."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Final, NamedTuple

import numpy as np
from scipy.special import ndtr

FALSE_ALARM_RATE: Final = 0.05
FOR_QUESTIONS: Final = 0.5
"""The part of it that goes to the questions, if any were declared."""

FOR_CONCENTRATION: Final = 0.1
"""The part that goes to gaps in only some jobs or units, if there are several."""

_BY_CONDITIONS: Final = (0.5, 0.25, 0.15, 0.1)
# Harms that ended are sought everywhere and in single units, and mostly for a label or two.
_ENDED_BY_CONDITIONS: Final = {1: 0.08, 2: 0.03}
_ENDED_BY_LABELS: Final = {1: 0.6, 2: 0.3, 3: 0.1, 4: 0.05}
# Comparisons with one cell see a favoured group among many low ones, each close to everyone else.
_AGAINST_ONE_CELL: Final = 0.03
# Advancement mostly repeats selection.
_BY_METRIC: Final = {"selection": 1, "false_negative": 1, "advancement": 0.5}
# Intersections are many and small, and are what the audit is for. The last is for four or more.
_BY_LABELS: Final = {1: 0.2, 2: 0.3, 3: 0.5, 4: 0.2}
MOST_LABELS: Final = max(_BY_LABELS)


class Rival(IntEnum):
    """Whom a cell is set against, plainest first."""

    EVERYONE_ELSE = 0
    REFERENCE = 1
    BEST = 2
    NAMED = 3
    """The cell that a question names."""


class Kind(NamedTuple):
    """Candidates of one kind get equal shares."""

    stage: str
    metric: str
    rival: Rival
    conditions: int
    """On place and time."""

    labels: int
    ended: bool


def share_out(reach: Mapping[Kind, np.ndarray], whole: float) -> dict[Kind, float]:
    """Give one candidate's share in each kind.

    Args:
        reach: For each candidate, the greatest z that it could have shown.
        whole: The part of the allowance that there is to share.
    """
    parts = {kind: _part(kind) for kind in reach}
    scale = whole / (sum(parts.values()) or 1)
    return {kind: p * scale / _charged(reach[kind], p * scale) for kind, p in parts.items()}


def _part(kind: Kind) -> float:
    if kind.rival is not Rival.EVERYONE_ELSE:
        part = _AGAINST_ONE_CELL
    else:
        part = (_ENDED_BY_CONDITIONS if kind.ended else _BY_CONDITIONS)[kind.conditions]
    return part * _BY_METRIC[kind.metric] * favour(kind)


def favour(kind: Kind) -> float:
    """Give the factor in a share that is for testing, and no reason to prefer a description."""
    by_labels = _ENDED_BY_LABELS if kind.ended else _BY_LABELS
    return by_labels[kind.labels] * 3 if kind.rival is Rival.EVERYONE_ELSE else 1


def _charged(reach: np.ndarray, part: float) -> int:
    """Count the candidates but for those too small to be found whatever happened (Tarone)."""
    least_p = ndtr(-np.sort(reach[reach > 1])[::-1].astype(float))
    able = np.count_nonzero(least_p * np.arange(1, len(least_p) + 1) <= FALSE_ALARM_RATE * part)
    return min(int(able) + 1, len(reach))
