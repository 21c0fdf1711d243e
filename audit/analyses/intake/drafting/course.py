"""Draft `progress` or `status_history`, with the stages that they name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import pandas as pd

from audit.analyses.intake.drafting.columns import (
    GUESS,
    REASON,
    UNPLACED,
    Column,
    first,
    listed,
    scalar,
    stage_name,
)
from audit.analyses.intake.drafting.keys import Keys
from audit.analyses.intake.drafting.meanings import meaning, meaning_lines
from audit.cells import words_of
from audit.reading.values import match_key

# The last that matches gives a step its place.
_USUAL_ORDER: Final = (
    *("new|appl|submi|default", "review|qualification", "screen", "manager review|shortlist"),
    *("assess|test|take.home", "phone interview", "(?<!phone )interview|face", "on.?site|panel"),
    *("final|executive", "reference", "offer|proposal", "background"),
)
# A status is taken for a step only if it has no other words. "Offer Expired" is no step.
_STEP_WORDS: Final = (
    r"new|appl\w+|submi\w+|default|review(ed)?|screen(ing|ed)?|shortlist(ed)?|assess\w*|test|take"
    r"|home|phone|video|interview(s|ed|ing)?|face|to|be|on|site|onsite|panel|final|executive|in"
    r"|references?|offer(ed)?|background|check|recruiter|hiring|manager|hm|hr|technical|initial"
    r"|first|second|third|\d(st|nd|rd|th)?|round|stage|scheduled|extended|resume|cv|candidate"
)
_ROUNDS: Final = ("first|1|1st|i|initial", "second|2|2nd|ii", "third|3|3rd|iii", "fourth|4|4th")
HIRED: Final = (
    r"\b(hire[ds]?|onboard\w*|offer accepted|contract signed)\b(?!.*\b(manager|review)\b)"
)
_FURTHEST: Final = (
    r"(last|furthest|farthest|highest|latest|max\w*|final)( \w+)? (stage|step)|reached"
)


@dataclass(frozen=True)
class CourseColumns:
    """The columns that say how far each application got, and how it ended."""

    status: Column
    step: Column | None
    reasons: list[Column]
    changed: Column | None = None


def find_course(choices: Sequence[Column], changed: Column | None) -> CourseColumns | None:
    """`changed` has the date of each change, where the export is a history."""
    reasons = [column for column in choices if column.is_called(f"{REASON}|disposition")]
    named = [
        c for c in choices if not c.is_called(f"{REASON}|type|req|requisition|posting|job status")
    ]
    ending = [column for column in named if "failed" in map(meaning, column.sizes)]
    status = first(ending, "final status", "status|outcome", "stage|step", "disposition")
    steps = [c for c in named if c is not status and (c not in ending or c.is_called(_FURTHEST))]
    step = first(steps, _FURTHEST, "stage|bin", "step")
    status = status or first((c for c in named if c is not step), "status")
    status = status or (first(reasons, f"{REASON}|disposition") if step else None)
    if status and (step or changed or _is_compound(status)):
        return CourseColumns(status, step, [c for c in reasons if c is not status], changed)
    return None


def course_lines(course: CourseColumns, keys: Keys) -> list[str]:
    status, step = course.status, course.step
    meant = {value: _status_meaning(value, course) for value in status.sizes}
    if course.changed:
        lines = [f"status_history:  {GUESS}: each row is a change of status"]
        lines.append(f"  date: {scalar(course.changed.name)}")
    else:
        lines = [f"progress:  {GUESS}: the furthest stage reached, and the final status"]
    if step or not course.changed:
        lines.append(f"  column: {scalar((step or status).name)}")
    steps = _steps(course, meant, keys)
    if course.changed and not step:
        meant = {value: means for value, means in meant.items() if value not in steps}
    lines += status_lines(course, meant)
    beyond = [value for value in steps if re.search(HIRED, words_of(steps[value]))]
    lines += [f"  beyond: {listed(beyond)}  {GUESS}: these passed every stage"] if beyond else []
    steps = {value: stage for value, stage in steps.items() if value not in beyond}
    if course.changed:
        places = _places_in_history((step or status).tidy.map(steps), keys, course.changed)
    else:
        places = {stage: at for stage in steps.values() if (at := usual_place(stage)) is not None}
    lines.append(f"stages:  {GUESS}: the order. Use the one in which applicants meet them")
    names: list[str] = []
    for place in sorted(set(places.values())):
        # Steps whose order nothing shows are one stage, which is right in either order.
        reached = [value for value in steps if places.get(steps[value]) == place]
        lines.append(f"  {stage_name(steps[reached[0]], names)}: {{reached: {listed(reached)}}}")
    if unplaced := dict.fromkeys(stage for stage in steps.values() if stage not in places):
        lines.append(f"  {UNPLACED}. Move each to where applicants meet it, without its #.")
    for stage in unplaced:
        reached = [value for value in steps if steps[value] == stage]
        lines.append(f"  # {stage_name(stage, names)}: {{reached: {listed(reached)}}}")
    return lines


def status_lines(course: CourseColumns, meant: dict[str, str | None] | None = None) -> list[str]:
    """Give the keys of a layout that say how each application ended."""
    status, step = course.status, course.step
    if meant is None:
        meant = {value: _status_meaning(value, course) for value in status.sizes}
    sizes = (step.sizes if step else {}) | status.sizes
    if not course.changed and (blanks := int(status.fields.isna().sum())):
        meant, sizes[""] = meant | {"": "pending"}, blanks
    lines = [f"  status: {scalar(status.name)}"]
    others = {value: meaning(value) for value in step.sizes} if step else {}
    others = {value: means for value, means in others.items() if means == "not_applicants"}
    if course.reasons:
        reason, reasons = reason_meanings(course.reasons, status, meant)
        lines += reason_lines(reason, "  ")
        others, sizes = others | reasons, reason.sizes | sizes
    return lines + meaning_lines(with_others(meant, others), sizes, "  ")


def reason_lines(reason: Column, indent: str) -> list[str]:
    lines = [f"{indent}reason: {scalar(reason.name)}  {GUESS}: it says what each rejection was"]
    advice = "These are ids. Ask the employer for its list of reasons, with each one's id and type."
    return lines + [f"{indent}# {advice}"] * reason.is_called("id")


def reason_meanings(
    reasons: Sequence[Column], status: Column, meant: dict[str, str | None]
) -> tuple[Column, dict[str, str | None]]:
    """Choose the column of reasons, and place the known ones that it gives for rejections.

    A system's own type of reason, such as They rejected us, outweighs a guess from the words.
    """
    worded = [column for column in reasons if not column.is_called("id")]
    kind = first(worded, "type|category")
    reason = first((column for column in worded if column is not kind), REASON)
    reason = reason or next(iter(worded), reasons[0])
    kinds = {} if kind is None else {v: meaning(v) for v in kind.sizes if v != "None specified"}
    sides = kind.tidy.map(kinds) if kind else pd.Series(None, reason.fields.index)
    if kind and (sides.groupby(reason.tidy).nunique() > 1).any():
        reason = kind
    rejected = status.tidy.map({value: means in (None, "failed") for value, means in meant.items()})
    guessed: dict[str, str | None] = {}
    for value in reason.sizes:
        own, means = reason.tidy == value, None if reason.is_called("id") else meaning(value)
        side = next(iter(sides[own].dropna()), None)
        if means != "not_applicants" and (side == "withdrew" or means in (None, "passed")):
            means = side if side in ("withdrew", "failed") else None
        if value == "Other" and means is None and "Other (add notes below)" in reason.sizes:
            # Of Greenhouse's two defaults, the bare one is for candidates who left.
            means = "withdrew"
        if means == "not_applicants" or (own & rejected.eq(True)).any():
            guessed[value] = means
    return reason, guessed


def with_others(
    meant: dict[str, str | None], others: dict[str, str | None]
) -> dict[str, str | None]:
    """A value can be listed once, and its meaning as a status comes first."""
    taken = set(map(match_key, meant))
    return meant | {value: others[value] for value in others if match_key(value) not in taken}


def _is_compound(status: Column) -> bool:
    """Whether each value is a stage and a status, as in "Interview: Not Selected"."""
    return all(": " in value for value in status.sizes)


def _status_meaning(value: str, course: CourseColumns) -> str | None:
    own = value.partition(": ")[2] if _is_compound(course.status) else value
    means = meaning(own)
    if means not in (None, "passed"):
        return means
    if re.search(HIRED, words_of(value)) and means == "passed":
        return "passed"
    if course.status.is_called(f"{REASON}|disposition"):
        return None
    # A status that names a step belongs to someone who is waiting there.
    return "pending" if _is_step(own) else means


def _steps(course: CourseColumns, meant: dict[str, str | None], keys: Keys) -> dict[str, str]:
    """Give the stage that each value stands for."""
    column = course.step or course.status
    if course.step:
        return {value: value for value in column.sizes if meaning(value) != "not_applicants"}
    if _is_compound(column):
        return {v: v.partition(": ")[0] for v in column.sizes if meant[v] != "not_applicants"}
    assert course.changed
    # A status that most applications move on from is a step, whatever it is called.
    moments = course.changed.moments
    assert moments is not None
    moved_on = (moments < moments.groupby(keys.application).transform("max")).groupby(column.tidy)
    return {
        value: value
        for value, share in moved_on.mean().items()
        if (meant[value] == "pending" and _is_step(value)) or (meant[value] is None and share > 0.5)
    }


def _is_step(value: str) -> bool:
    has_step_words = re.fullmatch(rf"(({_STEP_WORDS})( |$))+", words_of(value))
    return bool(has_step_words) and usual_place(value) is not None


def usual_place(step: str) -> float | None:
    words = words_of(step)
    found = [at for at, spelt in enumerate(_USUAL_ORDER) if re.search(rf"\b({spelt})", words)]
    rounds = (at for at, spelt in enumerate(_ROUNDS) if re.search(rf"\b({spelt})\b", words))
    return found[-1] + max(rounds, default=0) / 10 if found else None


def _places_in_history(stages: pd.Series, keys: Keys, changed: Column) -> dict[str, float]:
    """Place each stage by how many others come before it in more histories than after it."""
    moves = pd.DataFrame(
        {"id": stages.groupby(keys.application).ngroup(), "stage": stages, "on": changed.moments}
    )
    entered = moves.pivot_table("on", "id", "stage", "min")
    places = dict.fromkeys(stages.dropna(), 0.0)
    for stage, own in entered.items():
        earlier, later = entered.lt(own, axis=0).sum(), entered.gt(own, axis=0).sum()
        places[stage] = (earlier > later).sum() + (usual_place(stage) or 0) / 100
    return places
