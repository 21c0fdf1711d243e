"""Say where each action stands."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Final

from audit.analyses.actions.artifacts import (
    ActionResult,
    ActionStatus,
    Result,
    SinceDone,
    Subject,
    TargetCheck,
)
from audit.analyses.actions.plan import Action, ActionPlan, Verification
from audit.analyses.actions.subjects import as_exported, as_tabulated, find_subjects, subjects_of
from audit.analyses.actions.verification import AuditData
from audit.analyses.findings.artifacts import Disparity, Findings, finding_id
from audit.errors import AuditError

_WORST_FIRST: Final[tuple[Result, ...]] = ("not met", "not enough data", "met")
_CAREER_BREAK_TASK: Final = "Check that the new review accepts explanations of career breaks."
_GENERAL_TASK: Final = (
    "Ask the employer how a rejected applicant can get a human review, and check that it works."
)


@dataclass(frozen=True)
class Evaluation:
    findings: Findings
    evidence: AuditData
    stages: list[str]
    as_of: datetime.date | None
    file_name: str

    def status(self, plan: ActionPlan) -> ActionStatus:
        listed = {name for action in plan.actions for name in action.findings}
        subjects = find_subjects(listed, self.findings, self.evidence.taxonomy, self.stages)
        answered = set(map(self._resolved, listed))
        review = plan.re_review
        about_gaps = self.evidence.taxonomy.career_gap
        default_task = _CAREER_BREAK_TASK if about_gaps else _GENERAL_TASK
        return ActionStatus(
            as_of=self.as_of,
            is_dated=bool(self.evidence.taxonomy.periods),
            actions=[self._judge(n, action, subjects) for n, action in enumerate(plan.actions, 1)],
            unanswered=[found.id for found in self.findings.findings if found.id not in answered],
            feedback=plan.feedback,
            re_review=review,
            re_review_overdue=self._overdue(review.due, review.done, None) if review else None,
            next_evaluation=plan.next_evaluation,
            advocacy_task=plan.advocacy.task or default_task,
            is_task_typed=bool(plan.advocacy.task),
            advocacy_contact=plan.advocacy.contact,
        )

    def _judge(self, number: int, action: Action, subjects: dict[str, Subject]) -> ActionResult:
        place = f"{self.file_name}, action {number}"
        unknown = [name for name in action.findings if name not in subjects]
        for name in unknown:
            # Unrelated ids are never this alike.
            if near := get_close_matches(name, subjects, n=1, cutoff=0.85):
                raise AuditError(f'{place}: there is no finding "{name}". Did you mean {near[0]}?')
        listed = [subjects[name] for name in action.findings if name in subjects]
        tested = self._with_successors(listed) if action.done else listed
        checks = [c for test in action.test for c in self._checks(test, tested, action, place)]
        results = {check.result for check in checks}
        if unknown and any(not test.cell for test in action.test):
            results.add("not enough data")
        result = next((result for result in _WORST_FIRST if result in results), None)
        return ActionResult(
            **action.model_dump(exclude={"test", "findings"}),
            findings=list(dict.fromkeys(map(self._resolved, action.findings))),
            listed=action.findings,
            number=number,
            unknown_findings=unknown,
            checks=checks,
            since_done=[self._since_done(s, checks, action.done) for s in listed if action.done],
            result=result,
            overdue=self._overdue(action.due, action.done, result),
        )

    def _since_done(
        self, subject: Subject, checks: list[TargetCheck], done: datetime.date
    ) -> SinceDone:
        """Measure where the gap fell. Once its finding has gone, only a test can say where."""
        found = self.findings.answering(subject.finding or "")
        asked = (check.among for check in checks if check.finding == subject.finding)
        subject = subject.model_copy(update={"among": next(filter(None, asked), {})})
        return self.evidence.since_done(self.evidence.where_worst(subject, found, done), done)

    def _resolved(self, name: str) -> str:
        found = self.findings.answering(name)
        return found.id if found else name

    def _with_successors(self, listed: list[Subject]) -> list[Subject]:
        """Add the people and place of a finding that now describes a listed one differently.

        A repair everywhere else must not clear the one site where the gap turned out to be.
        """
        subjects = list(listed)
        for subject in listed:
            if found := self.findings.answering(subject.finding or ""):
                now = {"finding": found.id, "cell": found.cell, "unit": found.unit}
                rate = subject.stage, subject.metric, found.cell, found.unit
                if all((s.stage, s.metric, s.cell, s.unit) != rate for s in subjects):
                    subjects.append(subject.model_copy(update=now))
        return subjects

    def _checks(
        self, test: Verification, listed: list[Subject], action: Action, place: str
    ) -> Iterator[TargetCheck]:
        evidence, done = self.evidence, action.done
        among = as_exported(test.where, evidence.columns, place)
        for subject in subjects_of(test, listed, evidence.taxonomy, self.stages, place):
            against = self._comparison(test, subject, place)
            # A total can pass while the few units that a gap fell on go on as before.
            found = self.findings.answering(subject.finding or "")
            tried = [subject.model_copy(update={"among": among})]
            if done and (narrow := evidence.where_worst(subject, found, done)).among:
                tried.insert(bool(among), narrow)
            for target, limit in test.targets.items():
                if subject.metric == "false_negative" and target.endswith("_at_least"):
                    raise AuditError(
                        f"{place}: {target} would ask for a high false-negative rate. "
                        "Use gap_under or rate_under, or add metric: selection."
                    )
                checks = (evidence.check(one, target, limit, against, done) for one in tried)
                check = min(checks, key=lambda one: _WORST_FIRST.index(one.result))
                yield self._beside_findings(check, action)

    def _beside_findings(self, check: TargetCheck, action: Action) -> TargetCheck:
        """Keep a test from hiding a finding that stands."""
        name = check.finding or finding_id(check.stage, check.metric, check.cell)
        names = [name] if check.finding else [name, *action.findings]
        found = next(self._standing(check, names, action.done), None)
        if not found or check.result == "not met":
            return check
        note = f"{found.id} still stands, so no test of it is met."
        if action.done:
            note = f"{found.id} shows in applications since the action, so no test of it is met."
        elif found.until:
            note = f"{found.id} has ended. Record when the action was done, to test what followed."
        return check.model_copy(update={"result": "not met", "note": note, "more_needed": None})

    def _standing(
        self, check: TargetCheck, names: list[str], done: datetime.date | None
    ) -> Iterator[Disparity]:
        answering = list(filter(None, map(self.findings.answering, names)))
        # A gap that came back has an id of its own.
        about = check.stage, check.cell, check.unit
        again = [one for one in self.findings.findings if (one.stage, one.cell, one.unit) == about]
        if not done:
            return iter(answering)
        return (found for found in (*answering, *again) if self.evidence.outlasts(found, done))

    def _comparison(
        self, test: Verification, subject: Subject, place: str
    ) -> dict[str, str] | None:
        """Give a comparison that is the same in every run, or None for everyone else."""
        taxonomy = self.evidence.taxonomy
        if isinstance(test.against, dict):
            return as_tabulated(test.against, taxonomy, place)
        if test.against == "others":
            return None
        reference = {g: taxonomy.reference[g] for g in subject.cell if g in taxonomy.reference}
        declared = len(reference) == len(subject.cell)
        if test.against and not declared:
            raise AuditError(
                f"{place}: the config has no reference for each of {', '.join(subject.cell)}. "
                "Declare one, or write against: others."
            )
        return reference if declared and reference != subject.cell else None

    def _overdue(
        self, due: datetime.date, done: datetime.date | None, result: Result | None
    ) -> bool | None:
        """Marking an action done does not clear it while its test fails."""
        if not self.as_of:
            return None
        finished = result == "met" or (done and done <= self.as_of and result != "not met")
        return due < self.as_of and not finished
