"""Whether some people fare worse than other facts about them would predict, within jobs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np
from scipy.special import ndtr

from audit.stats.codes import combine, examples, renumber
from audit.stats.proportions import divide
from audit.stats.two_rates import Z_95
from audit.stats.within.estimates import Gaps
from audit.stats.within.ledger import Trials
from audit.stats.within.tables import tables_of

# A prior this wide changes nothing that the data can tell, and leaves the rest finite and vague.
_PRIOR_SD: Final = 10.0
_MOST_ERROR: Final = 2.0


@dataclass(frozen=True)
class Beyond:
    """The ratio that was seen over the one that was predicted, and its 95% interval."""

    ratio: float
    low: float
    high: float

    @property
    def p(self) -> float:
        """The one-sided p for faring worse than predicted, from the interval's upper arm."""
        if self.ratio == 0:
            return float(0.025 ** (1 / self.high))
        return float(ndtr(Z_95 * np.log(self.ratio) / np.log(self.high / self.ratio)))


def beyond(
    trials: Trials, inside: np.ndarray, outside: np.ndarray, facts: Sequence[np.ndarray]
) -> Beyond | None:
    """Divide a ratio by what it would be, if each fact multiplied the chance of passing.

    With two labels for facts, and those who hold both inside, it is the ratio of ratios.

    Args:
        trials: The passes and failures.
        inside: Flags for the rows of the counts that are compared.
        outside: Flags for the rows that they are set against.
        facts: Flags for the rows of which each fact is true.

    Returns:
        None if too few people have some of the facts without the rest.
    """
    tables = tables_of(trials, inside, outside)
    gaps = Gaps(tables)
    ratio, (low, high) = gaps.ratio[0], np.ravel(gaps.interval)
    if not (ratio >= 0 and np.isfinite(high)):
        return None
    columns = np.array([*facts, inside])[:, trials.row]
    either = (inside | outside)[trials.row]
    logarithm, variance = np.sum(
        [
            _predicted(trials, columns, either & (trials.stage == s))
            for s in np.unique(tables.stage)
        ],
        axis=0,
    )
    spread = Z_95 * np.sqrt(variance * tables.total_variance / max(tables.variance.sum(), 1e-12))
    if not spread < Z_95 * _MOST_ERROR:
        return None
    if ratio == 0:
        return Beyond(0, 0, float(high * np.exp(np.hypot(1, spread) - 1 - logarithm)))
    below, above = (np.hypot(np.log(end / ratio), spread) for end in (max(low, 1e-9), high))
    return Beyond(*(ratio * np.exp(np.array([0, -below, above]) - logarithm)).tolist())


def _predicted(trials: Trials, columns: np.ndarray, rows: np.ndarray) -> tuple[float, float]:
    """Give the logarithm of the ratio that the facts predict at one stage, and its variance."""
    columns, block = columns[:, rows], renumber(trials.block[rows])
    alike = combine([block, *columns.astype(int)])
    passed, size, squares = (
        np.bincount(alike, amount[rows]).clip(min=0)
        for amount in (trials.sums.selected, trials.size, trials.sums.selected_squares)
    )
    first = examples(alike)
    x, block = columns[:, first].astype(float), block[first]
    effects, information = _fit(x, block, passed, size)
    # The Poisson's variance is too great where many pass, and too small for sampled labels.
    scale = divide(squares.sum(), passed.sum()) * (1 - divide(passed.sum(), size.sum()))

    expected, sides = size * np.exp(effects[:-1] @ x[:-1]), (x[-1], 1 - x[-1])
    own, other = (np.bincount(block, size * side) for side in sides)
    fitted = [np.bincount(block, expected * side) for side in sides]
    rate = np.nan_to_num(divide(np.bincount(block, passed), (own + other) * sum(fitted)))
    ends = [
        expected * side * (rate * n)[block] for side, n in zip(sides, (other, own), strict=True)
    ]
    if not min(end.sum() for end in ends) > 0:
        return 0, 0
    slope = x[:-1] @ (ends[0] / ends[0].sum() - ends[1] / ends[1].sum())
    variance = slope @ np.linalg.inv(information)[:-1, :-1] @ slope * scale
    return float(np.log(ends[0].sum() / ends[1].sum())), float(variance)


def _fit(
    x: np.ndarray, block: np.ndarray, passed: np.ndarray, size: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Fit a log ratio for each row of `x`, given each block's passes, by Newton's method."""
    effects, prior = np.zeros(len(x)), np.eye(len(x)) / _PRIOR_SD**2
    passes = np.bincount(block, passed)[block]
    for _ in range(50):
        expected = size * np.exp(effects @ x)
        share = np.nan_to_num(divide(expected, np.bincount(block, expected)[block]))
        centred = x - np.array([np.bincount(block, share * each)[block] for each in x])
        information = (centred * passes * share) @ centred.T + prior
        step = np.linalg.solve(information, centred @ passed - prior @ effects)
        effects += step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < 1e-8:
            break
    return effects, information
