"""Turn each applicant's answers into one label for each group."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import prod

import numpy as np
import pandas as pd

from audit.analyses.intake.answers import NOT_HISPANIC, Spellings, band_numbers
from audit.analyses.intake.artifacts import Recoding, Recodings
from audit.cells import (
    DECLINED,
    MISSING,
    UNKNOWN_LABELS,
    GapGroup,
    Taxonomy,
    View,
    fold,
    is_unknown,
    view_name,
)
from audit.config.intake.groups import Group
from audit.errors import AuditError, suggest
from audit.reading import limits
from audit.reading.problems import Problems, quote_all
from audit.reading.values import common_spellings, distinct, match_key, respelt
from audit.vocabulary import COMBINED_BY, HISPANIC, is_standard, yes_or_no


@dataclass(frozen=True)
class _Mapped:
    labels: pd.Categorical
    members: dict[str, list[str]] = field(default_factory=dict)
    changed: list[Recoding] = field(default_factory=list)


def map_taxonomy(
    answers: pd.DataFrame,
    people: pd.Series,
    groups: Mapping[str, Group],
    views: list[View],
    reference: Mapping[str, str],
) -> tuple[pd.DataFrame, Taxonomy, Recodings]:
    """Give each record's labels, the taxonomy that they make, and the answers that were recoded."""
    problems, mapped, declared, called = Problems(), {}, {}, {}
    for name, group in groups.items():
        with problems.gathered():
            mapped[name] = one = _map_group(answers, people, name, group)
            if name in reference and not one.members:
                mapped[name] = one = _with_empty_reference(one, name, reference[name], group)
            shown = list(one.members or one.labels.categories)
            called[name] = _phrases(name, group, shown)
            # Where nobody's label is known, there is nothing for a reference to be mistaken for.
            if name in reference and not all(map(is_unknown, shown)):
                declared[name] = _find_reference(name, reference[name], group, shown)
    problems.raise_any()
    levels = {name: list(one.labels.categories) for name, one in mapped.items()}
    gaps = filter(None, (_gap_group(name, group, levels[name]) for name, group in groups.items()))
    taxonomy = Taxonomy(
        levels=levels,
        career_gap=max(gaps, key=lambda gap: bool(gap.sides), default=None),
        members={name: one.members for name, one in mapped.items() if one.members},
        reference=declared,
        called={name: phrases for name, phrases in called.items() if phrases},
        views=views,
    )
    _refuse_too_many_cells(taxonomy)
    cells = pd.DataFrame({name: one.labels for name, one in mapped.items()}, index=answers.index)
    return cells, taxonomy, Recodings(changed=[r for one in mapped.values() for r in one.changed])


def count_left_out(
    left: pd.DataFrame, groups: Mapping[str, Group], taxonomy: Taxonomy
) -> pd.DataFrame:
    """Count the rows left out by reason, job and cell. A label may be one that nobody else has."""
    parts = tuple(f"{name}+" for name in groups)
    table = left[[name for name in left if not name.startswith(parts)]].copy()
    for name, group in groups.items():
        table[name] = MISSING
        if any(part.startswith(f"{name}+") for part in left):
            # More combinations than a group may have are no reason to stop here.
            with suppress(AuditError):
                labels = _map_group(left, left["left_out"], name, group).labels
                table[name] = respelt(pd.Series(labels), taxonomy.levels[name])
    keys = list(table.columns.drop("left_out"))
    summed = table.groupby(keys, as_index=False, observed=True)["left_out"].sum()
    summed = summed[summed["left_out"] > 0].astype(dict.fromkeys(keys, "str"))
    return summed.sort_values(keys, ignore_index=True)


def _map_group(answers: pd.DataFrame, people: pd.Series, name: str, group: Group) -> _Mapped:
    own = answers[[part for part in answers.columns if part.startswith(f"{name}+")]]
    return _band(own, name, group) if group.is_numeric else _label(own, people, name, group)


def band_names(name: str, group: Group) -> list[str]:
    """Name the parts of a numeric group, lowest first."""
    if group.labels:
        return group.labels
    if group.over is None:
        middle = [f"{low:.10g} to under {high:.10g}" for low, high in pairwise(group.bands)]
        names = [f"Under {group.bands[0]:.10g}", *middle, f"{group.bands[-1]:.10g} and over"]
    elif group.is_career_gap(name):
        names = ["No gap", "Gap"]
    else:
        names = [f"{group.over:.10g} or under", f"Over {group.over:.10g}"]
    return [Spellings(group).meaning(band) for band in names]


def _gap_group(name: str, group: Group, levels: list[str]) -> GapGroup | None:
    """Recognise a career gap by its source or name, or by the labels Gap and No gap."""
    named = group.is_career_gap(name)
    if named and group.over is not None:
        in_months = group.employment or "month" in (group.column or "").lower()
        no_gap, gap = band_names(name, group)
        return GapGroup(group=name, sides=(no_gap, gap), months=group.over if in_months else None)
    sides = {
        {"gap": True, "no gap": False}.get(fold(label), yes_or_no(label) if named else None): label
        for label in levels
        if is_standard(label) or label in ("0", "1")
    }
    if True in sides and False in sides:
        return GapGroup(group=name, sides=(sides[False], sides[True]))
    return GapGroup(group=name, sides=None) if named else None


def _phrases(name: str, group: Group, shown: list[str]) -> dict[str, str]:
    """Give the config's phrases, under the labels as the data spell them."""
    gap, labels = _gap_group(name, group, shown), {match_key(label): label for label in shown}
    usual = ("applicants with no career gap", "applicants with a career gap")
    phrases = dict(zip(gap.sides, usual, strict=True)) if gap and gap.sides else {}
    for given, phrase in group.called.items():
        label = labels.get(match_key(given)) or labels.get(
            match_key(Spellings(group).meaning(given))
        )
        if not label:
            raise AuditError(
                f'groups.{name}.called: no applicant has the label "{given}".'
                f"{suggest(given, shown)} Choose from {quote_all(shown)}, or remove it."
            )
        phrases[label] = phrase
    return phrases


def _band(answers: pd.DataFrame, name: str, group: Group) -> _Mapped:
    numbers = answers[f"{name}+number"].to_numpy()
    names = [*band_names(name, group), DECLINED, MISSING]
    codes = band_numbers(numbers, group)
    codes[np.isnan(numbers)] = len(names) - 1
    codes[answers[f"{name}+declined"].to_numpy()] = len(names) - 2
    held = [band for band, n in zip(names, np.bincount(codes), strict=False) if n]
    return _Mapped(pd.Categorical(names).set_categories(list(dict.fromkeys(held))).take(codes))


def _label(answers: pd.DataFrame, people: pd.Series, name: str, group: Group) -> _Mapped:
    codes, given = _combinations(answers)
    sizes = np.bincount(codes, people, len(given)).astype(int).tolist()
    spellings = Spellings(group)
    meant = [_meant(row, name, group, spellings) for row in given]
    shown = common_spellings((p, n) for parts, n in zip(meant, sizes, strict=True) for p in parts)
    shown |= {match_key(label): label for label in (*group.rename.values(), *UNKNOWN_LABELS)}
    parts = [_in_order({shown[match_key(part)] for part in row}) for row in meant]
    labels = [COMBINED_BY.join(row) for row in parts]
    held = dict(zip(labels, parts, strict=True))
    if len(held) > limits.LEVELS:
        raise AuditError(
            f"groups.{name}: the answers make {len(held):,} different combinations, and the limit "
            f"is {limits.LEVELS}. Use rename to join detailed answers under broader labels."
        )
    levels = _in_order(set(held))
    members = {}
    if group.tabulate == "alone_or_in_combination" and any(len(row) > 1 for row in held.values()):
        singles = _in_order({part for row in held.values() for part in row})
        members = {one: [level for level in levels if one in held[level]] for one in singles}
    changed: Counter[tuple[str, str]] = Counter()
    for row, label, size in zip(given, labels, sizes, strict=True):
        if size and (answer := " | ".join(filter(None, row.values()))) not in (label, ""):
            changed[label, answer] += size
    recodings = [
        Recoding(group=name, answer=answer, label=label, people=size)
        for (label, answer), size in sorted(changed.items())
    ]
    return _Mapped(pd.Categorical(labels).set_categories(levels).take(codes), members, recodings)


def _combinations(answers: pd.DataFrame) -> tuple[np.ndarray, list[dict[str, str]]]:
    """Number the distinct rows, and give each one's values."""
    codes = np.zeros(len(answers), dtype=np.int64)
    rows: list[dict[str, str]] = [{}]
    for part in answers.columns:
        own, values = distinct(answers[part])
        # A blank's code is -1, and its value is the last.
        codes *= len(values)
        codes += own
        codes[own < 0] += len(values)
        codes, pairs = pd.factorize(codes, size_hint=len(values))
        rows = [rows[pair // len(values)] | {part: values[pair % len(values)]} for pair in pairs]
    return codes, rows


def _meant(row: Mapping[str, str], name: str, group: Group, spellings: Spellings) -> list[str]:
    """Give what one person's answers stand for. Any real answer outweighs a refusal or a blank."""
    origin = row.get(f"{name}+hispanic", MISSING)
    meant = [MISSING if origin == NOT_HISPANIC else spellings.meaning(origin)]
    if origin == HISPANIC and group.hispanic and group.hispanic.rule == "overrides":
        return meant
    for part, answer in row.items():
        if part != f"{name}+hispanic":
            meant += spellings.parts(answer)
    known = [label for label in meant if not is_unknown(label)]
    return known or [min(meant, key=lambda label: (label != DECLINED, label == MISSING, label))]


def _in_order(labels: set[str]) -> list[str]:
    return sorted(labels, key=lambda label: (is_unknown(label), fold(label), label))


def _with_empty_reference(one: _Mapped, name: str, wanted: str, group: Group) -> _Mapped:
    """Keep a reference that nobody holds, where the group's own settings show it is no typo."""
    held = list(one.labels.categories)
    named = band_names(name, group) if group.is_numeric else list(group.rename.values())
    label = next((label for label in named if match_key(label) == match_key(wanted)), MISSING)
    if label in held or is_unknown(label) or all(map(is_unknown, held)):
        return one
    order = [*named, DECLINED, MISSING] if group.is_numeric else _in_order({label, *held})
    levels = [level for level in dict.fromkeys(order) if level in (label, *held)]
    return replace(one, labels=one.labels.set_categories(levels))


def _find_reference(name: str, wanted: str, group: Group, shown: Sequence[str]) -> str:
    known = {match_key(label): label for label in shown if not is_unknown(label)}
    meant = Spellings(group).meaning(wanted)
    if found := known.get(match_key(wanted)) or known.get(match_key(meant)):
        return found
    if is_unknown(meant):
        raise AuditError(f"reference.{name}: {meant} is never a reference. Name another label.")
    raise AuditError(
        f'reference.{name}: no applicant has the label "{wanted}".{suggest(wanted, known.values())}'
        f" Choose from {quote_all(known.values())}, or remove it."
    )


def _refuse_too_many_cells(taxonomy: Taxonomy) -> None:
    for view in taxonomy.views:
        sizes = [len(taxonomy.shown(group)) for group in view]
        if prod(sizes) > limits.CELLS:
            raise AuditError(
                f"The view {view_name(view)} has {' × '.join(map(str, sizes))} = {prod(sizes):,} "
                f"cells, and the limit is {limits.CELLS:,}. List smaller crossings under views."
            )
