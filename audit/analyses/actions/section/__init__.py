"""What will be done about the findings, whether it has worked, and who gets a fresh review."""

from collections.abc import Iterator
from textwrap import shorten
from typing import Final

from audit.analyses.actions.artifacts import (
    ACTION_STATUS,
    RE_REVIEW_TOTALS,
    ActionResult,
    ActionStatus,
    ReReviewTotals,
)
from audit.analyses.actions.section.plan import NOT_SET, due_words, plan_blocks
from audit.analyses.findings.artifacts import FINDINGS, Disparity
from audit.analyses.intake.artifacts import TAXONOMY
from audit.documents.blocks import Block, Facts, NotMeasured, Paragraph, Section
from audit.documents.contributions import Note, Remark
from audit.documents.formats import count, date_words, listing, numbered, plural
from audit.engine.results import Results

_GIST_LETTERS: Final = 150
_TESTED: Final = {
    "met": "Its test is met.",
    "not met": "Its test is not met yet.",
    "not enough data": "There is not enough data to test it.",
    None: "It has no test.",
}


def about(finding: Disparity, results: Results) -> list[Note]:
    status = results.model(ACTION_STATUS)
    answers = [action for action in status.actions if finding.id in action.findings]
    return [Note("action", " ".join(map(_gist, answers)) or "None is recorded.")]


def remarks(results: Results) -> list[Remark]:
    status = results.model(ACTION_STATUS)
    findings = results.model(FINDINGS).findings
    said = []
    if waiting := [n for n, one in enumerate(findings, 1) if one.id in status.unanswered]:
        said.append(f"Assign an action, an owner and a date to {numbered('finding', waiting)}.")
    failed = [one.number for one in status.actions if one.done and one.result == "not met"]
    if failed:
        said.append(f"Find a stronger remedy than {numbered('action', failed)}, which fell short.")
    if late := [one.number for one in status.actions if one.overdue and one.number not in failed]:
        said.append(f"Complete or reschedule overdue {numbered('action', late)}.")
    untestable = [action.number for action in status.actions if action.done and action.checks]
    if untestable and not status.is_dated:
        said.append(
            "Get an export with the dates of applications. Without them, the effect of "
            f"{numbered('action', untestable)} cannot be tested."
        )
    totals = results.model(RE_REVIEW_TOTALS)
    people, review = totals.people, status.re_review
    doubtful = f"fresh human review of {plural(people, 'doubtful rejection')}"
    if people and not review:
        said.append(f"Name an owner and a date for {doubtful}.")
    elif people and review and not review.done:
        when = due_words(review.due, review.done, status.re_review_overdue)
        said.append(f"See through the {doubtful} ({review.owner}, {when}).")
    elif findings and not totals.rule:
        said.append(
            "Decide who gets a fresh review. The rejected applications within each finding are in "
            "records/rejected_in_findings.csv."
        )
    elif review and not totals.rule:
        said.append("Decide who gets the promised fresh reviews, as this audit cannot list them.")
    decisions = [Remark("decision", text, weight=2) for text in said]
    if not status.next_evaluation:
        decisions.append(Remark("decision", "Set a date for the next audit.", weight=1))
    # The rest are told with their findings.
    apart = [a for a in status.actions if not {one.id for one in findings} & set(a.findings)]
    return decisions + [Remark("change", _gist(a)) for a in apart if a.done and a.result]


def sections(results: Results) -> list[Section | NotMeasured]:
    status = results.model(ACTION_STATUS)
    totals = results.model(RE_REVIEW_TOTALS)
    found, taxonomy = results.model(FINDINGS), results.model(TAXONOMY)
    blocks = list(plan_blocks(status, found, taxonomy))
    if totals.rule:
        blocks.append(Paragraph(" ".join(_re_review(totals, status)), lead="Fresh human review."))
    section = Section("Actions and follow-up", [*blocks, _follow_up(status)])
    why = "It takes qualification labels or a screener section to tell doubtful rejections."
    if found.findings:
        why += " records/rejected_in_findings.csv lists every rejection within each finding."
    return [section] if totals.rule else [section, NotMeasured("Who is owed a fresh review", why)]


def method(results: Results) -> list[Block]:
    if not any(action.checks for action in results.model(ACTION_STATUS).actions):
        return []
    text = (
        "A test is met when its whole 95% interval is on the right side of the limit, and not met "
        "when none of it is. Otherwise there is not enough data. An action that is done is tested "
        "on the applications since then, and on nothing earlier. No test is met while its finding "
        "shows in the applications tested. The number still needed would meet a test four times "
        "in five, if the group now fares as others do."
    )
    return [Paragraph(text, lead="Tests of actions.")]


def _gist(action: ActionResult) -> str:
    words = shorten(action.action, _GIST_LETTERS, placeholder=" …").rstrip(".")
    when = due_words(action.due, action.done, action.overdue)
    tested = _TESTED[action.result]
    if action.done and action.result in ("met", "not met"):
        tested = f"Its test is {action.result} on the applications since then."
    elif action.more_needed:
        tested = (
            "It is too early to tell whether its test is met. That will take about "
            f"{count(action.more_needed)} more applications from the group."
        )
    return f"{words} (action {action.number}: {action.owner}, {when}). {tested}"


def _follow_up(status: ActionStatus) -> Facts:
    feedback = [
        (
            f"Feedback from {item.source}" + (f", {date_words(item.date)}" if item.date else ""),
            f"{item.said} Effect on the remedy: {item.changed}",
        )
        for item in status.feedback
    ]
    upcoming = date_words(status.next_evaluation) if status.next_evaluation else NOT_SET
    contact = status.advocacy_contact or NOT_SET.lower()
    return Facts(
        [
            *(feedback or [("Community feedback", "None is recorded.")]),
            ("Next evaluation", upcoming),
            ("Task for advocacy groups", f"{status.advocacy_task} Contact: {contact}"),
        ]
    )


def _re_review(totals: ReReviewTotals, status: ActionStatus) -> Iterator[str]:
    reasons = {
        "qualified and rejected": totals.qualified_rejected,
        "reversed by an ablation": totals.reversed,
        "both": totals.both or None,
    }
    parts = listing(f"{count(n)} {reason}" for reason, n in reasons.items() if n is not None)
    yield totals.rule
    yield f"records/re_review.csv lists {plural(totals.people, 'application')}: {parts}."
    if review := status.re_review:
        when = due_words(review.due, review.done, status.re_review_overdue)
        yield f"Owner: {review.owner}, {when}."
    elif totals.people:
        yield "No owner or date is set."
    if totals.unlabelled_rejected:
        yield (
            f"The list leaves out {plural(totals.unlabelled_rejected, 'rejected application')} "
            "with no label, any of which could be from a qualified applicant."
        )
