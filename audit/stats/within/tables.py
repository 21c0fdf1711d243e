"""A two-by-two table for each subject and block, and what chance alone would give in it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Final, Self

import numpy as np
from scipy import sparse

from audit.stats.label_gap import Sums
from audit.stats.within.ledger import Ledger, Trials
from audit.stats.within.subjects import Subjects

_NOBODY: Final = 1e-7


@dataclass(frozen=True)
class Tables:
    """The blocks in which a subject has competitors, in order of subject."""

    subject: np.ndarray
    row: np.ndarray
    """One of the block's rows of the counts, which gives its stage, units and period."""

    inside: Sums
    outside: Sums
    squares: np.ndarray
    weight: np.ndarray
    sampled: bool

    def take(self, at: np.ndarray | slice) -> Self:
        inside, outside = (Sums(*(x[at] for x in side)) for side in (self.inside, self.outside))
        rest = self.squares[at], self.weight[at], self.sampled
        return type(self)(self.subject[at], self.row[at], inside, outside, *rest)

    def of(self, subject: int) -> Self:
        return self.take(slice(*np.searchsorted(self.subject, [subject, subject + 1])))

    @cached_property
    def size(self) -> np.ndarray:
        return np.asarray(self.inside.selected + self.inside.rejected)

    @cached_property
    def other_size(self) -> np.ndarray:
        return np.asarray(self.outside.selected + self.outside.rejected)

    @cached_property
    def everyone(self) -> np.ndarray:
        total = self.size + self.other_size
        if self.sampled:
            # Estimates can cancel out.
            total = np.maximum(total, np.sqrt(sum(self.inside[2:]) + sum(self.outside[2:])))
        return np.asarray(total)

    @cached_property
    def passes(self) -> np.ndarray:
        return np.asarray(self.inside.selected + self.outside.selected)

    @cached_property
    def excess(self) -> np.ndarray:
        """Passes beyond those expected."""
        (a, b, *_), (c, d, *_) = self.inside, self.outside
        return np.asarray(self.weight * (a * d - b * c) / self.everyone)

    @cached_property
    def variance(self) -> np.ndarray:
        """The hypergeometric's, if nobody applied twice.

        Otherwise it is a bound, which holds even if all of a person's applications fare alike.
        """
        (a, b, a2, b2), (c, d, c2, d2), total = self.inside, self.outside, self.everyone
        if self.sampled:
            spread = a2 * d**2 + b2 * c**2 + c2 * b**2 + d2 * a**2
            return np.asarray((spread - np.minimum(a2 * d2 + b2 * c2, spread / 2)) / total**2)
        margins = self.size * self.other_size * self.passes * (b + d)
        return np.asarray(
            self.weight**2 * margins / (total * (total**2 - self.squares).clip(_NOBODY))
        )

    @cached_property
    def skew(self) -> np.ndarray:
        """The shortfall's third cumulant over its variance: near 1 where failures are rare."""
        if self.sampled:
            return np.zeros(len(self.row))
        share, rate = self.size / self.everyone, self.passes / self.everyone
        return np.asarray(self.weight * (1 - 2 * share) * (2 * rate - 1))


class Crossing:
    """Some trials, summed to each subject in each block."""

    def __init__(self, ledger: Ledger, trials: Trials, subjects: Subjects) -> None:
        self._trials, self._subjects = trials, subjects
        self._cell, self._blocks = ledger.cell[trials.row], int(trials.block.max(initial=0)) + 1
        held = subjects.holders[self._cell]
        self._trial = np.repeat(np.arange(len(self._cell)), np.diff(held.indptr))
        keys = held.indices.astype(int) * self._blocks + trials.block[self._trial]
        keys, self._entry = np.unique(keys, return_inverse=True)
        self._subject, self._block = np.divmod(keys, self._blocks)
        self._first = np.zeros(len(keys), int)
        self._first[self._entry] = self._trial
        self._amounts = [*trials.sums[: 4 if trials.sampled else 2], trials.squares]
        self._inside = [self._sum(amount[self._trial]) for amount in self._amounts]

    def against(self, pools: np.ndarray, slot: np.ndarray | None = None) -> Tables:
        """Set each subject against the rest of its view's pool, a column of finest cells.

        Where pools differ from place to place, `slot` gives each row of the counts its row of them.
        """
        view, trials = self._subjects.view[self._subject], self._trials
        cell = self._cell if slot is None else slot[trials.row]
        in_pool = pools[cell[self._trial], view[self._entry]]
        where, shape = (trials.block, cell), (self._blocks, len(pools))
        outside = [
            (sparse.coo_array((amount, where), shape) @ pools.astype(float)).reshape(
                self._blocks, -1
            )[self._block, view]
            - self._sum(amount[self._trial] * in_pool)
            for amount in self._amounts
        ]
        # Subtraction leaves crumbs where nobody is left.
        outside = [np.where(np.abs(amount) < _NOBODY, 0, amount) for amount in outside]
        tables = _tables(self._subject, trials, self._first, self._inside, outside)
        return tables.take(np.flatnonzero(sum(tables.outside[2:]) > 0))

    def _sum(self, amount: np.ndarray) -> np.ndarray:
        return np.bincount(self._entry, amount, len(self._subject))


def tables_of(trials: Trials, inside: np.ndarray, outside: np.ndarray) -> Tables:
    """Set some rows of the counts against others."""
    amounts = [*trials.sums[: 4 if trials.sampled else 2], trials.squares]
    first = np.unique(trials.block, return_index=True)[1]
    own, other = (
        [np.bincount(trials.block, amount * side[trials.row]) for amount in amounts]
        for side in (inside, outside)
    )
    tables = _tables(np.zeros_like(first), trials, first, own, other)
    return tables.take(np.minimum(sum(tables.inside[2:]), sum(tables.outside[2:])) > 0)


def _tables(
    subject: np.ndarray,
    trials: Trials,
    first: np.ndarray,
    inside: list[np.ndarray],
    outside: list[np.ndarray],
) -> Tables:
    """Each side is its sums and then its squares. Whole people are their own sums of squares."""
    own, other = (Sums(*side[:2], *side[-3:-1]) for side in (inside, outside))
    squares, weight = inside[-1] + outside[-1], trials.weight[first]
    return Tables(subject, trials.row[first], own, other, squares, weight, trials.sampled)
