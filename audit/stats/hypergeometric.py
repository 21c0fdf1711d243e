"""Exact tests of 2x2 tables, for many tables at once.

SciPy's `fisher_exact` takes one table a call, and an audit of many requisitions has hundreds of
thousands. In each table `selected` of `decided` people are set against the other side's.
"""

from collections.abc import Iterator
from typing import Final

import numpy as np
from scipy.special import gammaln

from audit.stats.codes import combine, examples, renumber

# By Hoeffding's bound, a count this many square roots of the least margin from its mean has a
# chance too small for a float.
_REACH: Final = 19
_TIE: Final = 1e-7


def fisher_p(
    selected: np.ndarray, decided: np.ndarray, other_selected: np.ndarray, other_decided: np.ndarray
) -> np.ndarray:
    """Give Fisher's two-sided p, or NaN where a side has nobody."""
    tables = np.column_stack([selected, decided, other_selected, other_decided])
    repeats = combine(map(renumber, tables.T))
    k, n, other_k, other_n = tables[examples(repeats)].T
    table, count = _possible_counts(n, other_n, k + other_k)
    log_chance = _log_chance(count, n[table], other_n[table], (k + other_k)[table])
    as_rare = log_chance <= _log_chance(k, n, other_n, k + other_k)[table] + _TIE
    chance = np.exp(log_chance)
    p = np.bincount(table, chance * as_rare) / np.bincount(table, chance)
    return np.asarray(np.where((n > 0) & (other_n > 0), p, np.nan)[repeats])


def lower_tail(
    selected: np.ndarray, decided: np.ndarray, other_selected: np.ndarray, other_decided: np.ndarray
) -> float:
    """Give the chance of so few selections over all the tables, with every margin held fixed."""
    least, chances = 0, np.ones(1)
    for start, table in distributions(decided, other_decided, selected + other_selected):
        least, chances = least + start, np.convolve(chances, table)
    return min(1.0, float(chances[: max(0, selected.sum() - least + 1)].sum()))


def upper_tails(
    selected: np.ndarray, decided: np.ndarray, other_selected: np.ndarray, other_decided: np.ndarray
) -> np.ndarray:
    """Give each table's own chance of so many selections: Fisher's one-sided p."""
    total = selected + other_selected
    table, count = _possible_counts(decided, other_decided, total)
    chance = np.exp(_log_chance(count, decided[table], other_decided[table], total[table]))
    return np.bincount(table, chance * (count >= selected[table])).clip(max=1)


def distributions(
    n: np.ndarray, other_n: np.ndarray, total: np.ndarray
) -> Iterator[tuple[int, np.ndarray]]:
    """Give each table's least possible count, and the chance of each count from there up."""
    table, count, log_chance = log_chances(n, other_n, total)
    chance = np.exp(log_chance)
    table, count, chance = table[chance > 0], count[chance > 0], chance[chance > 0]
    starts = np.flatnonzero(np.diff(table, prepend=-1))
    yield from zip(count[starts].tolist(), np.split(chance, starts[1:]), strict=True)


def log_chances(
    n: np.ndarray, other_n: np.ndarray, total: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """List each count that a table could hold: the table's position, the count, its log chance."""
    table, count = _possible_counts(n, other_n, total)
    return table, count, _log_chance(count, n[table], other_n[table], total[table])


def _possible_counts(
    n: np.ndarray, other_n: np.ndarray, total: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """List each count that a table's margins allow, beside the table's position."""
    mean = n * (total / np.maximum(n + other_n, 1))
    reach = _REACH * np.sqrt(np.minimum(n, total))
    least = np.maximum(np.maximum(total - other_n, 0), np.floor(mean - reach)).astype(int)
    most = np.minimum(np.minimum(n, total), np.ceil(mean + reach)).astype(int)
    lengths = most - least + 1
    table = np.repeat(np.arange(len(n)), lengths)
    return table, np.arange(lengths.sum()) + (least + lengths - lengths.cumsum())[table]


def _log_chance(k: np.ndarray, n: np.ndarray, other_n: np.ndarray, total: np.ndarray) -> np.ndarray:
    ways: np.ndarray = _log_ways(n, k) + _log_ways(other_n, total - k)
    ways -= _log_ways(n + other_n, total)
    return ways


def _log_ways(n: np.ndarray, k: np.ndarray) -> np.ndarray:
    # Where the same few numbers recur, each one's factorial is worked out once.
    if n.dtype.kind == "i" and (most := n.max(initial=0)) < len(n):
        known = gammaln(np.arange(most + 1) + 1)
        return np.asarray(known[n] - known[k] - known[n - k])
    return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))
