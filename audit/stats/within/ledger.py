"""The counts as arrays: who competed with whom, and how many applications passed and failed."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final, Self

import numpy as np
import pandas as pd

from audit.cells import OVERALL, Taxonomy
from audit.stats import jobs, persons
from audit.stats.codes import combine, examples, ordered_codes, renumber
from audit.stats.counts import MEASURES
from audit.stats.label_gap import Sums
from audit.stats.proportions import METRICS, divide

CORRECTED: Final = "corrected"
"""The false-negative metric, on labels corrected for the reviewers' errors."""

RETENTION: Final = "retention"
"""Staying in the audit, as against withdrawing or being left out."""

_MEASURES: Final = pd.Index(MEASURES)


@dataclass(frozen=True)
class Trials:
    """One rate's passes and failures, for the rows of the counts that have any."""

    row: np.ndarray
    stage: np.ndarray
    block: np.ndarray
    """Applications are compared only with those in the same block."""

    sums: Sums
    weight: np.ndarray
    """How much the row's stage counts in a test of the whole funnel."""

    emphasis: np.ndarray
    """How much the row's attempt counts in a test. It is known before the outcome, so it adds no
    bias, and it keeps those who apply most from drowning the rest."""

    sampled: bool
    """Whether the sums are estimates, which rules out an exact test."""

    pairs: np.ndarray | None = None
    """Three rows, as `persons.covariance` takes them. None if nobody applied twice."""

    likeness: np.ndarray | None = None
    """For each stage, the correlation between the results of one person's applications."""

    @property
    def size(self) -> np.ndarray:
        return np.asarray(self.sums.selected + self.sums.rejected)

    @property
    def amounts(self) -> list[np.ndarray]:
        """The passes and failures, their squares if they were sampled, and any pairs."""
        return [*self.sums[: 4 if self.sampled else 2], *(() if self.pairs is None else self.pairs)]

    def summed(self, at: np.ndarray, key: np.ndarray, size: int) -> np.ndarray:
        """Sum each of the amounts, at some positions, to a column for each number of a key."""
        return np.array([np.bincount(key, x.take(at), size) for x in self.amounts], float)

    def split(self, flags: np.ndarray) -> Self:
        """Keep the flagged rows of the counts from being compared with the others."""
        return replace(self, block=renumber(self.block * 2 + flags[self.row]))


class Ledger:
    """The table of counts, ready to be compared.

    Args:
        counts: The table of counts.
        taxonomy: Its groups, units and periods.
        repeats: The table of repeat applications. Without it, a part of the audit is also charged
            for what its people did elsewhere, and counts them in part.
    """

    def __init__(
        self, counts: pd.DataFrame, taxonomy: Taxonomy, repeats: pd.DataFrame | None = None
    ) -> None:
        self.counts, self.taxonomy = counts, taxonomy
        self.stage, stages = pd.factorize(counts["stage"])
        self.stages: list[str] = list(stages)
        self._repeats = None if repeats is None or repeats.empty else _Repeats(counts, repeats)
        self.in_scope = np.ones(len(counts), bool)
        self.is_plain = np.zeros(len(counts), bool)
        """After `within`, flags for the places in which nobody applied twice, though some did."""

        self._scoped: dict[str, np.ndarray] = {}
        self._columns: dict[str, np.ndarray] = {}
        self._codes: dict[str, np.ndarray] = {}
        self._likeness: dict[str, np.ndarray] = {}
        self._whole, self._by_age = self, True
        self._last_by: tuple[tuple[str, ...], Ledger] | None = None

    def column(self, name: str) -> np.ndarray:
        if name not in self._columns:
            self._columns[name] = self.counts[name].to_numpy(dtype=float)
        return self._scoped.get(name, self._columns[name])

    def key(self, names: Sequence[str]) -> np.ndarray:
        """Number the rows by their values in some columns."""
        for name in set(names) - set(self._codes):
            self._codes[name] = ordered_codes(self.counts[name])
        return combine([np.zeros_like(self.stage), *(self._codes[name] for name in names)])

    def sums(self, key: np.ndarray, size: int, rows: np.ndarray | None = None) -> pd.DataFrame:
        """Sum each of `MEASURES` to a row for each number of a key. `rows` flags those to sum."""
        at = slice(None) if rows is None else np.flatnonzero(rows)
        key, sums = key[at], np.zeros((len(MEASURES), size))
        for total, name in zip(sums, MEASURES, strict=True):
            if name in self._whole._used:
                total[:] = np.bincount(key, self.column(name)[at], size)
        return pd.DataFrame(sums.T, columns=_MEASURES, copy=False)

    @cached_property
    def _used(self) -> set[str]:
        """Most measures are nil in an audit without labels."""
        return {name for name in MEASURES if self.column(name).any()}

    def values(self, names: Sequence[str], key: np.ndarray) -> dict[str, np.ndarray]:
        """Give the columns' values for each number of their key."""
        first = examples(key)
        return {name: self.counts[name].array[first].to_numpy() for name in names}

    @cached_property
    def cell(self) -> np.ndarray:
        """Each row's finest cell."""
        return self.key(self.taxonomy.groups)

    @cached_property
    def job(self) -> np.ndarray:
        return self.key(jobs.job_columns(self.taxonomy.unit_names))

    @cached_property
    def attempt(self) -> np.ndarray:
        return self.column("attempt").astype(int)

    @cached_property
    def staying(self) -> np.ndarray:
        """Each row's applications that reached its stage and were not withdrawn."""
        return np.asarray(sum(self.column(name) for name in METRICS["advancement"]))

    @cached_property
    def leaving(self) -> np.ndarray:
        return np.asarray(self.column("withdrew") + self.column("left_out"))

    @cached_property
    def has_repeats(self) -> bool:
        return bool(self._applied_twice().any())

    @cached_property
    def labels_err(self) -> bool:
        """Whether correcting for the reviewers' errors changes anything."""
        return not np.allclose(self._sums("false_negative"), self._sums(CORRECTED))

    @cached_property
    def by_cell(self) -> dict[str, np.ndarray]:
        """Each stage's sums, with a row a finest cell and a column for each of `MEASURES`."""
        cells = int(self.cell.max(initial=-1)) + 1
        sums = self.sums(self.stage * cells + self.cell, len(self.stages) * cells).to_numpy()
        return dict(zip(self.stages, sums.reshape(-1, cells, len(MEASURES)), strict=True))

    @cached_property
    def inside_strata(self) -> list[str]:
        """The columns of units, such as a source, that divide the applicants to one stratum."""
        if self is not self._whole:
            return self._whole.inside_strata
        named = (self.counts["stratum"] != "").to_numpy()

        def kinds(*names: str) -> int:
            return len(pd.unique(self.key(["stratum", "period", *names])[named]))

        return [name for name in self.taxonomy.unit_names if kinds(name) > kinds()]

    def within(self, place: np.ndarray) -> Self:
        """Give the same counts, as if each place were an audit of its own.

        What its people did elsewhere then neither weakens its evidence nor divides its applicants.

        Args:
            place: A number for each row of the counts, which is -1 for one that is left out.
        """
        scoped = self._copy()
        scoped.in_scope = place >= 0
        if self.has_repeats:
            if self._repeats:
                changes = self._repeats.changes(place)
                scoped._scoped = {n: (self.column(n) + x).round(6) for n, x in changes.items()}
            twice = np.bincount(place + 1, scoped._applied_twice()) > 0
            scoped.is_plain = ~twice[place + 1]
            scoped.attempt = np.where(scoped.is_plain, 1, self.attempt)
        return scoped

    def by(self, names: Sequence[str]) -> "Ledger":
        """Give the counts `within` each value of some columns. The last answer is kept."""
        if not names:
            return self
        if not self._last_by or self._last_by[0] != tuple(names):
            self._last_by = tuple(names), self.within(self.key(names))
        return self._last_by[1]

    def only(self, rows: np.ndarray) -> Self:
        """Give the flagged rows of the counts as an audit of their own."""
        return self if rows.all() else self.within(rows.astype(int) - 1)

    def with_jobs_of(self, names: Sequence[str]) -> Self:
        """Give the same counts, with jobs told apart by only some of their columns."""
        merged = self._copy()
        merged.job = self.key(names)
        return merged

    def without_jobs(self) -> Self:
        """Give the same counts, with everyone at a stage competing with everyone else."""
        merged = self.with_jobs_of([])
        merged.attempt, merged._by_age = np.ones_like(self.stage), False
        return merged

    def at(self, stage: str) -> np.ndarray:
        if stage == OVERALL:
            return np.ones(len(self.stage), bool)
        return np.asarray(self.stage == self.stages.index(stage))

    def measures(self) -> list[tuple[str, str]]:
        """List each stage and metric that the counts can speak to."""
        needs = {
            "selection": self.column("selected") + self.column("rejected"),
            "advancement": self.column("pending"),
            "false_negative": self.column("qualified_selected_w2")
            + self.column("qualified_rejected_w2"),
        }
        found = [(s, m) for s in self.stages for m in needs if needs[m][self.at(s)].any()]
        return found + [(OVERALL, "selection")] * (len(self.stages) > 1)

    def blocks(self, rows: np.ndarray, by_age: bool = True) -> np.ndarray:
        """Number the blocks of some rows of the counts, which hold all of their jobs' rows."""
        job, age = combine([self.stage[rows], self.job[rows]]), self.column("recency")[rows]
        is_open = (self.column("pending")[rows] > 0) & by_age
        return jobs.blocks(job, self.attempt[rows], age.astype(int), is_open)

    def trials(self, stage: str, metric: str) -> Trials:
        """Give one rate's passes and failures at a stage, or at each for the whole funnel."""
        if metric == RETENTION:
            # Whoever was left out for having no date is in no period.
            jobs_alone = self.with_jobs_of(["stratum", *self.taxonomy.unit_names])
            jobs_alone.attempt, jobs_alone._by_age = np.ones_like(self.stage), False
            return jobs_alone._trials(stage, metric)
        trials = self._trials(stage, metric)
        pairs = self._pairs(metric, trials.row) if self.has_repeats else None
        if pairs is None or not pairs.any():
            return trials
        return replace(trials, pairs=pairs, likeness=self._whole._likeness_in(metric))

    def _trials(self, stage: str, metric: str) -> Trials:
        row = np.flatnonzero(self.at(stage) & self.in_scope)
        block, sums = (
            self.blocks(row, self._by_age or metric == "advancement"),
            self._sums(metric, row),
        )
        if stage == OVERALL and metric == "selection":
            # Whoever went round a stage got through it.
            sums = Sums(*(sums.selected + self.column("skipped")[row], sums.rejected) * 2)
        held = sums[2] + sums[3] > 0
        row, sums = row[held], Sums(*(column[held] for column in sums))
        # A stage's excess over its passes is its share of the logarithm of the funnel's ratio.
        passes = np.bincount(self.stage[row], sums.selected)[self.stage[row]].clip(min=1.0)
        weight = passes.min(initial=np.inf) / passes
        # One person's applications share a label, and any error in it, so later ones add less.
        emphasis = self.attempt[row] ** (-1.0 if metric in ("false_negative", CORRECTED) else -0.5)
        sampled = not all(np.allclose(sums[side], sums[side + 2]) for side in (0, 1))
        return Trials(row, self.stage[row], renumber(block[held]), sums, weight, emphasis, sampled)

    def _sums(self, metric: str, row: np.ndarray | slice = slice(None)) -> Sums:
        if metric == RETENTION:
            return Sums(*(self.staying[row], self.leaving[row]) * 2)
        if metric in ("selection", "advancement"):
            good, *bad = (self.column(name)[row] for name in METRICS[metric])
            return Sums(*(good, sum(bad[1:], bad[0])) * 2)
        kind = CORRECTED if metric == CORRECTED else "qualified"
        names = (f"{kind}_{o}_w{power}" for power in ("", "2") for o in ("selected", "rejected"))
        return Sums(*(self.column(name)[row] for name in names))

    def _pairs(self, metric: str, row: np.ndarray) -> np.ndarray:
        of_labels = metric not in ("selection", "advancement")
        names = persons.QUALIFIED_PAIRS if of_labels else persons.DECIDED_PAIRS
        pairs = np.array([self.column(name)[row] for name in names])
        if metric == "advancement":
            pairs[1:] += [self.column(name)[row] for name in persons.OPEN_PAIRS]
        return pairs

    def _likeness_in(self, metric: str) -> np.ndarray:
        if metric not in self._likeness:
            trials = self._trials(OVERALL, metric)
            passes, size = (
                np.bincount(trials.block, x) for x in (trials.sums.selected, trials.size)
            )
            rate = np.nan_to_num(divide(passes, size)).clip(0, 1)[trials.block]
            seen, most = (
                np.bincount(
                    trials.stage, each(self._pairs(metric, trials.row), rate), len(self.stages)
                )
                for each in (persons.covariance, persons.greatest_covariance)
            )
            self._likeness[metric] = np.nan_to_num(divide(seen, most)).clip(0, 1)
        return self._likeness[metric]

    def _applied_twice(self) -> np.ndarray:
        names = (*persons.DECIDED_PAIRS, *persons.OPEN_PAIRS)
        return np.asarray(sum(map(self.column, names)) > 0)

    def _copy(self) -> Self:
        # These are worked out first, so that every copy shares them.
        _ = self.cell, self.job, self.attempt, self.has_repeats
        copied = copy(self)
        vars(copied).pop("by_cell", None)
        copied._last_by = None
        return copied


class _Repeats:
    """The repeat applications in the rows that a table of counts still has."""

    def __init__(self, counts: pd.DataFrame, repeats: pd.DataFrame) -> None:
        row = counts.index.get_indexer(repeats["row"])
        columns = {name: column.to_numpy() for name, column in repeats.items()} | {"row": row}
        self._columns = {name: column[row >= 0] for name, column in columns.items()}
        self._rows = len(counts)

    @cached_property
    def _everywhere(self) -> dict[str, np.ndarray]:
        return persons.repeat_sums(self._columns, self._rows)

    def changes(self, place: np.ndarray) -> dict[str, np.ndarray]:
        """Give how the measures of people change, if one who is in two places counts as two."""
        kept = np.flatnonzero(place[self._columns["row"]] >= 0)
        own = {name: column[kept] for name, column in self._columns.items()}
        own["person"] = combine([own["person"], place[own["row"]]])
        sums = persons.repeat_sums(own, self._rows)
        return {name: sums[name] - every for name, every in self._everywhere.items() if every.any()}
