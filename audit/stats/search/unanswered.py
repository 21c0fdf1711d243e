"""Whether people who gave no answer fared differently, and how far that could move a ratio."""

from typing import Final

import numpy as np

from audit.stats.proportions import divide
from audit.stats.search.allowance import Rival
from audit.stats.search.contest import Contest
from audit.stats.within.estimates import Gaps
from audit.stats.within.tables import tables_of

# Two-sided, at 1%.
CLEAR_Z: Final = 2.576


def unanswered_factors(contest: Contest) -> tuple[np.ndarray, np.ndarray]:
    """Give what each entry's ratio is multiplied by if those people count against it, or for it."""
    gaps = contest.against(Rival.EVERYONE_ELSE)
    rejected, passed = (each.ravel()[contest.field] for each in _surplus(contest))

    def moved(people: np.ndarray, rate: np.ndarray) -> np.ndarray:
        gained = divide(people * rate + passed, (people + rejected + passed) * rate)
        return np.where(passed > 0, gained, divide(people, people + rejected))

    own, other = moved(gaps.people, gaps.rate), divide(1, moved(gaps.other_people, gaps.other_rate))
    return np.fmin(np.fmin(own, other), 1), np.fmax(np.fmax(own, other), 1)


def _surplus(contest: Contest) -> tuple[np.ndarray, np.ndarray]:
    """Count the rejected and the passed with no answer beyond the usual, by place and view.

    A place's own surplus counts if it is clear there or over all places, since a small place
    seldom shows by itself what is true of them all.
    """
    ledger, subjects = contest.ledger, contest.subjects
    rejected, passed = np.zeros((2, contest.place_count, len(subjects.views)))
    for view, pool in enumerate(subjects.everyone.T):
        if pool.all():
            continue
        known = pool[ledger.cell]
        tables = tables_of(contest.trials[0], ~known, known)
        gaps = Gaps(ledger, tables, contest.place_of_row[tables.row], contest.place_count)
        everywhere = divide(tables.excess.sum(), np.sqrt(tables.variance.sum()))
        people, rate, usual = gaps.people, gaps.rate, gaps.other_rate
        worse = (np.fmin(gaps.z, everywhere) < -CLEAR_Z) & (rate < usual)
        better = (np.fmax(gaps.z, everywhere) > CLEAR_Z) & (rate > usual)
        rejected[worse, view] = (people * (1 - divide(rate, usual)))[worse]
        passed[better, view] = divide(people * (rate - usual), 1 - usual)[better]
    return rejected, passed
