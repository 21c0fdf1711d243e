"""The one rule for "no large gap", over the whole audit and in a unit alike."""

from functools import cached_property, reduce
from itertools import product
from typing import Final

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from audit.stats.four_fifths import estimate_is_below
from audit.stats.proportions import divide
from audit.stats.reference import can_be_reference, highest
from audit.stats.search.allowance import Rival
from audit.stats.search.contest import Contest
from audit.stats.two_rates import Z_95
from audit.stats.within.estimates import Gaps, Summed
from audit.stats.within.ledger import RETENTION
from audit.stats.within.tables import tables_of

# Two-sided, at 1%.
CLEAR_Z: Final = 2.576
_LEAST_COMPARED: Final = 0.5

UNANSWERED: Final = "missing answers"
LEFT: Final = "withdrawn or left out"
NEVER_MET: Final = "never met the reference"
THROUGH_A_COLUMN: Final = "a gap within strata"
IN_SOME_UNITS: Final = "a gap in some units"


class Clearing:
    """Whether each entry of a contest is cleared, and what stands in the way."""

    def __init__(self, contest: Contest) -> None:
        self._contest = contest

    @cached_property
    def is_cleared(self) -> np.ndarray:
        return np.asarray(self._seems_clear & (self.obstacle == ""))

    @cached_property
    def obstacle(self) -> np.ndarray:
        """Why an entry is not cleared although its intervals rule out a large gap, or else ""."""
        contest, unanswered = self._contest, self.unanswered[0]
        if not self._seems_clear.any():
            return np.full(len(contest.field), "")
        checks = {
            NEVER_MET: self._never_met(),
            THROUGH_A_COLUMN: self._is_open_within_strata(),
            UNANSWERED: (unanswered < 1).any() and ~_excludes_large(contest, unanswered),
            LEFT: (self.retention < 1).any()
            and ~_excludes_large(contest, unanswered * self.retention),
        }
        return np.select([self._seems_clear & fails for fails in checks.values()], [*checks], "")

    @cached_property
    def unanswered(self) -> tuple[np.ndarray, np.ndarray]:
        """What each ratio is multiplied by if those with no answer count against it, or for it."""
        contest = self._contest
        gaps = contest.against(Rival.EVERYONE_ELSE)
        rejected, passed = (each.ravel()[contest.field] for each in _unanswered_surplus(contest))

        def moved(people: np.ndarray, rate: np.ndarray) -> np.ndarray:
            gained = divide(people * rate + passed, (people + rejected + passed) * rate)
            return np.where(passed > 0, gained, divide(people, people + rejected))

        own = moved(gaps.compared, gaps.rate)
        other = divide(1, moved(gaps.competitors, gaps.other_rate))
        return np.fmin(np.fmin(own, other), 1), np.fmax(np.fmax(own, other), 1)

    @cached_property
    def retention(self) -> np.ndarray:
        """What each ratio is multiplied by if its surplus of those who left were rejections.

        A surplus counts if it is clear for the entry, or over all places for its cell or for one
        of its labels, since a small part seldom shows by itself what is true of the whole.
        """
        contest, ledger, subjects = self._contest, self._contest.ledger, self._contest.subjects
        if not ledger.leaving[ledger.at(contest.stage)].any():
            return np.ones(len(contest.field))
        trials, sums = ledger.trials(contest.stage, RETENTION), []
        for part in subjects.in_parts(trials):
            tables = part.cross(ledger, trials).against(subjects.everyone)
            own_sums = contest.summed(tables)
            everywhere = (
                Summed.of(tables, tables.subject, len(subjects)) if contest.by else own_sums
            )
            sums.append((own_sums, everywhere))
        own, overall = (Gaps(reduce(Summed.plus, each)) for each in zip(*sums, strict=True))
        is_clear = overall.z < -CLEAR_Z
        cells = [cell.items() for cell in subjects.cells]
        labels = {x for at in np.flatnonzero(is_clear) if len(cells[at]) == 1 for x in cells[at]}
        is_clear |= [not labels.isdisjoint(cell) for cell in cells]
        counts = is_clear[contest.subject] | (own.z < -CLEAR_Z)
        return np.where(counts, np.fmin(own.ratio, 1), 1)

    @cached_property
    def _seems_clear(self) -> np.ndarray:
        contest = self._contest
        return np.asarray(_excludes_large(contest, 1) & (contest.share_compared >= _LEAST_COMPARED))

    def _never_met(self) -> np.ndarray:
        """With none declared, the reference is the highest cell, if the entry is far below it."""
        contest, trials = self._contest, self._contest.trials[0]
        field, subject = contest.field, contest.subject
        stages = [trials.stage == stage for stage in np.unique(trials.stage)]
        sizes, passes = (
            np.array([contest.totals(trials, amount * at) for at in stages])
            for amount in (trials.size, trials.sums.selected)
        )
        rate = np.nan_to_num(divide(passes, sizes).prod(axis=0))
        eligible = can_be_reference(sizes[0], contest.subjects.known[subject], False, field)
        top, rivals = highest(rate, sizes[0], eligible, field), contest.references.copy()
        matters = (rivals[field] >= 0) | estimate_is_below(divide(rate, rate[top]))
        rivals[field] = np.where(rivals[field] >= 0, rivals[field], subject[top])
        return np.asarray(matters & ~contest.meets(rivals))

    def _is_open_within_strata(self) -> np.ndarray | bool:
        """A column that divides the applicants to one stratum cannot explain their gap away."""
        contest, ledger = self._contest, self._contest.ledger
        if not set(ledger.inside_strata) - set(contest.by):
            return False
        wider = ledger.with_jobs_of(["stratum", "period", *contest.by])
        measure = contest.stage, contest.metric
        return ~_excludes_large(Contest(wider, contest.subjects, *measure, contest.by), 1)


def give_verdicts(behind: ArrayLike, doubted: ArrayLike, ruled_out: ArrayLike) -> np.ndarray:
    """`doubted` flags what would be behind, if the reviewers never erred."""
    cleared = np.asarray(ruled_out, bool) & ~np.asarray(doubted, bool)
    return np.select([np.asarray(behind, bool), cleared], ["behind", "no_large_gap"], "cannot_tell")


def _excludes_large(contest: Contest, factor: np.ndarray | float) -> np.ndarray:
    """The interval must rule out a large gap with everyone else, the reference and a cell ahead.

    It must do so on corrected labels too, since reviewers' errors can hide a gap, and with each
    entry's ratio lowered by a factor.
    """
    cleared = np.ones(len(contest.field), bool)
    for rival, labels in product(contest.pools, range(len(contest.trials))):
        gaps = contest.against(rival, labels)
        is_open = ~gaps.excludes_large(contest.metric, factor)
        if rival is Rival.REFERENCE:
            is_open &= contest.against(rival).compared > 0
        elif rival is Rival.BEST and (is_open & cleared).any():
            # The best of several cells is ahead partly by luck, so the interval is stretched.
            stretch = -ndtri(0.025 / contest.choices[contest.field]) / Z_95
            high = gaps.interval[1]
            is_open &= high * np.nan_to_num(divide(high, gaps.ratio), nan=1) ** (stretch - 1) < 1
        cleared &= ~is_open
    return cleared


def _unanswered_surplus(contest: Contest) -> tuple[np.ndarray, np.ndarray]:
    """Count the rejected and the passed with no answer beyond the usual, by place and view.

    A place's own surplus counts if it is clear there or over all places.
    """
    ledger, subjects = contest.ledger, contest.subjects
    rejected, passed = np.zeros((2, contest.place_count, len(subjects.views)))
    for view, pool in enumerate(subjects.everyone.T):
        if pool.all():
            continue
        known = pool[ledger.cell]
        tables = tables_of(contest.trials[0], ~known, known)
        gaps = Gaps(tables, contest.place_of_row[tables.row], contest.place_count)
        everywhere = divide(tables.excess.sum(), np.sqrt(tables.total_variance))
        people, rate, usual = gaps.compared, gaps.rate, gaps.other_rate
        worse = (np.fmin(gaps.z, everywhere) < -CLEAR_Z) & (rate < usual)
        better = (np.fmax(gaps.z, everywhere) > CLEAR_Z) & (rate > usual)
        rejected[worse, view] = (people * (1 - divide(rate, usual)))[worse]
        passed[better, view] = divide(people * (rate - usual), 1 - usual)[better]
    return rejected, passed
