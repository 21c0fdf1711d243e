"""Everyday words for cells, bands and rates."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import Final

from audit.analyses.disclosure.release import About, Metric, Percent, Placed, Release, Size
from audit.cells import DECLINED, MISSING, OVERALL, fold
from audit.documents.formats import count, group_words, listing
from audit.vocabulary import COMBINED_BY, TWO_OR_MORE, eeo1_race, eeo1_sex

_OUTCOMES: Final[dict[Metric, str]] = {
    "selection": "passed",
    "false_negative": "were rejected",
    "advancement": "were moved forward",
}
_GENDER_GROUP: Final = re.compile(r"(gender|sex)(_identity)?", re.IGNORECASE)
_RACE_GROUP: Final = re.compile(r"race|ethnic", re.IGNORECASE)
_AGE_GROUP: Final = re.compile(r"age(_band|_group|_range)?", re.IGNORECASE)
_AGES: Final = re.compile(r"((under|over) )?\d\d\b", re.IGNORECASE)
_DISABILITY_GROUP: Final = re.compile(r"disabled|disability(_status)?", re.IGNORECASE)


def who(cell: Mapping[str, str], about: About) -> str:
    """Write "Black women with a career gap", or for any other group "applicants whose ... is"."""
    parts: dict[str, list[str]] = defaultdict(list)
    for group, label in cell.items():
        place, words = _everyday(group, label, about) or ("clause", _clause(group, label))
        if place == "noun" and parts[place]:
            place, words = "clause", _clause(group, label)
        parts[place].append(words)
    name = [*parts["race"], *parts["adjective"], *(parts["noun"] or ["applicants"])]
    name += [*parts["phrase"], listing(parts["with"]), listing(parts["clause"])]
    return " ".join(filter(None, name))


def _everyday(group: str, label: str, about: About) -> tuple[str, str] | None:
    """Give the usual words for a label, if it has any, and their place in the name."""
    gap, answer, is_gender = about.career_gap, fold(label), _GENDER_GROUP.fullmatch(group)
    if gap and group == gap.group and label in (gap.gap, gap.no_gap):
        return "with", f"with {'a' if label == gap.gap else 'no'} career gap"
    if _DISABILITY_GROUP.fullmatch(group) and answer in ("yes", "no"):
        return "with", f"with {'a' if answer == 'yes' else 'no'} disability"
    if _AGE_GROUP.fullmatch(group) and _AGES.match(label):
        return "phrase", f"aged {label.lower()}"
    if is_gender and (sex := _plain_sex(label)):
        return "noun", "women" if sex == "Female" else "men"
    if is_gender and re.fullmatch("non[- ]?binary", answer):
        return "adjective", "non-binary"
    if _RACE_GROUP.search(group) and COMBINED_BY not in label and (race := eeo1_race(label)):
        return ("phrase", "of two or more races") if race == TWO_OR_MORE else ("race", label)
    return None


def _clause(group: str, label: str) -> str:
    name = group_words(group)
    if label == MISSING:
        return f"whose {name} is not on record"
    if label == DECLINED:
        return f"who chose not to give their {name}"
    if fold(label) in ("yes", "no"):
        return f"who are marked “{label}” for {name}"
    return f"whose {name} is “{label}”"


def whom(cell: Mapping[str, str] | None, metric: Metric, about: About) -> str:
    """Name the people in a rate. None is everyone else."""
    qualified = "qualified " if metric == "false_negative" else ""
    return f"other {qualified}applicants" if cell is None else qualified + who(cell, about)


def where(stage: str) -> str:
    return "across all stages" if stage == OVERALL else f"at the {group_words(stage)} stage"


def outcome(metric: Metric) -> str:
    return _OUTCOMES[metric]


def percent_words(band: Percent, to: str = " to ") -> str:
    if band.under - band.at_least == 100:
        return "an unknown share"
    if band.at_least == 0:
        return f"under {band.under}%"
    if band.under == 100:
        return f"{band.at_least}% or more"
    return f"{band.at_least}{'%' if to == ' to ' else ''}{to}{band.under}%"


def size_words(people: Size, to: str = " to ") -> str:
    return f"{count(people.at_least)}{to}{count(people.under - 1)}"


def confined_to(placed: Placed) -> str:
    """Write "in Sales (department), from April 2026", or nothing for the whole audit."""
    places = [f"{label} ({unit.lower()})" for unit, label in placed.units.items()]
    if placed.in_unnamed_unit:
        places = [f"one part of {listing(places)}" if places else "one location or unit"]
    parts = [f"in {listing(places)}"] * bool(places)
    days = {"from": placed.since, "until": placed.until}
    dates = " ".join(f"{word} {day:%B %Y}" for word, day in days.items() if day)
    return ", ".join([*parts, dates] if dates else parts)


def counted(release: Release) -> str:
    """Name what the sizes count."""
    return "people" if release.counts_people else "applications"


def sentence(text: str) -> str:
    """End the auditor's words with a full stop if they have none."""
    return text if text.endswith((".", "!", "?", "。", "”", '"')) else f"{text}."


def _plain_sex(label: str) -> str | None:
    # A lone letter may be a code for anything.
    return eeo1_sex(label) if len(label) > 1 and "(" not in label else None
