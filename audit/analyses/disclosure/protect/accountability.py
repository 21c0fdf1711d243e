"""Put actions, feedback and the fresh reviews in public form."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np

from audit.analyses.actions.artifacts import ActionResult, ActionStatus, Result, TargetCheck
from audit.analyses.disclosure.protect.counts import whole
from audit.analyses.disclosure.protect.ranges import PublicCounts
from audit.analyses.disclosure.release import (
    Accountability,
    FreshReviews,
    Goal,
    PublicAction,
    Target,
)
from audit.analyses.disclosure.sources import Sources
from audit.cells import OVERALL
from audit.stats.persons import people_in
from audit.stats.search.results import Description, Disparity, with_values
from audit.stats.within.ledger import Ledger
from audit.stats.within.targets import RELATIVE, judge, measure

_UNDATED: Final[dict[str, str | None]] = {"since": None, "until": None}


@dataclass(frozen=True)
class Accounting:
    sources: Sources
    protected: PublicCounts
    ledger: Ledger
    """Of the protected counts."""

    told: Sequence[Disparity]
    """What is behind each public finding."""

    def public(self, status: ActionStatus) -> Accountability:
        reviews = status.re_review and FreshReviews(
            **status.re_review.model_dump(),
            overdue=bool(status.re_review_overdue),
            rule=self.sources.review_rule,
        )
        return Accountability(
            actions=[self._action(action, status) for action in status.actions],
            feedback=[item.public for item in status.feedback if item.public],
            fresh_reviews=reviews,
            **status.model_dump(include={"next_evaluation", "advocacy_task", "advocacy_contact"}),
        )

    def _action(self, action: ActionResult, status: ActionStatus) -> PublicAction:
        """Only what is published decides if it is overdue."""
        listed = set(action.listed)
        places = [n for n, one in enumerate(self.told, 1) if listed & set(one.answers_to)]
        done = action.done.isoformat() if action.done else None
        is_open = any(self._stands(self.told[n - 1], done) for n in places)
        every = (self._test(check, is_open, done) for check in action.checks)
        tests = list({test.model_dump_json(): test for test in every}.values())
        results, today = {test.result for test in tests}, status.as_of
        is_done = bool(today and action.done and action.done <= today)
        is_failing = "not met" in results or bool(is_open and tests)
        is_kept = results == {"met"} or (is_done and not is_failing)
        return PublicAction(
            **action.model_dump(include={"number", "owner", "due", "done"}),
            text=action.public,
            findings=places,
            goals=[test for test in tests if isinstance(test, Goal)],
            other_tests=[test for test in tests if not isinstance(test, Goal)],
            overdue=bool(today and action.due < today and not is_kept),
        )

    def _stands(self, found: Disparity, done: str | None) -> bool:
        """Whether a public finding is wholly of applications that an action's test reads."""
        periods = self.sources.taxonomy.periods
        return not done or (found.since or min(periods, default="")) >= done

    def _test(self, check: TargetCheck, is_open: bool, done: str | None) -> Target:
        """Say whom a test is about only if they are a public finding's, in this brief or before."""
        sources, about = self.sources, (check.cell, check.unit)
        now = [one for one in self.told if (one.cell, one.unit) == about]
        was_told = any((one.cell, one.unit) == about for e in sources.earlier for one in e.told)
        who = Description(**check.model_dump(), compared_cell=check.against)
        # A start that only the exact audit has found is no more public than its finding.
        if now or was_told or self._is_carried(who, check):
            dates = now[0].model_dump(include={"since", "until"}) if now and not done else _UNDATED
            who = who.model_copy(update=dates)
        # The protected counts know only whole periods.
        tested = who.model_copy(update={"since": done}) if done else who
        is_enough = self._is_enough(who, check)
        result = self._result(tested, check) if self._is_enough(tested, check) else None
        # No test is met while its finding stands.
        is_open |= any(self._stands(one, done) for one in now)
        result = None if result == "met" and is_open else result
        target = check.model_dump(include={"target", "limit"})
        if (now or was_told) and is_enough and sources.may_name(check.cell, check.against):
            figures = {"metric": check.metric, "against": check.against, "result": result}
            return Goal(**target, **sources.placed(who), **figures, in_part=bool(check.among))
        # "Not met" would point to a finding that the brief leaves out.
        return Target(**target, result=result if result == "met" else None)

    def _is_enough(self, who: Description, check: TargetCheck) -> bool:
        ledger = self._ledger_for(check)
        at = ledger.at(ledger.stages[0] if check.stage == OVERALL else check.stage)
        people = people_in(ledger.counts, check.metric) * at
        needed = _sides(ledger, who, check)[: 1 + (check.target in RELATIVE)]
        return all(whole(people @ side) >= self.sources.smallest for side in needed)

    def _result(self, who: Description, check: TargetCheck) -> Result | None:
        """Give a result on which the protected and the exact counts agree."""

        def judged(ledger: Ledger) -> Result:
            own, others = _sides(ledger, who, check)
            _, low, high = measure(ledger, own, others, check.stage, check.metric, check.target)
            return judge(check.target, check.limit, low, high)

        result, exact = judged(self._ledger_for(check)), check.result
        if self._is_carried(who, check):
            # The carried counts cannot be narrowed to some units.
            if check.among:
                return None
            exact = judged(Ledger(self.sources.counts, self.sources.taxonomy, self.sources.repeats))
        return result if result == exact != "not enough data" else None

    def _ledger_for(self, check: TargetCheck) -> Ledger:
        """Give protected counts that have a test's breakdown column, if it names one."""
        columns = [name for name in check.among if name not in self.ledger.counts]
        if len(columns) != 1 or not self.sources.breakdown:
            return self.ledger
        counts, repeats = self.protected.within_table(self.sources.breakdown)
        rows = counts[counts["column"] == columns[0]].rename(columns={"unit": columns[0]})
        return Ledger(rows, self.sources.taxonomy, repeats) if len(rows) else self.ledger

    def _is_carried(self, who: Description, check: TargetCheck) -> bool:
        """Whether today's exact result could turn on a few changes that are held back."""
        wide = who.model_copy(update=_UNDATED)
        rows = np.any(wide.sides(self.sources.counts, self.sources.taxonomy), axis=0)
        return bool((self.protected.held_back(check.stage, check.metric) @ rows).any())


def _sides(ledger: Ledger, who: Description, check: TargetCheck) -> list[np.ndarray]:
    """Nobody is on either side if the counts lack a column that the test names."""
    counts = ledger.counts
    there = check.among.keys() <= {*counts} and with_values(counts, check.among)
    return [side & there for side in who.sides(counts, ledger.taxonomy)]
