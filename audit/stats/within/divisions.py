"""One comparison, taken apart by job, by a column of units, or by a breakdown column."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Final

import numpy as np

from audit.stats.codes import combine, examples
from audit.stats.counts import Counted
from audit.stats.proportions import divide
from audit.stats.within.ledger import Ledger, Trials
from audit.stats.within.tables import Tables, tables_of

JOBS: Final = "stratum"
# With so many applications in a block, a value loses little by being compared only with itself.
_ENOUGH: Final = 20


@dataclass(frozen=True)
class Division:
    """The rows of some counts, sorted into the units of one column."""

    column: str
    ledger: Ledger
    is_breakdown: bool = False
    _last: dict[str, np.ndarray] = field(default_factory=dict, init=False, compare=False)

    @cached_property
    def unit(self) -> np.ndarray:
        """Each row's unit."""
        return self.ledger.key([self._source])

    @cached_property
    def names(self) -> np.ndarray:
        return self.ledger.values([self._source], self.unit)[self._source]

    def tables(self, trials: Trials, inside: np.ndarray, outside: np.ndarray) -> Tables:
        """Set some rows against others, in tables that each lie within one unit."""
        if self.is_breakdown:
            return _across_blocks(trials, inside, outside, self.unit, *self._parts(trials))
        return tables_of(trials, inside, outside)

    def _parts(self, trials: Trials) -> tuple[np.ndarray, np.ndarray]:
        """Number each unit's part of each block, and give a trial of each. The last are kept."""
        if self._last.get("block") is not trials.block:
            part = combine([trials.block, self.unit[trials.row]])
            self._last.update(block=trials.block, part=part, first=examples(part))
        return self._last["part"], self._last["first"]

    @property
    def _source(self) -> str:
        return "unit" if self.is_breakdown else self.column


def divisions_of(ledger: Ledger, breakdown: Counted | None = None) -> Iterator[Division]:
    """Give the columns that have several values. Jobs that are already units come once."""
    units = [Division(name, ledger) for name in ledger.taxonomy.unit_names]
    jobs = Division(JOBS, ledger)
    is_own = not any(
        len(one.names) == len(jobs.names) == combine([one.unit, jobs.unit]).max() + 1
        for one in units
    )
    values = [
        Division(str(name), Ledger(rows, ledger.taxonomy, breakdown.repeats), is_breakdown=True)
        for breakdown in ([breakdown] if breakdown else [])
        for name, rows in breakdown.counts.groupby("column", sort=False)
    ]
    return (one for one in (*[jobs] * is_own, *units, *values) if len(one.names) > 1)


def _across_blocks(
    trials: Trials,
    inside: np.ndarray,
    outside: np.ndarray,
    unit: np.ndarray,
    part: np.ndarray,
    first: np.ndarray,
) -> Tables:
    """Compare the two sides among those who hold each value, though values share the blocks.

    Both sides hold the value, so a recruiter who is hard on everyone shows no gap. Dividing a
    small block among its recruiters would leave nobody to compare. So a value's small parts of
    blocks make one table, in which each side counts by how everyone in its blocks fared.
    """
    inside, outside = inside[trials.row], outside[trials.row]
    # Only the blocks that hold someone inside can give a table.
    is_held = np.zeros(trials.block.max(initial=0) + 1, bool)
    is_held[trials.block[inside]] = True
    is_kept = is_held[trials.block[first]]
    number, first = is_kept.cumsum() - 1, first[is_kept]
    sides = [
        trials.summed(at, number.take(part.take(at)), len(first))
        for at in map(np.flatnonzero, (inside, outside & is_held[trials.block]))
    ]
    parts = Tables(trials, np.zeros_like(first), first, sides[0], sides[1])
    block = trials.block[first]
    own, others, passes = (
        np.bincount(block, x)[block] for x in (parts.size, parts.other_size, parts.passes)
    )
    size = parts.size + parts.other_size
    is_small = (size < _ENOUGH) & (size < own + others - 1e-6)
    at = np.flatnonzero(is_small & (np.minimum(own, others) > 0))
    value, everyone = combine([unit[parts.row[at]], parts.stage[at]]), (own + others)[at]
    pooled = _standardised(
        [side.take(at, axis=1) for side in sides],
        [others[at] / everyone, own[at] / everyone],
        passes[at] / everyone,
        value,
    )
    trial = np.concatenate([first[~is_small], first[at[examples(value)]]])
    own, others = (
        np.hstack([side.compress(~is_small, axis=1), small])
        for side, small in zip(sides, pooled, strict=True)
    )
    tables = Tables(trials, np.zeros_like(trial), trial, own, others)
    return tables.take(np.minimum(tables.size, tables.other_size) > 0)


def _standardised(
    sides: list[np.ndarray], weights: list[np.ndarray], rate: np.ndarray, value: np.ndarray
) -> Iterator[np.ndarray]:
    """Sum each side to each value, as the equal applications to average jobs that say as much."""
    sizes = [weight * (side[0] + side[1]) for side, weight in zip(sides, weights, strict=True)]
    usual = divide(np.bincount(value, sum(sizes) * rate), np.bincount(value, sum(sizes)))
    for side, weight, size in zip(sides, weights, sizes, strict=True):
        scale = np.nan_to_num(divide(np.bincount(value, size), np.bincount(value, weight * size)))
        weight = weight * scale[value]
        passed = np.bincount(value, weight * side[0])
        # An application to an easy job counts as more than one to an average job.
        exposed = np.nan_to_num(divide(scale * np.bincount(value, size * rate), usual))
        squares = [np.bincount(value, weight**2 * x) for x in side[2:]]
        yield np.array([passed, (exposed - passed).clip(min=0), *squares], float)
