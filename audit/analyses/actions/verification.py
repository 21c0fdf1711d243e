"""Judge a verification test by its 95% interval, comparing people within their jobs."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Final, Self

import numpy as np
import pandas as pd

from audit.analyses.actions.artifacts import SinceDone, Subject, TargetCheck
from audit.analyses.actions.plan import Target
from audit.analyses.findings.artifacts import Disparity, Observed
from audit.cells import Taxonomy
from audit.stats.counts import count_applications
from audit.stats.search.results import Description
from audit.stats.within.ledger import Ledger
from audit.stats.within.observed import observed_rates, sum_by_stage
from audit.stats.within.targets import RELATIVE, gaps_between, judge, measure, more_needed

# A column of the counts: the latest day, of those on which actions were done, that a row follows.
_FOLLOWS: Final = "+follows"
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
    ) -> Self:
        """Count the applications again, apart at some days. Who competed with whom is unchanged."""
        starts = sorted({day.isoformat() for day in days})
        band = np.searchsorted(
            np.array(starts, "M8[D]"), people["applied"].to_numpy("M8[D]"), "right"
        )
        banded = people.assign(**{_FOLLOWS: pd.Categorical.from_codes(band, ["", *starts])})
        units = [*taxonomy.unit_names, _FOLLOWS]
        counts, repeats = count_applications(banded, cells, outcomes, labels, labelled_stage, units)
        return cls(counts, taxonomy, repeats)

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
        ever = Description(**subject.model_dump(), compared_cell=against).sides(
            self.counts, self.taxonomy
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
        own, others = self._sides_since(Description(**subject.model_dump()), done)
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
        gaps = gaps_between(
            self._ledger, *self._sides_since(found, done), found.stage, found.metric
        )
        return bool(gaps and gaps.z[0] <= _STILL_BEHIND_Z)

    @cached_property
    def _ledger(self) -> Ledger:
        return Ledger(self.counts, self.taxonomy, self.repeats)

    def _since(self, done: datetime.date | None) -> np.ndarray:
        if done and _FOLLOWS in self.counts:
            return np.asarray(self.counts[_FOLLOWS] >= done.isoformat())
        return np.full(len(self.counts), not done)

    def _sides_since(self, who: Description, done: datetime.date) -> tuple[np.ndarray, np.ndarray]:
        own, others = who.sides(self.counts, self.taxonomy)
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
            return "Nobody in the cell has applied since the action was done."
        if not check.observed:
            return "The cell's rate is undefined or withheld."
        if not check.compared:
            return "The comparison's rate is undefined or withheld."
        is_zero = not check.compared.rate and check.target == "ratio_at_least"
        return "The comparison's rate is zero." if is_zero else "The two never competed for a job."


def _undated(subject: Subject) -> Subject:
    return subject.model_copy(update={"since": None, "until": None})
