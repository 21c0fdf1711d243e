"""Draft the stages. Every meaning given to a status is marked as a guess."""

import re
from collections.abc import Sequence
from typing import Final

from audit import vocabulary
from audit.analyses.intake.drafting.columns import (
    GUESS,
    REASON,
    UNUSED,
    Column,
    listed,
    scalar,
    stage_name,
)
from audit.analyses.intake.drafting.course import (
    HIRED,
    CourseColumns,
    course_lines,
    find_course,
    reason_lines,
    reason_meanings,
    status_lines,
    usual_place,
    with_others,
)
from audit.analyses.intake.drafting.keys import Keys
from audit.analyses.intake.drafting.meanings import meaning, meaning_lines
from audit.cells import words_of

_DECISION_NAMES: Final = (
    r"result|decision|status|outcome|disposition|screen\w*|interview\w*|offer\w*|hired?|selected"
    r"|callback|call|shortlist\w*|advanced|passed|admit\w*|assessment"
)
_STAGE_NAMES: Final = (
    r"result|decision|status|outcome|stage|step|screen(ed|ing|s)?|interview(ed|s)?|offer(ed|s)?"
    r"|hire[ds]?|selected|callbacks?|shortlist\w*|advanced|passed|admit\w*|assess\w+|test(ed)?"
    r"|on ?site|start date|finalists?"
)
_APPLIED: Final = "applied|applicants|applications|candidates|^(total|count|n|people)$"
_ENDED: Final = r"reject\w*|declin\w+|withdr\w+|expir\w+|updated|modified|last|due|deadline|req"
_FILLER: Final = (
    r"\b(date|on(?! site)|at|of|number|no|total|count|list)\b"
    r"|((?<=interview)|(?<=offer)|(?<=screen)|(?<=shortlist))(ed|s)\b"
)
_FEWEST_RECORDS: Final = 30
NO_STATUS: Final = "  # No status was found, so whoever went no further counts as rejected."
_PERSONAL: Final = (
    "veteran|disability|marital|visa|citizen\\w*|immigration|military|student|parental"
)
# In a column with such a name, Yes means rejected.
_NEGATIVE: Final = r"reject\w*|out|fail\w*|disqualified|knock\w*|not"


def draft_stages(columns: Sequence[Column], keys: Keys) -> tuple[list[str], list[Column]]:
    """Give the lines, and the columns that they use."""
    choices = choice_columns(columns)
    reasons = [column for column in choices if column.is_called(REASON)]
    if course := find_course(choices, keys.changed):
        used = filter(None, [course.status, course.step, *course.reasons])
        return [*course_lines(course, keys), *_score_notes(columns)], list(used)
    decisions = decision_columns(columns)
    # One column of decisions that names no stage says only how each application ended.
    if len(decisions) < 2 and all(
        usual_place(c.name) in (None, 0) or is_final(c) for c in decisions
    ):
        status = CourseColumns(decisions[0], None, reasons) if decisions else None
        lines, dates = _date_lines(columns, keys, status)
        if lines:
            return [*lines, *_score_notes(columns)], [*dates, *decisions, *reasons]
    lines = [
        f"stages:  {GUESS}: in the order of the columns. Use the order that applicants meet them"
    ]
    names: list[str] = []
    for column in decisions:
        lines += [f"  {stage_name(column.name, names)}:", *decision_lines(column, reasons)]
    for column in columns:
        if column.is_called("score|rating|rank") and (numbers := column.numbers) is not None:
            lines.append(
                f"  # {stage_name(column.name, names)}: "
                f"{{score: {scalar(column.name)}, at_least: ?}}  # add the pass mark, and put it "
                f"in order; values run from {numbers.min():g} to {numbers.max():g}"
            )
    for column in filter(_holds_decisions, [] if decisions else choices):
        yes, no = ([v for v in column.values if meaning(v) == m] for m in ("passed", "failed"))
        lines.append(
            f"  # {stage_name(column.name, names)}: {{column: {scalar(column.name)}, "
            f"passed: {listed(yes)}, failed: {listed(no)}}}  {GUESS}: if this is a decision"
        )
    if not decisions:
        lines.append("  # No column is clearly a decision. Add at least one stage, like this:")
        lines.append("  # screen: {column: Result, passed: [Advance], failed: [Reject]}")
    return lines, [*decisions, *reasons]


def choice_columns(columns: Sequence[Column]) -> list[Column]:
    few = (c for c in columns if c.sizes and not c.is_called(f"{_PERSONAL}|date|at$|notes?"))
    return [c for c in few if c.is_called(REASON) or not c.is_called("id")]


def decision_columns(columns: Sequence[Column]) -> list[Column]:
    return [c for c in choice_columns(columns) if c.values and _is_decision(c) and not c.dates]


def is_final(column: Column) -> bool:
    return column.is_called("final|overall") and not column.is_called("interview|round")


def unused_lines(columns: Sequence[Column]) -> list[str]:
    """Name what may be a stage that the draft has no place for."""
    like = [c.name for c in columns if c.is_called(_STAGE_NAMES) and not c.is_called(_PERSONAL)]
    return [f"  {UNUSED}, though each may be about a stage: {listed(like)}"] * bool(like)


def chain_lines(steps: Sequence[tuple[str, str]], names: list[str]) -> list[str]:
    """Give a stage for each step's title and what shows that it was reached."""
    lines = [f"stages:  {GUESS}: the order. Each is passed by coming to the next"]
    titles = [re.sub(_FILLER, "", words_of(title)) for title, _ in steps]
    titles[0] = "application" if any("screen" in title for title in titles[1:]) else "screen"
    for title, (_, shown) in zip(titles, steps, strict=True):
        lines.append(f"  {stage_name(title, names)}: {{reached: {listed([shown])}}}")
    return lines


def step_order(name: str, size: float) -> tuple[bool, float, float]:
    is_hire = bool(re.search(HIRED, words_of(name)))
    return is_hire, usual_place(name) or 99, -size


def _date_lines(
    columns: Sequence[Column], keys: Keys, status: CourseColumns | None
) -> tuple[list[str], list[Column]]:
    dates = [
        column
        for column in columns
        if (usual_place(column.name) or column.is_called("hired?")) and not column.is_called(_ENDED)
        if column.dates and (column.numbers is None or column.is_called("date|on|at"))
    ]
    dates.sort(key=lambda column: step_order(column.name, column.fields.count()))
    beyond = [column for column in dates if step_order(column.name, 0)[0]]
    if not (beyond or (status and "passed" in map(meaning, status.status.sizes))):
        beyond = dates[-1:]
    steps = [(column.name, column.name) for column in dates if column not in beyond]
    if not steps and (status or not beyond):
        return [], []
    lines = [f"progress:  {GUESS}: a date shows that someone came to a stage", "  layout: dates"]
    lines += status_lines(status) if status else [NO_STATUS]
    if beyond:
        lines.append(
            f"  beyond: {listed(c.name for c in beyond)}  {GUESS}: these passed every stage"
        )
    applied = keys.applied.name if keys.applied else "Applied"
    return lines + chain_lines([(applied, applied), *steps], []), dates


def find_counts(columns: Sequence[Column]) -> list[Column]:
    """Find a column of all who applied, and after it those that count who came to each stage."""
    whole = {
        column: numbers
        for column in columns
        if not column.is_called("score|rating|rank|rate|ratio|percent|id|days|date|not|rejected")
        if (numbers := column.numbers) is not None and not (numbers % 1 > 0).any()
        if len(numbers) > 0.8 * min(len(column.fields), 5000)
    }
    for applied in (column for column in whole if column.is_called(_APPLIED)):
        later = [c for c in whole if c is not applied and c.is_called(_STAGE_NAMES)]
        later = [c for c in later if whole[c].sum() <= whole[applied].sum()]
        is_split = len({column.is_called("fe?male|wom[ae]n") for column in later}) > 1
        if whole[applied].median() > 2 and later and not is_split:
            later.sort(key=lambda c: (-whole[c].sum(), *step_order(c.name, 0)))
            # Beside decisions of 0 and 1, a number of applications is only one more fact.
            if whole[later[0]].max() > 1 or len(applied.fields) < _FEWEST_RECORDS:
                return [applied, *later]
    return []


def count_lines(counts: Sequence[Column]) -> list[str]:
    lines = [f"progress:  {GUESS}: each column counts all who came that far", "  layout: counts"]
    lines.append(f"  beyond: {listed([counts[-1].name])}")
    return lines + chain_lines([(column.name, column.name) for column in counts[:-1]], [])


def decision_lines(column: Column, reasons: Sequence[Column]) -> list[str]:
    meant = {value: meaning(value, column.is_called(_NEGATIVE)) for value in column.sizes}
    lines, sizes = [f"    column: {scalar(column.name)}"], column.sizes
    rejected = column.tidy.map(meant) == "failed"
    # A column of reasons belongs to the stages whose rejections it mostly explains, or is alone in.
    own = [
        one
        for one in reasons
        if 2 * one.tidy[rejected].count() > min(rejected.sum(), one.tidy.count())
    ]
    if own:
        reason, others = reason_meanings(own, column, meant)
        lines += reason_lines(reason, "    ")
        meant, sizes = with_others(meant, others), reason.sizes | sizes
    return lines + meaning_lines(meant, sizes, "    ")


def _score_notes(columns: Sequence[Column]) -> list[str]:
    return [
        f"  # If a stage goes by this score, add to it:  score: {scalar(column.name)}"
        for column in columns
        if column.is_called("score|rating|rank") and column.numbers is not None
    ]


def _holds_decisions(column: Column) -> bool:
    return {"passed", "failed"} <= set(map(meaning, column.values))


def _is_decision(column: Column) -> bool:
    if column.is_called(f"score|rating|rank|{REASON}|comments?|interviewers?|screeners?"):
        return False
    if column.holds_counts or column.is_called("req|requisition|posting|job status"):
        return False
    if column.is_called(_DECISION_NAMES):
        return any(map(meaning, column.values)) or len(column.values) <= 6
    return _holds_decisions(column) and not any(map(vocabulary.yes_or_no, column.values))
