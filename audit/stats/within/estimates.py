"""Ratios within jobs, with their intervals, standard deviations and shortfalls."""

from dataclasses import dataclass
from functools import cached_property
from typing import Final, NamedTuple, Self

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


class Summed(NamedTuple):
    """What `Gaps` needs of some tables. Those of different comparisons can be added."""

    stages: np.ndarray
    amounts: np.ndarray
    """By amount, stage and comparison."""

    everyone: np.ndarray
    """The passes and the applications in all the tables, by stage."""

    sampled: bool

    @classmethod
    def of(cls, tables: Tables, group: np.ndarray | int = 0, groups: int = 1) -> Self:
        """The arguments are those of `Gaps`."""
        stage, stages = renumber(tables.stage), np.flatnonzero(np.bincount(tables.stage))
        key, shape = stage * groups + group, (len(stages), groups)

        def summed(amount: np.ndarray | None) -> np.ndarray:
            return np.bincount(key, amount, shape[0] * shape[1]).reshape(shape)

        sizes = tables.size, tables.other_size
        amounts = [summed(None), summed(sizes[0] * sizes[1] / tables.everyone)]
        amounts += [summed(tables.excess), *tables.variances(key, shape)]
        for sums, size, other in zip(
            (tables.inside, tables.outside), sizes, sizes[::-1], strict=True
        ):
            weight = other / tables.everyone
            amounts += [summed(size), summed(weight * sums.selected)]
            amounts += [summed(weight**2 * squares) for squares in sums[2:]]
        everyone = [np.bincount(stage, x, shape[0]) for x in (tables.passes, sum(sizes))]
        return cls(stages, np.array(amounts, float), np.array(everyone, float), tables.sampled)

    def plus(self, other: Self) -> Self:
        stages = np.union1d(self.stages, other.stages)
        amounts = np.zeros((len(self.amounts), len(stages), self.amounts.shape[-1]))
        everyone = np.zeros((2, len(stages)))
        for part in (self, other):
            amounts[:, at := stages.searchsorted(part.stages)] += part.amounts
            everyone[:, at] += part.everyone
        return self._replace(stages=stages, amounts=amounts, everyone=everyone)


class Gaps:
    """Tables summed to some number of comparisons. Over several stages, the ratios multiply.

    The ratio is Mantel and Haenszel's, and counts applications. Its interval is Koopman's on each
    side's effective size, which with one block and no repeat applicant is its count.

    Args:
        tables: The two-by-two tables, or their sums.
        group: The comparison that each table belongs to. By default they are all one.
        groups: How many comparisons there are.
    """

    def __init__(
        self, tables: Tables | Summed, group: np.ndarray | int = 0, groups: int = 1
    ) -> None:
        summed = Summed.of(tables, group, groups) if isinstance(tables, Tables) else tables
        amounts, everyone = summed.amounts, summed.everyone
        if not len(summed.stages):
            amounts, everyone = np.zeros((len(amounts), 1, amounts.shape[-1])), np.zeros((2, 1))
        held, overlap, excess, plain, variance = amounts[:5]
        overlap, repeats = overlap.clip(min=0), np.fmax(divide(variance, plain), 1)
        sides = amounts[5:9], amounts[9:]
        self.own, self.other = (_side(x[1:], overlap, repeats, summed.sampled) for x in sides)
        self.has_tables = held.any(axis=0)
        self.compared, self.competitors = (side[0].max(axis=0) for side in sides)
        """The applications on each side that had a competitor."""

        self.z = divide(excess.sum(axis=0), np.sqrt(variance.sum(axis=0)))
        self._ratios = divide(self.own.rate, self.other.rate)
        self._undefined = np.isnan(self._ratios)
        self.ratio = np.where(self._undefined.all(axis=0), np.nan, np.nanprod(self._ratios, axis=0))
        # At a stage that none of them reached, they would have fared as everyone does.
        usual = divide(*everyone)
        self.rate, self.other_rate = (
            np.where(np.isnan(side.rate), usual[:, None], side.rate).prod(axis=0)
            for side in (self.own, self.other)
        )
        self.shortfall = overlap.max(axis=0) * (self.other_rate - self.rate)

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
        if len(self._ratios) > 1:
            return np.asarray(self.interval[0] > limit)
        clear = score_z(*self.own.passed(), *self.other.passed(), limit) > Z_95
        if metric == "false_negative":
            clear &= score_z(*self.other.failed(), *self.own.failed(), FOUR_FIFTHS) > Z_95
        return np.asarray(clear[0])


def _side(sums: np.ndarray, overlap: np.ndarray, design_effect: np.ndarray, sampled: bool) -> Side:
    """`sums` are the weighted passes, and the squared weights of the passes and the failures."""
    selected, passed, failed = sums
    rate, effective = divide(selected, overlap).clip(0, 1), divide(overlap**2, passed + failed)
    if sampled:
        variance = divide(passed * (1 - rate) ** 2 + failed * rate**2, overlap**2)
        spread = rate * (1 - rate)
        effective = np.fmin(effective, divide(spread, variance * (spread > 0)))
    return Side(rate, effective / design_effect)
