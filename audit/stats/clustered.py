"""Means of any value that records hold, where one person may have many records."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from audit.stats.proportions import divide


@dataclass(frozen=True)
class Estimate:
    value: float
    error: float
    """The standard error. It is NaN with a single cluster."""

    freedom: float

    def interval(self, alpha: float = 0.05) -> tuple[float, float]:
        reach = -float(stdtrit(self.freedom, alpha / 2)) * self.error
        return self.value - reach, self.value + reach

    @property
    def p(self) -> float:
        if self.error == 0:
            return float(self.value == 0)
        return float(2 * stdtr(self.freedom, -abs(self.value / self.error)))

    def allowing_for_unseen(self, size: float) -> "Estimate":
        """Widen a change in a rate by one unseen reversal each way, as Bonett and Price do."""
        return Estimate(self.value, float(np.hypot(self.error, 2**0.5 / size)), self.freedom)


def clustered_mean(values: np.ndarray, weights: np.ndarray, clusters: np.ndarray) -> Estimate:
    """Give a weighted mean, with an error that is clustered by person.

    Args:
        values: One for each record.
        weights: How much each record counts.
        clusters: A number for each record's person.
    """
    shares = weights / weights.sum()
    mean = float(shares @ values)
    return from_influences(mean, shares * (values - mean), shares, clusters)


def centred(values: np.ndarray, weights: np.ndarray, strata: np.ndarray) -> np.ndarray:
    """Take each stratum's weighted mean from its values. `strata` are small whole numbers."""
    means = divide(np.bincount(strata, weights * values), np.bincount(strata, weights))
    return np.asarray(values - np.nan_to_num(means)[strata])


def from_influences(
    value: float, influences: np.ndarray, shares: np.ndarray, clusters: np.ndarray
) -> Estimate:
    """Sum each record's influence by cluster. Where a few clusters hold most of the `shares`, the
    error rests on those few, and the degrees of freedom say so."""
    cluster = pd.factorize(clusters)[0]
    squares = np.bincount(cluster, shares) ** 2
    count = float(divide(squares.sum() ** 2, squares @ squares))
    if np.count_nonzero(squares) < 2:
        return Estimate(value, np.nan, 1)
    count = max(count, 2)
    variance = (np.bincount(cluster, influences) ** 2).sum() * count / (count - 1)
    return Estimate(value, float(np.sqrt(variance)), count - 1)


def effective_size(weights: np.ndarray, clusters: np.ndarray) -> float:
    """Count the independent records that would say as much, if a cluster's all agreed."""
    totals = np.bincount(pd.factorize(clusters)[0], weights)
    return float(divide(totals.sum() ** 2, totals @ totals))
