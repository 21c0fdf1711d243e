"""Mantel-Haenszel estimates and tests, for every cell of a view at once.

They agree with statsmodels' StratifiedTable, which takes one cell a call and has no homogeneity
test when the common odds ratio is 1 or a stratum has an empty margin.
"""

from dataclasses import dataclass
from typing import Final, Self

import numpy as np
from scipy.special import chdtrc, ndtr

from audit.stats.hypergeometric import lower_tail
from audit.stats.proportions import divide
from audit.stats.two_rates import Z_95

# With less variance than this, the normal curve can be far off in the tail.
_EXACT_BELOW_VARIANCE: Final = 400
_MANY_STRATA: Final = 20

type Columns = dict[str, np.ndarray]


@dataclass(frozen=True)
class Tables:
    """A 2x2 table for each cell and stratum that holds people of both sides, in order of cell."""

    cells: int
    cell: np.ndarray
    k: np.ndarray
    n: np.ndarray
    other_k: np.ndarray
    other_n: np.ndarray

    def total(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.cell, values, self.cells).astype(float)

    def where(self, kept: np.ndarray) -> Self:
        columns = (self.cell, self.k, self.n, self.other_k, self.other_n)
        return type(self)(self.cells, *(column[kept] for column in columns))

    def floats(self) -> tuple[np.ndarray, ...]:
        """Give k, n, other_k, other_n and everyone, in a type whose products cannot overflow."""
        columns = (self.k, self.n, self.other_k, self.other_n, self.n + self.other_n)
        return tuple(column.astype(float) for column in columns)


def odds_ratio(tables: Tables) -> Columns:
    """Give the common odds ratio, with Robins, Breslow and Greenland's interval."""
    k, n, other_k, other_n, size = tables.floats()
    ahead, behind = k * (other_n - other_k) / size, (n - k) * other_k / size
    diagonal = (k + other_n - other_k) / size
    top, bottom = tables.total(ahead), tables.total(behind)
    variance = (
        divide(tables.total(diagonal * ahead), top**2)
        + divide(tables.total(diagonal * behind + (1 - diagonal) * ahead), top * bottom)
        + divide(tables.total((1 - diagonal) * behind), bottom**2)
    ) / 2
    return with_interval("odds_ratio", divide(top, bottom), variance)


def rate_ratio(tables: Tables) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give the common ratio of rates, and its logarithm's variance as estimated and at parity.

    The estimated variance is Greenland and Robins's.
    """
    k, n, other_k, other_n, size = tables.floats()
    top, bottom = tables.total(k * other_n / size), tables.total(other_k * n / size)
    at_parity = n * other_n * (k + other_k) / size**2
    variance = divide(tables.total(at_parity - k * other_k / size), top * bottom)
    null_variance = divide(_excess(tables)[1], tables.total(at_parity) ** 2)
    return divide(top, bottom), variance, null_variance


def with_interval(name: str, ratio: np.ndarray, log_variance: np.ndarray) -> Columns:
    """Give columns for a ratio under `name`, and its 95% interval from its logarithm's variance."""
    spread = np.exp(Z_95 * np.sqrt(np.where(log_variance > 1e-12, log_variance, np.nan)))
    return {name: ratio, f"{name}_low": ratio / spread, f"{name}_high": ratio * spread}


def two_sided_p(tables: Tables) -> np.ndarray:
    """Give the Cochran-Mantel-Haenszel test's p, without a continuity correction."""
    excess, variance = _excess(tables)
    return np.asarray(chdtrc(1, divide(excess**2, variance)))


def lower_p(tables: Tables) -> np.ndarray:
    """Give the one-sided p for too few selections. It is exact wherever that could matter."""
    excess, variance = _excess(tables)
    p = np.asarray(ndtr(divide(excess + 0.5, np.sqrt(variance))))
    edges = np.searchsorted(tables.cell, np.arange(tables.cells + 1))
    columns = (tables.k, tables.n, tables.other_k, tables.other_n)
    for cell in np.flatnonzero((p < 0.15) & (variance < _EXACT_BELOW_VARIANCE)):
        p[cell] = lower_tail(*(column[edges[cell] : edges[cell + 1]] for column in columns))
    return p


def homogeneity(tables: Tables) -> Columns:
    """Test whether strata share one odds ratio: Breslow and Day's test, with Tarone's correction.

    A stratum in which any count is expected to be under 1 is left out, as it would swamp the test.
    """
    tables = tables.where(_fitted(tables).min(axis=0) >= 1 - 1e-9)
    fitted = _fitted(tables)
    strata = tables.total(np.ones(len(tables.cell)))
    variance = divide(1, divide(1, fitted).sum(axis=0))
    # The large-sample variance is short by one part in a stratum's size, which adds up over many.
    size = tables.n + tables.other_n
    variance *= np.where(strata[tables.cell] > _MANY_STRATA, size / (size - 1), 1)
    residual = tables.k - fitted[0]
    statistic = tables.total(divide(residual**2, variance))
    statistic -= divide(tables.total(residual) ** 2, tables.total(variance))
    p = np.where(strata > 1, chdtrc(strata - 1, np.maximum(statistic, 0)), np.nan)
    return {"homogeneity_p": p, "homogeneity_strata": strata}


def _excess(tables: Tables) -> tuple[np.ndarray, np.ndarray]:
    """Give selections beyond those expected at parity, and their variance."""
    k, n, other_k, other_n, size = tables.floats()
    chosen = k + other_k
    variance = n * other_n * chosen * (size - chosen) / (size**2 * (size - 1))
    return tables.total(k - n * chosen / size), tables.total(variance)


def _fitted(tables: Tables) -> np.ndarray:
    """Give the four counts that each table's margins and the common odds ratio imply."""
    k, n, other_k, other_n, _ = tables.floats()
    return fitted_counts(odds_ratio(tables)["odds_ratio"][tables.cell], n, other_n, k + other_k)


def fitted_counts(
    odds: np.ndarray | float, n: np.ndarray, other_n: np.ndarray, chosen: np.ndarray
) -> np.ndarray:
    """Give the four counts of each table that has these margins and this odds ratio.

    Args:
        odds: The odds ratio.
        n: The size of the first side.
        other_n: The size of the other.
        chosen: How many were selected from both.
    """
    linear, constant = odds * (n + chosen) + other_n - chosen, odds * n * chosen
    # This form of the quadratic's root holds at an odds ratio of 1 too.
    root = np.sqrt(np.maximum(linear**2 + 4 * (1 - odds) * constant, 0))
    first = divide(2 * constant, linear + root)
    return np.array([first, n - first, chosen - first, other_n - chosen + first])
