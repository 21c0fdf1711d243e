"""How far some units' gaps are scattered beyond chance, from one comparison's tables.

The statistic is the likelihood ratio for a few units being well behind the rest. Its tail comes
from each unit's own distribution with every table's margins fixed, so it holds for thousands of
jobs in which one person passed as well as for a few large sites.
"""

from functools import cached_property
from typing import Final, NamedTuple

import numpy as np
from scipy.optimize import brentq, minimize
from scipy.special import expit, logit, logsumexp, ndtr, ndtri, softmax

from audit.stats.codes import combine, examples, renumber
from audit.stats.hypergeometric import log_chances
from audit.stats.proportions import divide
from audit.stats.within.tables import Tables

# The share of units that may be behind, and the part of the test that looks for so many.
_SHARES: Final = {0.2: 0.7, 0.03: 0.3}
# How far behind they may be, in log odds.
_DEPTHS: Final = -np.array([0.35, 0.7, 1.4, 2.8])
_POINTS: Final = 64
# Up to this variance, a unit's whole distribution fits on so many points.
_EXACT_VARIANCE: Final = 20
_LEAST_DIFFERENCE: Final = 0.2
_MOST_EXPOSED: Final = 2 / 3
_MOST_LOG_ODDS: Final = 12
_MOST_TILT: Final = 30


class _Moments(NamedTuple):
    """For each unit, its passes beyond those expected, their variance and third cumulant."""

    excess: np.ndarray
    variance: np.ndarray
    third: np.ndarray

    def log_ratio(self, excess: np.ndarray, log_odds: np.ndarray | float) -> np.ndarray:
        """Give the likelihood of a shift against none, for the binomial with these moments.

        The units lie along the last axis.
        """
        chance = (1 - (self.third / self.variance).clip(-0.999, 0.999)) / 2
        trials = self.variance / (chance * (1 - chance))
        moment = np.log1p(chance * np.expm1(log_odds)) - chance * log_odds
        return np.asarray(log_odds * excess - trials * moment)

    def scores(self, excess: np.ndarray) -> list[np.ndarray]:
        """Give the logarithm of each unit's evidence, for each of `_SHARES`."""
        each = np.array([self.log_ratio(excess, depth) for depth in _DEPTHS])
        top = each.max(axis=0).clip(min=0)
        behind, at_parity = np.exp(each - top).mean(axis=0), np.exp(-top)
        return [top + np.log(share * behind + (1 - share) * at_parity) for share in _SHARES]


class Scatter:
    """One comparison at one stage, unit by unit.

    Args:
        tables: Its tables.
        unit: The unit of each row of the counts.
    """

    def __init__(self, tables: Tables, unit: np.ndarray) -> None:
        self._tables = tables = tables.take(np.flatnonzero(tables.variance > 1e-9))
        self._unit = renumber(unit[tables.row])
        self._given = unit[tables.row][examples(self._unit)]
        self.units = int(self._unit.max(initial=-1)) + 1
        plain, clustered = (x[0] for x in tables.variances(self._unit, (1, self.units)))
        # Repeat applications spread a unit's result further than its tables would.
        self._steadying = np.sqrt(plain / clustered)
        excess = self._steadying * self._sum(tables.excess)
        self._at_parity = _Moments(excess, plain, self._sum(tables.variance * tables.skew))

    @cached_property
    def score(self) -> float:
        """The logarithm of how much likelier it is that some units are behind than that none is."""
        moments = self._at_parity
        return max(float(each.sum()) for each in moments.scores(moments.excess))

    @cached_property
    def p_behind(self) -> float:
        """The chance of as much evidence, if no unit had any gap."""
        return self._p(None)

    def p_uneven(self, level: float) -> float:
        """Give the chance of as much evidence if all units shared one gap, or any over `level`.

        One gap may be one ratio of rates, of odds, or one shift in a score. Where jobs differ in
        how many pass, each of those looks uneven to the others, so all three must be rejected.
        """
        if self.units < 2:
            return 1
        tables, p = self._tables, 0.0
        rate = (self._sum(tables.passes) / self._sum(tables.everyone)).clip(0.01, 0.9)
        of_score = np.exp(-(ndtri(rate) ** 2) / 2) / (rate * (1 - rate))
        for scale in (np.ones(self.units), 1 / (1 - rate), of_score):
            if (p := max(p, self._p(scale / scale.min()))) > level:
                break
        return p

    @cached_property
    def exposed(self) -> float | None:
        """The share of applications in units that are behind, if they are fitted as two kinds.

        It is None if those are hardly worse than the rest, or if nearly everyone is in them.
        """
        (rest, depth, _), chance = self._two_kinds
        size = self._sum(self._tables.size)
        exposed = float(chance @ size / size.sum())
        is_worse = min(depth, depth - rest) >= _LEAST_DIFFERENCE
        return exposed if is_worse and exposed <= _MOST_EXPOSED else None

    @property
    def worst(self) -> np.ndarray:
        """The units that are likelier than not to be of the worse kind, or else the likeliest."""
        chance = self._two_kinds[1]
        return np.asarray(self._given[chance >= min(0.5, chance.max())])

    @cached_property
    def _two_kinds(self) -> tuple[np.ndarray, np.ndarray]:
        """Give the fit, and each unit's chance of being of the worse kind."""
        moments = self._at_parity

        def kinds(point: np.ndarray) -> np.ndarray:
            rest, depth, share = point
            return np.array(
                [
                    moments.log_ratio(moments.excess, rest) + np.log(expit(-share)),
                    moments.log_ratio(moments.excess, rest - depth) + np.log(expit(share)),
                ]
            )

        def cost(point: np.ndarray) -> float:
            # The rest are taken to be near parity, unless the data say otherwise.
            prior = (point[0] / 0.1) ** 2 + (point[2] / 3) ** 2
            return float(np.log1p(prior) - np.logaddexp(*kinds(point)).sum())

        bounds = [(-3, 3), (0, 6), (-8, 8)]
        fits = [minimize(cost, [0, 0.7, logit(share)], bounds=bounds) for share in (*_SHARES, 0.7)]
        point = min(fits, key=lambda fit: fit.fun).x
        return point, softmax(kinds(point), axis=0)[1]

    def _sum(self, amounts: np.ndarray) -> np.ndarray:
        return np.bincount(self._unit, amounts, self.units).astype(float)

    def _p(self, scale: np.ndarray | None) -> float:
        """Test against parity, or against one gap that has a size of `scale` in each unit."""
        passes = _Passes(self._tables, self._unit)
        moments, points, chances = passes.under(passes.fitted(scale) if scale is not None else None)
        seen = (moments.excess * self._steadying).clip(*_range(points, chances))
        p = 1.0
        each = zip(_SHARES.values(), moments.scores(points), moments.scores(seen), strict=True)
        for part, scores, own in each:
            if scale is not None:
                # Whatever the scores owe to the shared gap has been fitted away.
                slope = (chances * scores * points).sum() / moments.variance.sum()
                scores, own = scores - slope * points, own - slope * seen
            p = min(p, _upper_tail(scores, chances, own.sum()) / part)
        return p


class _Passes:
    """The exact distribution of one side's passes in each unit, for any odds ratio."""

    def __init__(self, tables: Tables, unit: np.ndarray) -> None:
        own, others = (side[:2].round().astype(int) for side in (tables.own, tables.others))
        margins = np.array([own.sum(axis=0), others.sum(axis=0), own[0] + others[0]])
        self._unit, self._seen = unit, np.bincount(unit, own[0])
        self._table, self._count, self._log_chance = log_chances(*margins)
        self._starts = np.flatnonzero(np.diff(self._table, prepend=-1))

    def fitted(self, scale: np.ndarray) -> np.ndarray:
        """Give the log odds ratios, in proportion to `scale`, that account for all the passes."""

        def surplus(size: float) -> float:
            return float(self._chances(size * scale) @ self._count - self._seen.sum())

        low, high = -_MOST_LOG_ODDS, _MOST_LOG_ODDS
        if surplus(low) >= 0 or surplus(high) <= 0:
            return np.asarray(scale * (low if surplus(low) >= 0 else high))
        return np.asarray(scale * brentq(surplus, low, high, xtol=1e-5))

    def under(self, log_odds: np.ndarray | None) -> tuple[_Moments, np.ndarray, np.ndarray]:
        """Give the moments, and the excesses that each unit (a column) could have, with chances."""
        chance = self._chances(np.zeros(len(self._seen)) if log_odds is None else log_odds)
        table, unit = self._table, self._unit[self._table]
        away = self._count - np.bincount(table, chance * self._count)[table]
        mean, variance, third = (
            np.bincount(unit, chance * x) for x in (self._count, away**2, away**3)
        )
        variance = variance.clip(min=1e-9)
        normal = np.linspace(-7, 7, _POINTS)[:, None]
        points = np.sqrt(variance) * normal + third / variance * (normal**2 - 1) / 6
        chances = softmax(-(normal**2) / 2, axis=0) * np.ones(len(mean))

        if len(small := np.flatnonzero(variance < _EXACT_VARIANCE)):
            at = np.flatnonzero(variance[unit] < _EXACT_VARIANCE)
            chances[:, small] = _convolved(table[at], unit[at], self._count[at], chance[at]).T
            # The convolution is circular, so each point stands for the count nearest the mean.
            half = _POINTS / 2
            points[:, small] = (np.arange(_POINTS)[:, None] - mean[small] + half) % _POINTS - half
        return _Moments(self._seen - mean, variance, third), points, chances

    def _chances(self, log_odds: np.ndarray) -> np.ndarray:
        table = self._table
        tilted = self._log_chance + log_odds[self._unit][table] * self._count
        chance = np.exp(tilted - np.maximum.reduceat(tilted, self._starts)[table])
        return np.asarray(chance / np.bincount(table, chance)[table])


def _convolved(
    table: np.ndarray, unit: np.ndarray, count: np.ndarray, chance: np.ndarray
) -> np.ndarray:
    """Give the chance of each unit's total (a row), modulo the number of points."""
    table = combine([unit, table])
    each = np.bincount(table * _POINTS + count % _POINTS, chance, (table.max() + 1) * _POINTS)
    starts = np.flatnonzero(np.diff(unit[examples(table)], prepend=-1))
    summed = np.fft.irfft(np.multiply.reduceat(np.fft.rfft(each.reshape(-1, _POINTS)), starts))
    return np.where(summed > 1e-12, summed, 0)


def _range(points: np.ndarray, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    held = np.where(chances > 0, points, np.nan)
    return np.nanmin(held, axis=0), np.nanmax(held, axis=0)


def _upper_tail(scores: np.ndarray, chances: np.ndarray, total: float) -> float:
    """Give the saddlepoint's chance that one score from each column adds up to as much."""
    held = np.flatnonzero(chances.any(axis=1))
    with np.errstate(divide="ignore"):
        scores, log_chance = scores[held], np.log(chances[held])

    def tilted(t: float) -> np.ndarray:
        return np.asarray(softmax(log_chance + t * scores, axis=0))

    def beyond(t: float) -> float:
        return float((tilted(t) * scores).sum() - total)

    if beyond(0) > -1e-6:
        return 1
    is_extreme = beyond(_MOST_TILT) <= 0
    t = _MOST_TILT if is_extreme else brentq(beyond, 0, _MOST_TILT, xtol=1e-5)
    exponent = max(t * total - logsumexp(log_chance + t * scores, axis=0).sum(), 0)
    bound, root, chance = float(np.exp(-exponent)), np.sqrt(2 * exponent), tilted(t)
    wald = t * np.sqrt((chance * (scores - (chance * scores).sum(axis=0)) ** 2).sum())
    if is_extreme or root < 0.5 or not wald > 0:
        return bound
    # Where a few rare outcomes carry the sum, the correction would overstate the evidence.
    return min(float(ndtr(-root - min(np.log(divide(wald, root)), 1) / root)), bound)
