"""What will change, who will do it and by when, and what readers can do."""

from typing import Final

from audit.analyses.disclosure.release import (
    Accountability,
    FreshReviews,
    Goal,
    Promise,
    PublicAction,
    Release,
    Target,
)
from audit.documents.blocks import Block, Callout, Facts, Paragraph, Section, Table
from audit.documents.formats import at_stage, date_words, numbered, plural
from audit.documents.naming import when
from audit.reports.brief.words import placed_whom, sentence, whom

MOST_ACTIONS: Final = 3
MOST_FEEDBACK: Final = 2

_RESULTS: Final = {
    "met": "Met.",
    "not met": "Not met yet.",
    "not enough data": "Not enough data to tell yet.",
    None: "We cannot say yet.",
}


def change_sections(release: Release) -> list[Section]:
    if not (plan := release.accountability):
        return []
    blocks = [*_fresh_reviews(plan.fresh_reviews), *_actions(plan, release)]
    blocks += [Paragraph(sentence(line), "Feedback.") for line in plan.feedback[:MOST_FEEDBACK]]
    if len(plan.feedback) > MOST_FEEDBACK:
        blocks.append(Paragraph("The annex has the rest of the feedback."))
    next_check = "No date has been set for the next audit."
    if plan.next_evaluation:
        next_check = f"The next audit is set for {date_words(plan.next_evaluation)}."
    return [
        Section("What will change", [*blocks, Paragraph(next_check)]),
        Section("What you can do", _advocacy(plan)),
    ]


def change_tables(release: Release) -> list[Block]:
    """Give the annex whatever the text had no room for."""
    tables: list[Block] = []
    if (plan := release.accountability) and len(plan.actions) > MOST_ACTIONS:
        rows = [
            [str(a.number), _what(a), f"{sentence(a.owner)} {_when(a)}", _test(a, release)]
            for a in plan.actions[MOST_ACTIONS:]
        ]
        tables.append(Table("More actions", ["No.", "Action", "Who and when", "Test"], rows))
    if plan and len(plan.feedback) > MOST_FEEDBACK:
        rows = [[str(n), line] for n, line in enumerate(plan.feedback, 1)][MOST_FEEDBACK:]
        tables.append(Table("More feedback", ["No.", "Feedback"], rows))
    return tables


def _fresh_reviews(reviews: FreshReviews | None) -> list[Block]:
    if not reviews:
        return []
    owner = f"Who is responsible: {sentence(reviews.owner)} {_when(reviews)}"
    whom = reviews.rule or "These are promised, but this audit could not say who should get one."
    return [Callout(f"{whom} {owner}", "Fresh reviews.")]


def _actions(plan: Accountability, release: Release) -> list[Block]:
    blocks: list[Block] = []
    for action in plan.actions[:MOST_ACTIONS]:
        facts = [("Who and when", f"{sentence(action.owner)} {_when(action)}")]
        if action.goals or action.other_tests:
            facts.append(("How it is checked", _test(action, release)))
        blocks += [Paragraph(_what(action), f"Action {action.number}."), Facts(facts)]
    if (rest := len(plan.actions) - MOST_ACTIONS) > 0:
        blocks.append(Paragraph(f"The annex lists {plural(rest, 'more action')}."))
    answered = {place for action in plan.actions for place in action.findings}
    if open_places := [p for p in range(1, len(release.findings) + 1) if p not in answered]:
        text = f"No action has been set yet for {numbered('finding', open_places)}."
        blocks.append(Callout("", text, "caution"))
    elif not plan.actions:
        blocks.append(Paragraph("No action has been set."))
    return blocks


def _what(action: PublicAction) -> str:
    answers = f" This answers {numbered('finding', action.findings)}." if action.findings else ""
    return sentence(action.text or "The details are in the audit’s restricted memo") + answers


def _when(promise: Promise) -> str:
    text = f"Due by {date_words(promise.due)}."
    if promise.done:
        text += f" Marked done on {date_words(promise.done)}."
    if promise.overdue:
        text += " It still counts as overdue." if promise.done else " This is overdue."
    return text


def _test(action: PublicAction, release: Release) -> str:
    if not (tests := [*action.goals, *action.other_tests]):
        return "This brief has no test to show for it."
    first, *others = tests
    text = _goal(first, release) if isinstance(first, Goal) else _undescribed(first)
    text += f" Status: {_RESULTS[first.result]}"
    met = sum(goal.result == "met" for goal in others)
    if len(others) == 1:
        text += f" It has one more test, which is {'met' if met else 'not yet shown to be met'}."
    elif others:
        text += f" It has {len(others)} more tests, and has met {met or 'none'} of them so far."
    return text


def _undescribed(test: Target) -> str:
    limit = f"{100 * test.limit:g}"
    target = {
        "gap_under": f"less than {limit} points worse than that of others",
        "ratio_at_least": f"at least {limit}% of that of others",
        "rate_under": f"under {limit}%",
        "rate_at_least": f"at least {limit}%",
    }[test.target]
    return f"The rate for the group concerned must be {target}."


def _goal(goal: Goal, release: Release) -> str:
    people = placed_whom(goal, goal.metric, release)
    other = whom(goal.against, goal.metric, release)
    is_harm = goal.metric == "false_negative"
    limit = f"{100 * goal.limit:g}"
    target = {
        "gap_under": f"less than {limit} points {'above' if is_harm else 'below'} that of {other}",
        "ratio_at_least": f"at least {limit}% of that of {other}",
        "rate_under": f"under {limit}%",
        "rate_at_least": f"at least {limit}%",
    }[goal.target]
    rate = "rejection rate" if is_harm else "pass rate"
    time = when(goal.since, goal.until)
    counting = f" This counts applications made {time}." * bool(time)
    counting += (
        " This is checked in the part of the hiring that the action is about." * goal.in_part
    )
    return f"The {rate} for {people} {at_stage(goal.stage)} must be {target}.{counting}"


def _advocacy(plan: Accountability) -> list[Block]:
    contact = plan.advocacy_contact or "None has been named yet. Ask the employer for one."
    return [
        Paragraph(sentence(plan.advocacy_task), "If you speak up for job seekers:"),
        Paragraph(contact, "Contact:"),
    ]
