"""The one way to name a group, a place and a time, in every document and message.

A label gets everyday words only if it is recognised whole. Any other is quoted as it stands.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING, Any, Final, Protocol

from audit.cells import DECLINED, cell_name, fold, is_unknown, view_groups, words_of
from audit.documents.formats import EVERYONE, capital, count, group_words, listing
from audit.vocabulary import COMBINED_BY, TWO_OR_MORE, bare, eeo1_race, eeo1_sex, yes_or_no

if TYPE_CHECKING:
    from audit.stats.search.results import Description

EVERYONE_ELSE: Final = "everyone else"
_MOST_VALUES: Final = 3
_ANYONE: Final = re.compile(r"\b(?:applicants|people|candidates)\b", re.IGNORECASE)
_AGES: Final = r"((under|over) )?\d\d(\+| and over| or (over|under)| ?(to( under)?|-|–) ?\d\d)?"
_SINCE_EVER: Final = (
    r"( or (have )?a history (or )?record of having a disability| or previously had a disability"
    r"|( or have| and have not) had one in the past)?"
)
# For what a group's name is about: how its answers say yes and no, and the phrase for each.
_YES_AND_NO: Final = {
    r"(has )?(a )?(disabled|disability)( status)?": (
        (rf"disabled|disability|(yes )?i have a disability{_SINCE_EVER}", "with a disability"),
        (
            rf"not disabled|no disability|(no )?i do not have a disability{_SINCE_EVER}",
            "without a disability",
        ),
    ),
    r"(has )?(a )?(career|employment) gap": (
        ("gap", "with a career gap"),
        ("no gap", "with no career gap"),
    ),
    r"(is )?protected veteran( status)?": (
        (
            r"(i am )?(a )?protected veteran"
            r"|i identify as one or more of the classifications of (a )?protected veterans?( .*)?",
            "who are protected veterans",
        ),
        (r"(i am )?not (a )?protected veteran", "who are not protected veterans"),
    ),
    r"(is )?veteran( status)?": (
        (r"(i am )?(a )?veteran", "who are veterans"),
        (r"(i am )?(not (a )?|non ?)veteran", "who are not veterans"),
    ),
    r"(is )?hispanic( (or )?latino)?( origin)?": (
        ("hispanic( or latino)?", "who are Hispanic or Latino"),
        ("(not|non) hispanic( or latino)?", "who are not Hispanic or Latino"),
    ),
}
_KINDS_OF_JOB: Final = r"job( family| title| function| category)?|family|role|position|department"
_KINDS_OF_FIRM: Final = r"(client|employer|company|firm)( name)?"
_KINDS_OF_HANDLER: Final = r"recruiter|screener|(hiring )?manager|source|client|store|firm|team"
_KINDS_OF_PLACE: Final = (
    r"(work |job )?(location|site|city|office|region|state|country|division|business unit)s?"
)


class Phrases(Protocol):
    """Whatever holds the auditor's own words for labels, as a taxonomy does."""

    @property
    def called(self) -> Mapping[str, Mapping[str, str]]: ...


def who(cell: Mapping[str, str] | None, phrases: Phrases) -> str:
    """Write "Black women with a career gap", for the middle of a sentence."""
    if not cell:
        return EVERYONE_ELSE
    before, nouns, after = [], [], defaultdict(list)
    for group, label in cell.items():
        phrase = phrases.called.get(group, {}).get(label) or _everyday(group, label)
        if not _ANYONE.search(phrase):
            nouns.append(phrase)
            continue
        start, end = (part.strip() for part in _ANYONE.split(phrase, maxsplit=1))
        before.append(start)
        if end:
            after[end.split()[0]].append(end)
    after["who"] += [f"who are {noun}" for noun in nouns[1:]]
    clauses = listing([*after.pop("who"), *after.pop("whose", [])])
    having = listing([*after.pop("with", []), *after.pop("without", [])])
    others = [" ".join(after[word]) for word in sorted(after, key=lambda word: word != "of")]
    return " ".join(
        filter(None, [*before, *(nouns[:1] or ["applicants"]), *others, having, clauses])
    )


def row_name(
    row: Mapping[str, Any], phrases: Phrases, view: str | Sequence[str] | None = None
) -> str:
    """Name the people in a table's row, which by default is in the row's own `view`."""
    cell = row_cell(row, view)
    return capital(who(cell, phrases)) if cell else EVERYONE


def row_who(row: Mapping[str, Any], phrases: Phrases) -> str:
    """Name the people in a table's row, for the middle of a sentence."""
    return who(row_cell(row), phrases)


def others_named(name: str, view: str, phrases: Phrases) -> str:
    """Name those whom a table gives in short form, such as its reference "White · Man"."""
    groups, labels = view_groups(view), name.split(cell_name(["", ""]))
    if name == EVERYONE_ELSE or len(groups) != len(labels):
        return name
    return who(dict(zip(groups, labels, strict=True)), phrases)


def row_cell(row: Mapping[str, Any], view: str | Sequence[str] | None = None) -> dict[str, str]:
    view = row["view"] if view is None else view
    return {g: str(row[g]) for g in (view_groups(view) if isinstance(view, str) else view)}


def where(unit: Mapping[str, str]) -> str:
    """Write "in Warehouse jobs in Newark", "at Store 12" or "whose Source was “Referral”"."""
    parts = []
    for column, value in unit.items():
        kind, is_a_word = words_of(column), bool(re.fullmatch(r"\D{3,}", value))
        if fold(value).startswith(f"{fold(column)} "):
            parts.append((1, f"in {value}"))
        elif re.fullmatch(_KINDS_OF_JOB, kind) and is_a_word and not is_unknown(value):
            parts.append((0, f"in {value} jobs"))
        elif re.fullmatch(_KINDS_OF_PLACE, kind) and is_a_word and not is_unknown(value):
            parts.append((1, f"in {value}"))
        elif re.fullmatch(_KINDS_OF_FIRM, kind) and is_a_word and not is_unknown(value):
            parts.append((1, f"at {value}"))
        elif value and not is_a_word and not is_unknown(value):
            parts.append((1, f"in {column} {value}"))
        else:
            told = f"“{value}”" if value else "blank"
            parts.append((2, f"whose {group_words(column)} was {told}"))
    return " ".join(words for _, words in sorted(parts, key=lambda part: part[0]))


def values_of(column: str) -> str:
    """Write "recruiters", "jobs" or "values of “Team”", for the values of a column."""
    kind = re.sub(r" (name|id)$", "", words_of(column.removesuffix(" (unit)")))
    if kind in ("stratum", "requisition", "req", "job requisition"):
        return "jobs"
    if re.fullmatch(f"{_KINDS_OF_JOB}|{_KINDS_OF_PLACE}|{_KINDS_OF_HANDLER}", kind):
        return re.sub(r"y$", "ie", kind.removesuffix("s")) + "s"
    return f"values of “{column.removesuffix(' (unit)')}”"


def among(values: Mapping[str, Sequence[str]]) -> str:
    """Write "for “Lee” among the recruiters", or "for 12 of the jobs"."""
    parts = [
        f"{listing(f'“{name}”' for name in names)} among the {values_of(column)}"
        if len(names) <= _MOST_VALUES
        else f"{count(len(names))} of the {values_of(column)}"
        for column, names in values.items()
    ]
    return f"for {listing(parts)}" if parts else ""


def when(since: str | date | None, until: str | date | None) -> str:
    """Write "since January 2026", "until June 2026" or "from April to June 2026", or nothing."""
    first, last = (f"{date.fromisoformat(str(day)):%B %Y}" if day else "" for day in (since, until))
    if not (first and last):
        return f"since {first}" if first else f"until {last}" if last else ""
    if first == last:
        return f"in {first}"
    return f"from {first.removesuffix(last[-5:])} to {last}"


def subject(found: "Description", phrases: Phrases) -> str:
    """Say who and where, as in "women in Newark"."""
    return f"{who(found.cell, phrases)} {where(found.unit)}".strip()


def title(found: "Description", phrases: Phrases) -> str:
    """Say who, where and when, as in "women in Newark since January 2026"."""
    return f"{subject(found, phrases)} {when(found.since, found.until)}".strip()


def _everyday(group: str, label: str) -> str:
    """Give a label's phrase, in the form that the config's `called` takes."""
    name, about = group_words(group), words_of(group)
    if label == DECLINED:
        return f"applicants who declined the question on {name}"
    if is_unknown(label):
        spelt = "" if fold(label) == "missing" else f" (“{label}”)"
        return f"applicants with no answer on {name}{spelt}"
    if re.search(r"race|ethnic", about) and (words := _race(label)):
        return words
    # A lone letter may be a code for anything.
    if re.fullmatch(r"(gender|sex)( identity)?", about) and len(label) > 1 and "(" not in label:
        if sex := eeo1_sex(label):
            return "women" if sex == "Female" else "men"
        if re.fullmatch("non ?binary", bare(label)):
            return "non-binary applicants"
    if re.fullmatch(r"age( band| group| range)?", about) and re.fullmatch(_AGES, fold(label)):
        return f"applicants aged {fold(label)}"
    if words := _yes_or_no(about, label):
        return f"applicants {words}"
    if yes_or_no(label) is not None or re.match(r"(yes|no|i)\b", fold(label)):
        return f"applicants whose answer on {name} is “{label}”"
    return f"applicants whose {name} is “{label}”"


def _race(label: str) -> str | None:
    if COMBINED_BY in label:
        return f"applicants who are {listing(label.split(COMBINED_BY))}"
    if (race := eeo1_race(label)) == TWO_OR_MORE:
        return "applicants of two or more races"
    return f"{label} applicants" if race else None


def _yes_or_no(about: str, label: str) -> str | None:
    said = None if label.isdigit() else yes_or_no(label)
    for topic, answers in _YES_AND_NO.items():
        for is_yes, (spellings, words) in zip((True, False), answers, strict=True):
            if said is is_yes and re.fullmatch(topic, about):
                return words
            if "(" not in label and re.fullmatch(spellings, bare(label)):
                # "Gap" alone could be any gap.
                return words if "career" not in words or "gap" in about else None
    return None
