"""Widen a model's interval toward a cell's own data, as far as the two disagree.

A posterior interval is right on average over cells, and usually wrong for the one cell that is
unlike the others, which is the cell that an audit looks for.
"""

from dataclasses import dataclass
from typing import Final

import numpy as np
from scipy.special import betainc, betaincinv, expit, ndtri

from audit.stats.two_rates import score_z

QUANTILES: Final = (0.025, 0.5, 0.975)
CONFLICT_FROM: Final = 1.0
"""In standard errors of the cell's own rate."""

_EDGE: Final = 1e-12


@dataclass(frozen=True)
class Guarded:
    draws: np.ndarray
    """Rates, with a row a cell. Their median is the model's, and their 95% range the wider one."""

    conflict: np.ndarray


def guard(draws: np.ndarray, rate: np.ndarray, effective: np.ndarray) -> Guarded:
    """Stretch each cell's draws on the side where its own rate lies.

    That end of the interval moves toward the end of the cell's own 95% Jeffreys interval, in
    proportion to the disagreement, and all the way in a conflict. Stretching the draws themselves
    carries the widening into every difference and ratio taken from them.
    """
    log_odds = safe_logit(draws)
    low, middle, high = quantiles(log_odds)
    own = rate * effective + 0.5, (1 - rate) * effective + 0.5
    disagreement = -ndtri(betainc(*own, expit(middle)))

    end = np.where(disagreement > 0, high, low)
    own_end = betaincinv(*own, np.where(disagreement > 0, QUANTILES[2], QUANTILES[0]))
    wanted = safe_logit(_towards(expit(end), own_end, disagreement))
    stretch = np.maximum((wanted - middle) / (end - middle), 1)

    away = log_odds - middle[:, None]
    away *= np.where(away * np.sign(disagreement)[:, None] > 0, stretch[:, None], 1)
    rates = from_logit(middle[:, None] + away).clip(_EDGE, 1 - _EDGE)
    return Guarded(rates, np.abs(disagreement) > CONFLICT_FROM)


def guard_low_end(
    low: np.ndarray, ratio: np.ndarray, counts: np.ndarray, own_low: np.ndarray
) -> np.ndarray:
    """Lower a pooled ratio's interval toward a place's own, as far as its counts fall short."""
    k, n, other_k, other_n = counts
    short = np.nan_to_num(score_z(k, n, other_k, other_n, ratio)).clip(max=0)
    return np.asarray(np.fmin(low, _towards(low, own_low, short)))


def _towards(end: np.ndarray, own_end: np.ndarray, disagreement: np.ndarray) -> np.ndarray:
    reach = np.minimum(np.abs(disagreement) / CONFLICT_FROM, 1)
    return np.asarray(end + reach * (own_end - end))


def summarise(name: str, draws: np.ndarray) -> dict[str, np.ndarray]:
    """Give the median and the 95% interval of each row, as three columns."""
    low, middle, high = quantiles(draws)
    return {name: middle, f"{name}_low": low, f"{name}_high": high}


def quantiles(draws: np.ndarray) -> np.ndarray:
    # NumPy sorts a row several times faster than it picks a few places from an unsorted one.
    return np.asarray(np.quantile(np.sort(draws), QUANTILES, axis=1, overwrite_input=True))


def safe_logit(rate: np.ndarray) -> np.ndarray:
    # This and `from_logit` are several times quicker than SciPy's, on millions of draws.
    rate = np.clip(rate, _EDGE, 1 - _EDGE, dtype=float)
    return np.asarray(np.log(rate / (1 - rate)))


def from_logit(log_odds: np.ndarray) -> np.ndarray:
    return np.asarray(1 / (1 + np.exp(-log_odds.clip(min=-700))))
