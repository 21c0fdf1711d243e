"""Place the audit's labels in the EEO-1 categories that Local Law 144 uses."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final

import pandas as pd

from audit.cells import Taxonomy, fold, is_unknown
from audit.config.measures import Ll144
from audit.errors import AuditError, suggest
from audit.vocabulary import (
    COMBINED_BY,
    EEO1_RACES,
    EEO1_SEXES,
    eeo1_race,
    eeo1_sex,
    has_no_category,
    is_standard,
    only_denies_hispanic,
    race_category,
    sex_category,
)

IN_CATEGORY: Final = "category"
UNKNOWN: Final = "unknown"
OUTSIDE: Final = "outside"
CATEGORIES: Final = {"sex": EEO1_SEXES, "race": EEO1_RACES}

_RECOGNISE: Final = {"sex": sex_category, "race": race_category}


@dataclass(frozen=True)
class Axis:
    """Where the labels of the sex group, or of the race group, belong."""

    places: dict[str, str]
    """For each label, its EEO-1 category, UNKNOWN or OUTSIDE."""

    names: dict[str, str]
    """For each category, what the tables call it."""


def place_labels(
    cells: pd.DataFrame, people: pd.Series, taxonomy: Taxonomy, settings: Ll144
) -> dict[str, Axis]:
    chosen, axes = _chosen_categories(settings.categories), {}
    for axis, group in settings.groups.items():
        places = {label: _place(label, axis, chosen) for label in taxonomy.levels[group]}
        sizes = people.groupby(cells[group].to_numpy()).sum().to_dict()
        _refuse_unplaced(axis, group, places, sizes, chosen)
        axes[axis] = Axis(places, {name: _name(name, places) for name in CATEGORIES[axis]})
    return axes


def _chosen_categories(given: Mapping[str, str]) -> dict[str, str]:
    for label, category in given.items():
        if is_unknown(label):
            raise AuditError(
                f"ll144.categories: {label} cannot be given a category, because the rule does not "
                "allow inferred demographics. Remove it."
            )
        if not (race_category(category) or sex_category(category) or fold(category) == OUTSIDE):
            choices = [*EEO1_SEXES, *EEO1_RACES, OUTSIDE]
            remedy = suggest(category, choices) or f" Use one of {', '.join(choices)}."
            raise AuditError(f'll144.categories: "{category}" is not an EEO-1 category.{remedy}')
    return {fold(label): category for label, category in given.items()}


def _answers(label: str, chosen: Mapping[str, str]) -> list[str]:
    """Split a label into the answers that were given, as `categories` rewrites them."""
    parts = [label] if fold(label) in chosen else label.split(COMBINED_BY)
    races = [part for part in parts if not only_denies_hispanic(part)]
    return [chosen.get(fold(part), part) for part in races or parts]


def _place(label: str, axis: str, chosen: Mapping[str, str]) -> str:
    if is_unknown(label):
        return UNKNOWN
    named = {_RECOGNISE[axis](answer) or OUTSIDE for answer in _answers(label, chosen)}
    if len(named) == 1:
        return named.pop()
    return (axis == "race" and eeo1_race(COMBINED_BY.join(named))) or OUTSIDE


def _refuse_unplaced(
    axis: str,
    group: str,
    places: Mapping[str, str],
    sizes: Mapping[str, int],
    chosen: Mapping[str, str],
) -> None:
    """Stop where people who have a category would be left out for the way that it is spelt."""
    answered = [label for label, place in places.items() if place != UNKNOWN]
    example = CATEGORIES[axis][0]
    if answered and all(places[label] == OUTSIDE for label in answered):
        raise AuditError(
            f'll144.{axis}: no label of the group "{group}" is an EEO-1 category. Check that this '
            "is the right group, or give each label its category, as in "
            f"`categories: {{{_quoted(answered[0])}: {example}}}`."
        )
    unplaced: Counter[str] = Counter()
    for label in answered:
        for answer in _answers(label, chosen):
            if not (_RECOGNISE[axis](answer) or has_no_category(answer) or fold(answer) == OUTSIDE):
                unplaced[answer] += sizes.get(label, 0)
    if unknown := unplaced.most_common():
        named = ", ".join(f"{_quoted(answer)} ({size:,})" for answer, size in unknown)
        entries = ", ".join(f"{_quoted(answer)}: CATEGORY" for answer, _ in unknown)
        raise AuditError(
            f'll144.{axis}: the group "{group}" has answers whose EEO-1 category is not known: '
            f"{named}. Give each its category under ll144.categories, as in "
            f"`categories: {{{entries}}}`. CATEGORY is one of {'; '.join(CATEGORIES[axis])}; or "
            f"{OUTSIDE}, if none fits. List a refusal under declined in groups.{group} instead."
        )


def _quoted(label: str) -> str:
    return json.dumps(label, ensure_ascii=False)


def _name(category: str, places: Mapping[str, str]) -> str:
    """Keep the auditor's own spelling of a category, if it has no other label."""
    labels = [
        label for label, place in places.items() if place == category and COMBINED_BY not in label
    ]
    if len(labels) == 1 and is_standard(labels[0]):
        spelt = eeo1_race(labels[0]) or eeo1_sex(labels[0])
        return labels[0] if spelt == category else category
    return category
