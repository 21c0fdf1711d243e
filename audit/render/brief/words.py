"""Everyday words for cells, bands and rates."""

import re
from collections.abc import Mapping
from typing import Final

from audit.cells import DECLINED, MISSING, OVERALL, fold
from audit.release import About, Figure, Metric, People, Percent, Rate, Size
from audit.render.formats import count, group_words, listing
from audit.vocabulary import COMBINED_BY, TWO_OR_MORE, eeo1_race, eeo1_sex

WITHHELD: Final = "withheld"

_GENDER_GROUP: Final = re.compile(r"(gender|sex)(_identity)?", re.IGNORECASE)
_RACE_GROUP: Final = re.compile(r"race|ethnic", re.IGNORECASE)


def who(cell: Mapping[str, str], about: About) -> str:
    """Write "Black women with a career gap", or for any other group "applicants whose ... is"."""
    adjectives, noun, phrases, clauses = [], "applicants", [], []
    gap = about.career_gap
    for group, label in cell.items():
        name, is_gender = group_words(group), _GENDER_GROUP.fullmatch(group)
        race = eeo1_race(label) if _RACE_GROUP.search(group) and COMBINED_BY not in label else None
        if label == MISSING:
            clauses.append(f"whose {name} is not on record")
        elif label == DECLINED:
            clauses.append(f"who chose not to give their {name}")
        elif gap and group == gap.group and label in (gap.gap, gap.no_gap):
            phrases.append(f"with {'a' if label == gap.gap else 'no'} career gap")
        elif is_gender and noun == "applicants" and (sex := _plain_sex(label)):
            noun = "women" if sex == "Female" else "men"
        elif is_gender and re.fullmatch("non[- ]?binary", fold(label)):
            adjectives.append("non-binary")
        elif race == TWO_OR_MORE:
            phrases.insert(0, "of two or more races")
        elif race:
            adjectives.insert(0, label)
        else:
            clauses.append(f"whose {name} is “{label}”")
    return " ".join(filter(None, [*adjectives, noun, *phrases, listing(clauses)]))


def whom(cell: Mapping[str, str] | None, metric: Metric, about: About) -> str:
    """Name the people in a rate. None is everyone else."""
    qualified = "qualified " if metric == "false_negative" else ""
    return f"other {qualified}applicants" if cell is None else qualified + who(cell, about)


def where(stage: str) -> str:
    return "across all stages" if stage == OVERALL else f"at the {group_words(stage)} stage"


def outcome(metric: Metric) -> str:
    return "passed" if metric == "selection" else "were rejected"


def percent_words(band: Percent, to: str = " to ") -> str:
    if band.at_least == 0:
        return f"under {band.under}%"
    if band.under == 100:
        return f"{band.at_least}% or more"
    return f"{band.at_least}{'%' if to == ' to ' else ''}{to}{band.under}%"


def size_words(people: People, to: str = " to ") -> str:
    if not isinstance(people, Size):
        return WITHHELD
    return f"{count(people.at_least)}{to}{count(people.under - 1)}"


def rate_cell(figure: Figure | None) -> str:
    return percent_words(figure.percent, "–") if isinstance(figure, Rate) else WITHHELD


def size_cell(figure: Figure | None) -> str:
    return size_words(figure.people, "–") if isinstance(figure, Rate) else WITHHELD


def numbered(noun: str, numbers: list[int]) -> str:
    """Write "finding 2" or "findings 1 to 4 and 7"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    parts = [
        part
        for run in runs
        for part in ([f"{run[0]} to {run[-1]}"] if len(run) > 2 else map(str, run))
    ]
    return f"{noun}{'s' if len(numbers) > 1 else ''} {listing(parts)}"


def sentence(text: str) -> str:
    """End the auditor's words with a full stop if they have none."""
    return text if text.endswith((".", "!", "?", "。", "”", '"')) else f"{text}."


def _plain_sex(label: str) -> str | None:
    # A lone letter may be a code for anything.
    return eeo1_sex(label) if len(label) > 1 and "(" not in label else None
