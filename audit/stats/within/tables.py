"""A two-by-two table for each subject and block, and what chance alone would give in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final, Self

import numpy as np
from scipy import sparse

from audit.stats import persons
from audit.stats.label_gap import Sums
from audit.stats.proportions import divide
from audit.stats.within.ledger import Trials

_NOBODY: Final = 1e-7

type _Amounts = np.ndarray | list[np.ndarray]


@dataclass(frozen=True)
class Tables:
    """The blocks in which a subject has competitors, in order of subject."""

    trials: Trials
    subject: np.ndarray
    trial: np.ndarray
    """One of the block's trials, which gives its stage, units and period."""

    own: np.ndarray
    others: np.ndarray
    """Each side's sums, with a row for each of the trials' `amounts`."""

    is_emphasised: bool = False
    """Whether first attempts count for more, as they do in a test and never in a figure."""

    def take(self, at: np.ndarray | slice) -> Self:
        if isinstance(at, slice):
            own, others = self.own[:, at], self.others[:, at]
        else:
            # Indexing would lay each table's sums side by side, and slow every later step.
            at = np.flatnonzero(at) if at.dtype == bool else at
            own, others = self.own.take(at, axis=1), self.others.take(at, axis=1)
        return replace(self, subject=self.subject[at], trial=self.trial[at], own=own, others=others)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Put tables of the same trials end to end."""
        subject, trial, own, others = (
            np.concatenate([getattr(part, name) for part in parts], axis=-1)
            for name in ("subject", "trial", "own", "others")
        )
        return replace(parts[0], subject=subject, trial=trial, own=own, others=others)

    def of(self, subject: int) -> Self:
        return self.take(slice(*np.searchsorted(self.subject, [subject, subject + 1])))

    def emphasised(self) -> Self:
        return replace(self, is_emphasised=True)

    @property
    def sampled(self) -> bool:
        return self.trials.sampled

    @cached_property
    def row(self) -> np.ndarray:
        return np.asarray(self.trials.row[self.trial])

    @cached_property
    def stage(self) -> np.ndarray:
        return np.asarray(self.trials.stage[self.trial])

    @cached_property
    def weight(self) -> np.ndarray:
        weight = self.trials.weight[self.trial]
        return np.asarray(
            weight * self.trials.emphasis[self.trial] if self.is_emphasised else weight
        )

    @property
    def inside(self) -> Sums:
        return _sums(self.own, self.sampled)

    @property
    def outside(self) -> Sums:
        return _sums(self.others, self.sampled)

    @cached_property
    def size(self) -> np.ndarray:
        return np.asarray(self.own[0] + self.own[1])

    @cached_property
    def other_size(self) -> np.ndarray:
        return np.asarray(self.others[0] + self.others[1])

    @cached_property
    def everyone(self) -> np.ndarray:
        total = self.size + self.other_size
        if self.sampled:
            # Estimates can cancel out.
            total = np.maximum(total, np.sqrt(sum(self.inside[2:]) + sum(self.outside[2:])))
        return np.asarray(total)

    @cached_property
    def passes(self) -> np.ndarray:
        return np.asarray(self.own[0] + self.others[0])

    @cached_property
    def excess(self) -> np.ndarray:
        """Passes beyond those expected."""
        (a, b, *_), (c, d, *_) = self.inside, self.outside
        return np.asarray(self.weight * (a * d - b * c) / self.everyone)

    @cached_property
    def variance(self) -> np.ndarray:
        """The variance of the excess, if applications are independent: the hypergeometric's."""
        (a, b, a2, b2), (c, d, c2, d2), total = self.inside, self.outside, self.everyone
        if self.sampled:
            spread = a2 * d**2 + b2 * c**2 + c2 * b**2 + d2 * a**2
            spread = spread - np.minimum(a2 * d2 + b2 * c2, spread / 2)
        else:
            spread = self.size * self.other_size * self.passes * (b + d) / (total - 1).clip(_NOBODY)
        return np.asarray(spread * (self.weight / total) ** 2)

    @cached_property
    def skew(self) -> np.ndarray:
        """The shortfall's third cumulant over its variance: near 1 where failures are rare."""
        if self.sampled:
            return np.zeros(len(self.trial))
        share, rate = self.size / self.everyone, self.passes / self.everyone
        return np.asarray(self.weight * (1 - 2 * share) * (2 * rate - 1))

    def covariances(self, seen: bool) -> np.ndarray:
        """Give what repeat applications add to the variance, with a row a side.

        With `seen` it is how alike they fared in these tables. Otherwise it is what is usual for
        so many of them at the stage.
        """
        if self.trials.likeness is None:
            return np.zeros((2, len(self.trial)))
        total = self.everyone
        rate = (self.passes / total).clip(0, 1)
        scale = self.weight**2 / (total * (total - 1).clip(min=1))
        if not seen:
            scale = scale * self.trials.likeness[self.stage]
        of_pairs = persons.covariance if seen else persons.greatest_covariance
        sides = (self.own, self.other_size), (self.others, self.size)
        return np.array([of_pairs(sums[-3:], rate) * pull**2 * scale for sums, pull in sides])

    def variances(self, key: np.ndarray, shape: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
        """Sum the variance without repeat applications and with them.

        Args:
            key: Each table's position in the result, were that flat.
            shape: A row a stage, and a column a comparison.
        """

        def summed(amount: np.ndarray) -> np.ndarray:
            return np.bincount(key, amount, shape[0] * shape[1]).astype(float).reshape(shape)

        plain = summed(self.variance)
        if self.trials.likeness is None:
            return plain, plain
        # A few people say little of how alike they fare, so the usual is the least assumed.
        seen, usual = (np.array([*map(summed, self.covariances(kind))]) for kind in (True, False))
        added = np.maximum(seen, usual).clip(min=0).sum(axis=0)
        # Across stages, the worst is assumed.
        across = np.nan_to_num(divide(np.sqrt(added).sum(axis=0) ** 2, added.sum(axis=0)))
        return plain, plain + added * across

    @cached_property
    def total_variance(self) -> float:
        """The variance of the whole excess, allowing for repeat applications."""
        return float(self.variances(self.stage, (self.stage.max(initial=0) + 1, 1))[1].sum())


class Crossing:
    """Any amounts, summed to each subject in each block, and to its competitors there.

    Args:
        block: The block of each row, numbered from 0.
        cell: The finest cell of each row.
        holders: A row a finest cell, and a column a subject.
        view: Each subject's column in the pools of competitors.
    """

    def __init__(
        self, block: np.ndarray, cell: np.ndarray, holders: sparse.csr_array, view: np.ndarray
    ) -> None:
        self._cell, self._order = cell, np.argsort(block, kind="stable")
        self._block_starts = np.append(0, np.bincount(block, minlength=1).cumsum())
        # Turned on its side, this lists each subject's rows in order of block.
        held = holders[cell[self._order]].tocsc()
        rows = self._order.astype(held.indices.dtype).take(held.indices)
        blocks = block.astype(rows.dtype).take(rows)
        is_first = np.ones(len(rows) + 1, bool)
        is_first[1:-1] = blocks[1:] != blocks[:-1]
        is_first[held.indptr] = True
        starts = np.flatnonzero(is_first).astype(held.indptr.dtype)
        self._rows = sparse.csr_array((held.data, rows, starts), (len(starts) - 1, len(cell)))
        """A row an entry, which flags the rows that it holds."""

        self.subject = np.repeat(np.arange(len(view)), np.diff(starts.searchsorted(held.indptr)))
        self.row = rows.take(starts[1:] - 1).astype(int)
        """An entry is a subject in a block. These are its subject, and one of its rows."""

        self.block, self._views = block.take(self.row), np.unique(view[np.diff(held.indptr) > 0])
        self._view = self._views.searchsorted(view).astype(rows.dtype).take(self.subject)

    def inside(self, amounts: _Amounts) -> np.ndarray:
        """Sum each row of `amounts` to the entries."""
        rows, sums = self._rows.astype(float, copy=False), np.empty((len(amounts), len(self.row)))
        for total, amount in zip(sums, amounts, strict=True):
            total[:] = rows @ amount
        return sums

    def sides(self, amounts: _Amounts, pools: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Sum each row of `amounts` inside each entry, and over the rest of its pool in its block.

        Args:
            amounts: A column for each row that was crossed.
            pools: Flags with a row a finest cell, and a column a view.
        """
        inside = self.inside(amounts)
        met, _, sums = self.contested(amounts, inside, pools)
        outside = np.zeros_like(inside)
        outside[:, met] = sums
        return inside, outside

    def contested(
        self,
        amounts: _Amounts,
        inside: np.ndarray,
        pools: np.ndarray,
        slot: np.ndarray | None = None,
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Give only the entries that have competitors, with their sums inside and outside.

        Args:
            amounts: A column for each row that was crossed.
            inside: Their sums inside every entry.
            pools: Flags with a row a finest cell, and a column a view.
            slot: Each row's row of `pools`, where pools differ from place to place.
        """
        slot, rows, views = self._cell if slot is None else slot, self._rows, len(self._views)
        pools = pools.take(self._views, axis=1)
        flags, shape = pools.astype(float, order="C"), (len(self._block_starts) - 1, len(pools))
        layout = np.ones(len(slot)), slot.take(self._order), self._block_starts
        by_block = sparse.csr_array(layout, shape)

        def in_blocks(amount: np.ndarray) -> np.ndarray:
            by_block.data = amount.take(self._order).astype(float, copy=False)
            return np.asarray(by_block @ flags)

        size, place = np.diff(rows.indptr), self.block * views + self._view
        link = (slot * views).astype(size.dtype).take(rows.indices) + np.repeat(self._view, size)
        is_pooled = pools.take(link)
        pooled = np.diff(np.append(False, is_pooled).cumsum(dtype=size.dtype).take(rows.indptr))
        met = np.flatnonzero(in_blocks(np.ones(len(slot))).take(place) > pooled)
        own, place, pooled = inside.take(met, axis=1), place.take(met), pooled.take(met)
        # Where labels overlap, only some of an entry's rows may be in the pool.
        is_whole = pooled == size.take(met)
        partial = np.flatnonzero(~is_whole & (pooled > 0))
        parts = sparse.csr_array((is_pooled, rows.indices, rows.indptr), rows.shape)[met[partial]]
        others = np.empty_like(own)
        for rest, amount, own_amount in zip(others, amounts, own, strict=True):
            np.subtract(in_blocks(amount).take(place), own_amount * is_whole, out=rest)
            rest[partial] -= parts @ amount
            # Subtraction leaves crumbs where nobody is left.
            rest[np.abs(rest) < _NOBODY] = 0
        return met, own, others


class CrossedTrials:
    """Some trials, ready to give every subject's tables against any pools of competitors."""

    def __init__(self, trials: Trials, crossing: Crossing) -> None:
        self._trials, self._crossing, self._own = trials, crossing, crossing.inside(trials.amounts)

    def against(self, pools: np.ndarray, slot: np.ndarray | None = None) -> Tables:
        """`pools` are as in `Crossing.sides`, and `slot` is given for every row of the counts."""
        trials, crossing = self._trials, self._crossing
        slot = None if slot is None else slot[trials.row]
        met, own, others = crossing.contested(trials.amounts, self._own, pools, slot)
        tables = Tables(trials, crossing.subject.take(met), crossing.row.take(met), own, others)
        is_met = np.add(*tables.outside[2:]) > 0
        return tables if is_met.all() else tables.take(is_met)


def tables_of(trials: Trials, inside: np.ndarray, outside: np.ndarray) -> Tables:
    """Set some rows of the counts against others, in each block that holds both.

    Args:
        trials: The rate's passes and failures.
        inside: Flags for the rows of the counts that are judged.
        outside: Flags for the rows that they are set against.
    """
    inside = np.flatnonzero(inside[trials.row])
    first = np.full(trials.block.max(initial=0) + 1, -1)
    first[trials.block[inside]] = inside
    is_held = first >= 0
    outside = np.flatnonzero(outside[trials.row] & is_held[trials.block])
    number, first = is_held.cumsum() - 1, first[is_held]

    own, others = (
        trials.summed(at, number.take(trials.block.take(at)), len(first))
        for at in (inside, outside)
    )
    tables = Tables(trials, np.zeros_like(first), first, own, others)
    return tables.take(np.minimum(sum(tables.inside[2:]), sum(tables.outside[2:])) > 0)


def _sums(side: np.ndarray, sampled: bool) -> Sums:
    """Whole applications are their own sums of squares."""
    return Sums(*side[:2], *(side[2:4] if sampled else side[:2]))
