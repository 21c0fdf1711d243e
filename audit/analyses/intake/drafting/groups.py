"""Draft the groups."""

import re
from collections.abc import Callable, Sequence
from typing import Final

from audit import vocabulary
from audit.analyses.intake.drafting.columns import GUESS, UNUSED, Column, first, listed, scalar
from audit.cells import DECLINED, fold, is_unknown, words_of
from audit.config.disclosure import NAME_HEADERS
from audit.reading import limits
from audit.reading.header import header_key

_FOURTEEN_MONTHS: Final = {"months": 14, "years": 1.17, "yrs": 1.17, "weeks": 61, "days": 426}
_CATEGORIES: Final = {
    "race": ("race|ethnicity", vocabulary.eeo1_race),
    "gender": ("gender|sex", vocabulary.eeo1_sex),
}
_ORIGIN: Final = "nationality|national origin|origin|country of birth|citizenship"
_PERSONAL: Final = (
    rf"{_ORIGIN}|disab\w+|veteran|religio\w+|orientation|language|marital|caste|pregnan\w+|carer"
    r"|parent\w*|indigenous|minority|bame\w*|race|ethnic\w*|gender|sex|age"
)
_ANSWERS_SHOWN: Final = 4
_NAMES: Final = frozenset(map(header_key, NAME_HEADERS))


def draft_groups(
    columns: Sequence[Column], applied: Column | None
) -> tuple[list[str], list[Column]]:
    """Give the lines, and the columns that they use."""
    boxes = {name: _boxes(columns, name) for name in _CATEGORIES}
    origin = next((c for c, label in boxes["race"].items() if label == vocabulary.HISPANIC), None)
    origin = origin or first(filter(_asks_origin, columns), "hispanic|latino|ethnicity")
    tallies = [c for c in columns if c.holds_counts and _names_people(c)]
    ticked = [column for found in boxes.values() for column in found]
    others = [c for c in columns if c is not origin and c not in ticked and not c.is_called("id")]
    others = [column for column in others if column not in tallies]
    race = first(others, "race", "ethnicity|ethnic") or _holding(others, vocabulary.eeo1_race)
    gender = first(others, "gender", "sex") or _holding(others, vocabulary.eeo1_sex)
    lines, used = ["groups:"], [*ticked, *tallies, origin]
    for name, column in {"race": race, "gender": gender}.items():
        if own := {box: label for box, label in boxes[name].items() if box is not origin}:
            lines += [f"  {name}:", *_box_lines(own)]
        elif column:
            lines += [*_opening(name, column), *_answers(column)]
        if (own or column) and origin and name == "race":
            lines.append(f"    hispanic: {scalar(origin.name)}  {GUESS}: a Yes replaces the race")
        used.append(column)
    if not (gender or boxes["gender"]) and (flag := next(filter(_is_sex_flag, others), None)):
        lines += [*_opening("gender", flag), *_flag_lines(flag)]
        used.append(flag)
    if not (race or boxes["race"]) and (nation := first((c for c in others if c.sizes), _ORIGIN)):
        lines += [*_opening(_group_name(nation), nation), *_answers(nation)]
        used.append(nation)
    gaps = [column for column in others if column.is_called("gap|break")]
    if gap := next((c for c in gaps if c.numbers is not None), first(gaps, "gap")):
        lines += [*_opening("career_gap", gap), *_gap_lines(gap)]
    ages, age = _age_lines(others, applied)
    lines += ages
    if len(lines) == 1:
        lines.append("  # No column looks like a group. Add each as  name: Column")
    if tallies:
        lines.append(
            f"  {UNUSED}, as they hold numbers of people: {listed(c.name for c in tallies)}"
        )
        lines.append(
            "  # A table of counts needs a row for each group, with its label in a column."
        )
    return lines, list(filter(None, [*used, gap, age]))


def offer_groups(columns: Sequence[Column]) -> list[str]:
    """Offer as a comment every other column whose values several people share."""
    offered = [
        column
        for column in sorted(columns, key=lambda column: not column.is_called(_PERSONAL))
        if 1 < len(column.sizes) + column.fields.hasnans <= limits.LEVELS
        if len(column.sizes) <= len(column.fields) / 2 or column.is_called(_PERSONAL)
        if column.sizes and not (column.holds_counts or column.dates or column.is_called("id"))
        if column.numbers is None or column.distinct < 10
        if header_key(column.name) not in _NAMES
    ]
    lines = ["  # Each of these could be a group too. Remove its # to audit it."] * bool(offered)
    for column in offered:
        shown = listed(value[:40] for value in list(column.sizes)[:_ANSWERS_SHOWN])
        more = " and more" * (len(column.sizes) > _ANSWERS_SHOWN)
        lines.append(f"  # {_group_name(column)}: {scalar(column.name)}  # {shown}{more}")
    return lines


def _group_name(column: Column) -> str:
    words = words_of(column.name).split()
    short = [word for word in words if word in ("disability", "veteran")] or words[:4]
    return scalar("_".join(short) or "group")


def _names_people(column: Column) -> bool:
    """Whether its header is a group's or a label's, as in Unknown Gender or Black."""
    is_label = vocabulary.race_category(column.name) or vocabulary.sex_category(column.name)
    return bool(is_label) or column.is_called("race|ethnic\\w*|gender|sex|female|male|wom[ae]n|men")


def _is_sex_flag(column: Column) -> bool:
    is_named = column.is_called("^(is )?(female|male|woman|man)( yn| flag)?$")
    return is_named and bool(column.sizes) and all(_is_tick(v, column) for v in column.sizes)


def _flag_lines(flag: Column) -> list[str]:
    sexes = ("Male", "Female") if flag.is_called("female|woman") else ("Female", "Male")
    ticks = {value: vocabulary.yes_or_no(value) for value in flag.sizes}
    pairs = (f"{scalar(value)}: {sexes[yes]}" for value, yes in ticks.items() if yes is not None)
    return [f"    rename: {{{', '.join(pairs)}}}  {GUESS}: a no means the other sex"]


def _opening(name: str, column: Column) -> list[str]:
    return [f"  {name}:", f"    column: {scalar(column.name)}  {GUESS} from its name"]


def _boxes(columns: Sequence[Column], name: str) -> dict[Column, str]:
    """Find yes-or-no columns that are each named for an answer, if there are several."""
    prefix, category = _CATEGORIES[name]
    found, known = {}, 0
    for column in columns:
        words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", column.name)
        answer, has_prefix = re.subn(rf"(?i)^((.*\b({prefix})\W+)|is )", "", words)
        label = category(answer) if len(answer) > 1 else None
        is_own = label or (has_prefix and not words.lower().startswith("is "))
        if is_own and column.distinct < 9 and all(_is_tick(v, column) for v in column.sizes):
            found[column] = label or (DECLINED if vocabulary.is_refusal(answer) else answer)
            known += bool(label)
    return found if known > 1 else {}


def _is_tick(value: str, column: Column) -> bool:
    is_answer = vocabulary.yes_or_no(value) is not None or fold(value) == fold(column.name)
    return is_answer or vocabulary.is_refusal(value) or is_unknown(value)


def _box_lines(boxes: dict[Column, str]) -> list[str]:
    lines = [f"    checkboxes: {listed(box.name for box in boxes)}  {GUESS}: each is one answer"]
    if renamed := {box.name: label for box, label in boxes.items() if box.name != label}:
        lines += ["    rename:", *(f"      {scalar(k)}: {scalar(v)}" for k, v in renamed.items())]
    return lines


def _gap_lines(gap: Column) -> list[str]:
    if gap.numbers is None or (gap.values and set(gap.values) <= {"0", "1"}):
        return _answers(gap)
    unit = next(filter(gap.is_called, _FOURTEEN_MONTHS), "months")
    over = _FOURTEEN_MONTHS[unit]
    return [f"    over: {over}  {GUESS}: the column is in {unit}; {over} is no gap"]


def _age_lines(
    columns: Sequence[Column], applied: Column | None
) -> tuple[list[str], Column | None]:
    why = f"{GUESS}: US law protects people from 40"
    born = (c for c in columns if c.is_called(r"birth\w*|dob|born") and not c.is_called("country"))
    if applied and (birth := next((c for c in born if _holds_births(c)), None)):
        dates = f"born: {scalar(birth.name)}, applied: {scalar(applied.name)}"
        return [f"  age: {{{dates}, bands: [40]}}  {why}"], birth
    age = first(columns, "^((candidate|applicant) )?age( years| at application)?$")
    if age and age.numbers is not None:
        return [f"  age: {{column: {scalar(age.name)}, bands: [40]}}  {why}"], age
    age = age or first(columns, "age (band|group|range|bracket)")
    return [*_opening("age", age), *_answers(age)] if age else [], age


def _holds_births(column: Column) -> bool:
    """An answer such as a refusal may stand among the dates."""
    return bool(column.fields.dropna().str.contains(r"\d\d").mean() > 0.5)


def _asks_origin(column: Column) -> bool:
    read = {
        vocabulary.hispanic_origin(answer)
        for answer in column.values
        if not (
            vocabulary.is_refusal(answer) or vocabulary.is_unanswered(answer) or is_unknown(answer)
        )
    }
    return False in read and (None not in read or column.is_called("hispanic|latino"))


def _holding(columns: Sequence[Column], category: Callable[[str], str | None]) -> Column | None:
    return next((c for c in columns if len(set(map(category, c.values)) - {None}) > 1), None)


def _answers(column: Column) -> list[str]:
    if not column.values:
        return ["    # It has too many different answers to list here."]
    lines = [f"    # Answers: {listed(column.values)}"]
    if refusals := list(filter(vocabulary.is_refusal, column.values)):
        lines.append(f"    # Counted as Declined: {listed(refusals)}")
    if unknown := [v for v in column.values if is_unknown(v) and v not in refusals]:
        lines.append(f"    missing: {listed(unknown)}  {GUESS}: these mean no answer")
    if mark := next((m for m in ";|" if any(m in value for value in column.values)), None):
        lines.append(f'    separator: "{mark}"  {GUESS}: it stands between several answers')
    decorated = [value for value in column.values if re.search(r"^\d+-|\)$", value) and not mark]
    if renamed := {value: race for value in decorated if (race := _plain_race(value))}:
        lines.append(f"    rename:  {GUESS}: the form's notes are not part of the label")
        lines += [f"      {scalar(value)}: {race}" for value, race in sorted(renamed.items())]
    return lines


def _plain_race(answer: str) -> str | None:
    race = vocabulary.eeo1_race(answer)
    return race if race == vocabulary.race_category(answer) else None
