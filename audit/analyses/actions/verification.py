"""Judge a verification test by its 95% interval, comparing people within their jobs."""

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Final, Self

import numpy as np
import pandas as pd

from audit.analyses.actions.artifacts import SinceDone, Subject, TargetCheck
from audit.analyses.actions.plan import Target
from audit.analyses.findings.artifacts import Disparity, Observed
from audit.cells import Taxonomy
from audit.stats.counts import applications_in, count_applications
from audit.stats.proportions import divide
from audit.stats.search.results import Description, with_values
from audit.stats.within.divisions import JOBS
from audit.stats.within.ledger import Ledger
from audit.stats.within.observed import observed_rates, sum_by_stage
from audit.stats.within.targets import RELATIVE, gaps_between, judge, measure, more_needed

type Among = Mapping[str, list[str]]

# A column of the counts: the latest day, of those on which actions were done, that a row follows.
_FOLLOWS: Final = "+follows"
# Starts the name of a breakdown column in the counts, so that it cannot be a group's.
_APART: Final = "+by "
# With under this part of the share that they had, units have closed or been relieved of the work.
_VACATED: Final = 0.25
# Applications since a real repair fall this far behind once in 740 audits.
_STILL_BEHIND_Z: Final = -3


@dataclass(frozen=True)
class AuditData:
    counts: pd.DataFrame
    taxonomy: Taxonomy
    repeats: pd.DataFrame | None = None

    @classmethod
    def split_at(
        cls,
        days: Iterable[datetime.date],
        taxonomy: Taxonomy,
        people: pd.DataFrame,
        cells: pd.DataFrame,
        outcomes: pd.DataFrame,
        labels: pd.DataFrame | None = None,
        labelled_stage: str | None = None,
        breakdown: pd.DataFrame | None = None,
    ) -> Self:
        """Count the applications again, apart at some days and by some breakdown columns.

        Who competed with whom is unchanged.
        """
        starts = sorted({day.isoformat() for day in days})
        band = np.searchsorted(
            np.array(starts, "M8[D]"), people["applied"].to_numpy("M8[D]"), "right"
        )
        apart = {} if breakdown is None else {_APART + str(n): x for n, x in breakdown.items()}
        banded = people.assign(
            **{_FOLLOWS: pd.Categorical.from_codes(band, ["", *starts])}, **apart
        )
        units = [*taxonomy.unit_names, _FOLLOWS, *apart]
        counts, repeats = count_applications(banded, cells, outcomes, labels, labelled_stage, units)
        return cls(counts, taxonomy, repeats)

    @cached_property
    def columns(self) -> dict[str, "pd.Series[str]"]:
        """The columns of units, and the breakdown columns that were counted."""
        apart = {n.removeprefix(_APART): n for n in self.counts if str(n).startswith(_APART)}
        units = {name: name for name in self.taxonomy.unit_names}
        return {name: self.counts[column] for name, column in (units | apart).items()}

    def where_worst(
        self, subject: Subject, found: Disparity | None, done: datetime.date
    ) -> Subject:
        """Narrow a subject to the units that a gap fell on, unless they have stopped hiring."""
        if not (found and found.worst):
            return subject
        own = Description(**_undated(subject).model_dump()).sides(self.counts, self.taxonomy)[0]
        size = applications_in(self.counts) * own
        there, since = self._among(found.worst), self._since(done)
        before, after = (divide(size @ (there & part), size @ part) for part in (~since, since))
        is_vacated = after < _VACATED * before
        return subject if is_vacated else subject.model_copy(update={"among": found.worst})

    def check(
        self,
        subject: Subject,
        target: Target,
        limit: float,
        against: dict[str, str] | None,
        done: datetime.date | None = None,
    ) -> TargetCheck:
        """Test the applications of the subject's own dates, or else all since `done`."""
        subject = _undated(subject) if done else subject
        ever = self._sides(
            Description(**subject.model_dump(), compared_cell=against), subject.among
        )
        own, others = (side & self._since(done) for side in ever)
        relative = target in RELATIVE
        observed = self._observe(subject, own)
        compared = self._observe(subject, others) if relative else None
        check = TargetCheck(
            **subject.model_dump(),
            target=target,
            limit=limit,
            against=against if relative else None,
            result="not enough data",
            observed=observed,
            compared=compared,
        )
        about = subject.stage, subject.metric, target
        found: dict[str, object] = {}
        value = np.nan
        if observed and (compared or not relative):
            value, low, high = measure(self._ledger, own, others, *about)
        if np.isnan(value):
            found["note"] = self._why_undefined(check, done, is_anyone=own.any())
        else:
            found = {"value": value, "low": low, "high": high}
            found["result"] = judge(target, limit, low, high)
        check = check.model_copy(update=found)
        is_testable = bool(self.taxonomy.periods or not done)
        if check.result != "not enough data" or not is_testable:
            return check
        so_far = (observed.denominator, value) if observed and check.value is not None else (0, 0)
        needed = more_needed(self._ledger, *ever, *about, limit, *so_far)
        return check.model_copy(update={"more_needed": needed})

    def since_done(self, subject: Subject, done: datetime.date) -> SinceDone:
        subject = _undated(subject)
        own, others = self._sides_since(Description(**subject.model_dump()), subject.among, done)
        figures = measure(
            self._ledger, own, others, subject.stage, subject.metric, "ratio_at_least"
        )
        ratio, low, high = (float(x) if np.isfinite(x) else None for x in figures)
        observed = self._observe(subject, own)
        return SinceDone(**dict(subject), observed=observed, ratio=ratio, low=low, high=high)

    def outlasts(self, found: Disparity, done: datetime.date) -> bool:
        """Whether a finding rests wholly on applications since a day, or is plain in them alone."""
        own = found.sides(self.counts, self.taxonomy)[0]
        if not (own & ~self._since(done)).any():
            return True
        places: list[Among] = [{}, found.worst] if found.worst else [{}]
        sides = (self._sides_since(found, among, done) for among in places)
        every = (gaps_between(self._ledger, *each, found.stage, found.metric) for each in sides)
        return any(gaps and gaps.z[0] <= _STILL_BEHIND_Z for gaps in every)

    @cached_property
    def _ledger(self) -> Ledger:
        return Ledger(self.counts, self.taxonomy, self.repeats)

    def _since(self, done: datetime.date | None) -> np.ndarray:
        if done and _FOLLOWS in self.counts:
            return np.asarray(self.counts[_FOLLOWS] >= done.isoformat())
        return np.full(len(self.counts), not done)

    def _among(self, among: Among) -> np.ndarray:
        return with_values(pd.DataFrame({JOBS: self.counts[JOBS], **self.columns}), among)

    def _sides(self, who: Description, among: Among) -> tuple[np.ndarray, np.ndarray]:
        own, others = who.sides(self.counts, self.taxonomy)
        there = self._among(among)
        return own & there, others & there

    def _sides_since(
        self, who: Description, among: Among, done: datetime.date
    ) -> tuple[np.ndarray, np.ndarray]:
        own, others = self._sides(who, among)
        return own & self._since(done), others & self._since(done)

    def _observe(self, subject: Subject, rows: np.ndarray) -> Observed | None:
        rates = observed_rates(sum_by_stage(self._ledger, rows), subject.stage, subject.metric)
        return None if rates["rate"].isna().all() else Observed(**rates.iloc[0])

    def _why_undefined(
        self, check: TargetCheck, done: datetime.date | None, is_anyone: bool
    ) -> str:
        if done and not self.taxonomy.periods:
            return "The export has no dates to tell who applied after an action was done."
        if done and not is_anyone:
            there = " there" * bool(check.among)
            return f"Nobody in the cell has applied{there} since the action was done."
        if not check.observed:
            return "The cell's rate is undefined or withheld."
        if not check.compared:
            return "The comparison's rate is undefined or withheld."
        is_zero = not check.compared.rate and check.target == "ratio_at_least"
        return "The comparison's rate is zero." if is_zero else "The two never competed for a job."


def _undated(subject: Subject) -> Subject:
    return subject.model_copy(update={"since": None, "until": None})
