"""Ratios within jobs, with their intervals, standard deviations and shortfalls."""

from dataclasses import dataclass
from functools import cached_property
from typing import Final

import numpy as np

from audit.stats.codes import renumber
from audit.stats.four_fifths import FOUR_FIFTHS, estimate_is_below
from audit.stats.proportions import divide
from audit.stats.two_rates import Z_95, ratio_interval, score_z
from audit.stats.within.tables import Tables

SLIGHT_ODDS_RATIO: Final = 1.1


@dataclass(frozen=True)
class Side:
    """A rate standardised to the blocks that both sides share, with a row a stage."""

    rate: np.ndarray
    effective: np.ndarray

    def passed(self) -> tuple[np.ndarray, np.ndarray]:
        return self.rate * self.effective, self.effective

    def failed(self) -> tuple[np.ndarray, np.ndarray]:
        return (1 - self.rate) * self.effective, self.effective


class Gaps:
    """Tables summed to some number of comparisons. Over several stages, the ratios multiply.

    The ratio is Mantel and Haenszel's, and counts applications. Its interval is Koopman's on each
    side's effective size, which with one block and no repeat applicant is its count.

    Args:
        tables: The two-by-two tables.
        group: The comparison that each table belongs to. By default they are all one.
        groups: How many comparisons there are.
    """

    def __init__(self, tables: Tables, group: np.ndarray | int = 0, groups: int = 1) -> None:
        stage = renumber(tables.stage)
        self._key, self._shape = stage * groups + group, (int(stage.max(initial=0)) + 1, groups)
        sizes = tables.size, tables.other_size
        self._overlap = self._by_stage(sizes[0] * sizes[1] / tables.everyone).clip(min=0)
        plain, variance = tables.variances(self._key, self._shape)
        self._design_effect = np.fmax(divide(variance, plain), 1)
        self.own, self.other = self._side(tables, 0), self._side(tables, 1)
        self.compared, self.competitors = (self._by_stage(size).max(axis=0) for size in sizes)
        """The applications on each side that had a competitor."""

        self.z = divide(self._by_stage(tables.excess).sum(axis=0), np.sqrt(variance.sum(axis=0)))
        self._ratios = divide(self.own.rate, self.other.rate)
        self._undefined = np.isnan(self._ratios)
        self.ratio = np.where(self._undefined.all(axis=0), np.nan, np.nanprod(self._ratios, axis=0))
        # At a stage that none of them reached, they would have fared as everyone does.
        usual = divide(
            *(np.bincount(stage, x, self._shape[0]) for x in (tables.passes, sum(sizes)))
        )
        self.rate, self.other_rate = (
            np.where(np.isnan(side.rate), usual[:, None], side.rate).prod(axis=0)
            for side in (self.own, self.other)
        )
        self.shortfall = self._overlap.max(axis=0) * (self.other_rate - self.rate)
        del self._key

    @cached_property
    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        """Combine the stages' intervals on the scale of logarithms, by their distances."""
        low, high = ratio_interval(*self.own.passed(), *self.other.passed())
        if len(low) == 1:
            return low[0], high[0]
        with np.errstate(divide="ignore", invalid="ignore"):
            below, above = (
                np.exp(np.sqrt(np.nansum(np.log(end / self._ratios) ** 2, axis=0)))
                for end in (low, high)
            )
            top = np.where(self.ratio == 0, np.nanprod(high, axis=0), self.ratio * above)
        return self.ratio / below * ~self._undefined.any(axis=0), top

    def size(self, metric: str) -> np.ndarray:
        """Grade each gap. A false-negative rate is also large at over five-fourths of the other."""
        large = estimate_is_below(self.ratio)
        if metric == "false_negative":
            large |= estimate_is_below(divide(1 - self.other_rate, 1 - self.rate))
        odds, other_odds = self.rate * (1 - self.other_rate), self.other_rate * (1 - self.rate)
        return np.select(
            [large, other_odds <= SLIGHT_ODDS_RATIO * odds], ["large", "slight"], "moderate"
        )

    def excludes_large(self, metric: str, allowance: np.ndarray | float = 1) -> np.ndarray:
        """Say where the interval rules out a large gap, were the ratio lowered by a factor."""
        limit = FOUR_FIFTHS / np.maximum(allowance, 1e-9)
        if self._shape[0] > 1:
            return np.asarray(self.interval[0] > limit)
        clear = score_z(*self.own.passed(), *self.other.passed(), limit) > Z_95
        if metric == "false_negative":
            clear &= score_z(*self.other.failed(), *self.own.failed(), FOUR_FIFTHS) > Z_95
        return np.asarray(clear[0])

    def _side(self, tables: Tables, which: int) -> Side:
        sums = (tables.inside, tables.outside)[which]
        weight = (tables.other_size, tables.size)[which] / tables.everyone
        rate = divide(self._by_stage(weight * sums.selected), self._overlap).clip(0, 1)
        passed, failed = (self._by_stage(weight**2 * squares) for squares in sums[2:])
        effective = divide(self._overlap**2, passed + failed)
        if tables.sampled:
            variance = divide(passed * (1 - rate) ** 2 + failed * rate**2, self._overlap**2)
            effective = np.fmin(
                effective, divide(rate * (1 - rate), variance * (rate * (1 - rate) > 0))
            )
        return Side(rate, effective / self._design_effect)

    def _by_stage(self, amount: np.ndarray) -> np.ndarray:
        summed = np.bincount(self._key, amount, self._shape[0] * self._shape[1])
        return summed.astype(float).reshape(self._shape)
