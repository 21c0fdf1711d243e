"""A two-by-two table for each subject and block, and what chance alone would give in it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final, Self

import numpy as np
from scipy import sparse

from audit.stats import persons
from audit.stats.codes import examples
from audit.stats.label_gap import Sums
from audit.stats.proportions import divide
from audit.stats.within.ledger import Trials

_NOBODY: Final = 1e-7


@dataclass(frozen=True)
class Tables:
    """The blocks in which a subject has competitors, in order of subject."""

    trials: Trials
    subject: np.ndarray
    trial: np.ndarray
    """One of the block's trials, which gives its stage, units and period."""

    own: np.ndarray
    others: np.ndarray
    """Each side's sums, with a row for each of `amounts_of` the trials."""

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
        self._block_of_row, self._cell, self._view_of = block, cell, view
        self._blocks, order = int(block.max(initial=0)) + 1, np.argsort(block, kind="stable")
        # Turned on its side, this lists each subject's rows in order of block.
        held = holders[cell[order]].tocsc()
        rows, blocks = order.astype(held.indices.dtype)[held.indices], block[order][held.indices]
        is_first = np.ones(len(rows) + 1, bool)
        is_first[1:-1] = blocks[1:] != blocks[:-1]
        is_first[held.indptr] = True
        starts = np.flatnonzero(is_first).astype(held.indptr.dtype)
        self._rows = sparse.csr_array(
            (np.ones(len(rows)), rows, starts), (len(starts) - 1, len(cell))
        )
        """A row an entry, with a 1 for each row that it holds."""

        self.subject = np.repeat(np.arange(len(view)), np.diff(starts.searchsorted(held.indptr)))
        self.row = rows[starts[1:] - 1].astype(int)
        """An entry is a subject in a block. These are its subject, and one of its rows."""

        self.block = block[self.row]

    def inside(self, amounts: np.ndarray) -> np.ndarray:
        """Sum each row of `amounts` to the entries."""
        sums = np.empty((len(amounts), len(self.subject)))
        for total, amount in zip(sums, amounts, strict=True):
            total[:] = self._rows @ amount
        return sums

    def outside(self, amounts: np.ndarray, pools: np.ndarray) -> np.ndarray:
        """Sum each row of `amounts` over the rest of each entry's pool, in its block.

        Args:
            amounts: A column for each row that was crossed.
            pools: Flags with a row a finest cell, and a column a view.
        """
        met, sums = self.rivals(amounts, pools[self._cell])
        rest = np.zeros((len(amounts), len(self.subject)))
        rest[:, met] = sums
        return rest

    def rivals(self, amounts: np.ndarray, in_pool: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Give the entries whose block holds any row of their pool but their own, and its sums.

        Args:
            amounts: A column for each row that was crossed.
            in_pool: Flags with a row for each of those, and a column a view.
        """
        views, (row, view) = in_pool.shape[1], np.nonzero(in_pool)
        place = self._block_of_row[row] * views + view
        whole = sparse.csr_array(
            (np.ones(len(row)), (place, row)), (self._blocks * views, len(in_pool))
        )
        own_view, rows = self._view_of[self.subject], self._rows
        place = self.block * views + own_view
        is_own = in_pool[rows.indices, np.repeat(own_view, np.diff(rows.indptr))]
        own = sparse.csr_array((is_own, rows.indices, rows.indptr), rows.shape, float, copy=True)
        own.eliminate_zeros()
        met = np.flatnonzero(np.diff(whole.indptr)[place] > np.diff(own.indptr))
        place, sums = place[met], np.empty((len(amounts), len(met)))
        for rest, amount in zip(sums, amounts, strict=True):
            np.subtract((whole @ amount)[place], (own @ amount)[met], out=rest)
            # Subtraction leaves crumbs where nobody is left.
            rest[np.abs(rest) < _NOBODY] = 0
        return met, sums


class CrossedTrials:
    """Some trials, ready to give every subject's tables against any pools of competitors."""

    def __init__(self, trials: Trials, cell: np.ndarray, crossing: Crossing) -> None:
        self._trials, self._crossing, self._amounts = trials, crossing, amounts_of(trials)
        self._cell, self._own = cell, crossing.inside(self._amounts)

    def against(self, pools: np.ndarray, slot: np.ndarray | None = None) -> Tables:
        """Give the tables in which there are competitors.

        Args:
            pools: Flags with a row a finest cell, and a column a view.
            slot: The row of `pools` for each row of the counts, where they differ among places.
        """
        trials, crossing = self._trials, self._crossing
        in_pool = pools[self._cell if slot is None else slot[trials.row]]
        met, others = crossing.rivals(self._amounts, in_pool)
        own = self._own.take(met, axis=1)
        tables = Tables(trials, crossing.subject[met], crossing.row[met], own, others)
        is_met = sum(tables.outside[2:]) > 0
        return tables if is_met.all() else tables.take(is_met)


def tables_of(trials: Trials, inside: np.ndarray, outside: np.ndarray) -> Tables:
    """Set some rows of the counts against others, in each block that holds both.

    Args:
        trials: The rate's passes and failures.
        inside: Flags for the rows of the counts that are judged.
        outside: Flags for the rows that they are set against.
    """
    inside, outside = inside[trials.row], outside[trials.row]
    is_held = np.zeros(trials.block.max(initial=0) + 1, bool)
    is_held[trials.block[inside]] = True
    kept = np.flatnonzero(is_held[trials.block])
    block = (is_held.cumsum() - 1)[trials.block[kept]]
    first, amounts = kept[examples(block)], amounts_of(trials, kept)
    own, others = (
        np.array([np.bincount(block, x * side[kept], len(first)) for x in amounts], float)
        for side in (inside, outside)
    )
    tables = Tables(trials, np.zeros_like(first), first, own, others)
    return tables.take(np.minimum(sum(tables.inside[2:]), sum(tables.outside[2:])) > 0)


def amounts_of(trials: Trials, at: np.ndarray | slice = slice(None)) -> np.ndarray:
    """Give the passes and failures, their squares if they were sampled, and any pairs."""
    pairs = () if trials.pairs is None else trials.pairs
    return np.array([x[at] for x in (*trials.sums[: 4 if trials.sampled else 2], *pairs)])


def _sums(side: np.ndarray, sampled: bool) -> Sums:
    """Whole applications are their own sums of squares."""
    return Sums(*side[:2], *(side[2:4] if sampled else side[:2]))
