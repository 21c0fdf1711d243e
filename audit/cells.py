"""What identifies a cell: groups, their labels, and the views that cross them."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, timedelta
from functools import cache
from typing import Final, Literal

from pydantic import BaseModel

MISSING: Final = "Missing"
DECLINED: Final = "Declined"
UNKNOWN_LABELS: Final = (DECLINED, MISSING)
OVERALL: Final = "overall"
SPARSE_BELOW: Final = 30

INVISIBLE: Final = (
    "\u00ad\u034f\u061c\u180e\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
    "\u2060\u2061\u2062\u2063\u2064\u2066\u2067\u2068\u2069\ufe0e\ufe0f\ufeff"
)
"""Marks that take no room, and that copying from a web page leaves in text."""

_WITHOUT_INVISIBLE: Final = dict.fromkeys(map(ord, INVISIBLE))
_NO_ANSWER: Final = re.compile(
    r"((race|ethnicity|gender|sex|other|or|declined|missing) )*"
    r"(unknown|unk|un(specified|declared|reported|stated|answered|recorded|identified|available)"
    r"|not (specified|provided|reported|known|available|stated|given|answered|recorded|collected"
    r"|captured|declared|indicated|identified|asked|entered|set|applicable)"
    r"|no (answer|response|data|information)( given| provided)?|none (specified|given|provided)"
    r"|did not (answer|respond|specify|disclose|(self )?identify)|n a|null|nan|blank|empty)"
    r"( (race|ethnicity|gender|sex|other|or|declined|missing|unknown|not specified))*"
)

type View = tuple[str, ...]
type Every = Literal["month", "quarter", "year"]


def fold(text: str) -> str:
    """Reduce a spelling to what is left when case, spacing and invisible marks are ignored."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_WITHOUT_INVISIBLE))
    return " ".join(text.casefold().split())


def words_of(text: str) -> str:
    """Give the folded words alone, also of a code such as NOT_STATED or NotStated."""
    spaced = (
        text
        if " " in text
        else re.sub(r"(?<=[a-z])(?=[A-Z][a-z])|(?<=^I)(?=[A-Z][a-z])", " ", text)
    )
    return " ".join(re.findall(r"[^\W_]+", fold(spaced)))


@cache
def is_unknown(label: object) -> bool:
    """Whether a label names no group: Missing, Declined, or an export's own word for no answer.

    None is an answer, as it can mean no religion. The null of a row that sums over a group is not
    unknown.
    """
    if not isinstance(label, str):
        return False
    # A note in brackets, as in "Unknown (United Kingdom)", is no part of the answer.
    text = re.sub(r"(?<=\w) \([^()]*\)$", "", label.strip())
    in_words = _NO_ANSWER.fullmatch(words_of(text))
    return label in UNKNOWN_LABELS or bool(in_words or re.fullmatch(r"[-–—?._]+", fold(text)))


def view_name(view: Iterable[str]) -> str:
    return "+".join(view)


def view_groups(name: str) -> View:
    return tuple(name.split("+")) if name else ()


def cell_name(labels: Iterable[str]) -> str:
    return " · ".join(labels)


class GapGroup(BaseModel, frozen=True):
    """The group that is about career gaps."""

    group: str
    sides: tuple[str, str] | None
    """Its labels for no gap and for a gap, if it is cut in two."""

    months: float | None = None
    """The length that a gap exceeds, if that is known in months."""


class Question(BaseModel, frozen=True):
    """A comparison that was fixed before the results were seen."""

    cell: dict[str, str]
    stage: str | None = None
    """None asks it of every stage."""

    where: dict[str, str] = {}
    against: dict[str, str] | None = None


class Taxonomy(BaseModel, frozen=True):
    """The labels that the audited people hold, and how they are tabulated."""

    levels: dict[str, list[str]]
    """For each group, the labels that split people without overlap, in display order."""

    members: dict[str, dict[str, list[str]]] = {}
    """For a group tabulated "alone or in combination": each shown label and the levels in it."""

    reference: dict[str, str] = {}
    """The declared reference's shown label, for the groups that have one."""

    called: dict[str, dict[str, str]] = {}
    """For a group, the phrase for each label that has its own, such as "Deaf applicants"."""

    views: list[View]
    views_by_place: list[View] | None = None
    """The views that tables give for each unit, stratum and period, if not all of them."""

    career_gap: GapGroup | None = None

    units: dict[str, list[str]] = {}
    """For each column of units, such as sites, its values in display order."""

    periods: list[str] = []
    """The first day of each period that holds an application, as YYYY-MM-DD, in order."""

    every: Every | None = None
    questions: list[Question] = []

    @property
    def unit_names(self) -> tuple[str, ...]:
        return tuple(self.units)

    def by_place(self, *more: View) -> "Taxonomy":
        """Keep only the views that are tabulated place by place, and any `more`."""
        kept = {frozenset(view) for view in (*(self.views_by_place or self.views), *more)}
        kept |= {frozenset(question.cell) for question in self.questions}
        return self.model_copy(update={"views": [v for v in self.views if frozenset(v) in kept]})

    def last_day(self, first_day: str) -> str:
        """Give the end of a period, as YYYY-MM-DD."""
        day = date.fromisoformat(first_day)
        months = day.month - 1 + {"month": 1, "quarter": 3}.get(self.every or "", 12)
        return (date(day.year + months // 12, months % 12 + 1, 1) - timedelta(1)).isoformat()

    def period_name(self, any_day: str) -> str:
        """Name the period that holds a day, as in April 2026, Q2 2026 or 2026."""
        day = date.fromisoformat(any_day)
        part = {"month": f"{day:%B} ", "quarter": f"Q{(day.month + 2) // 3} "}
        return f"{part.get(self.every or '', '')}{day.year}"

    @property
    def groups(self) -> View:
        return tuple(self.levels)

    def shown(self, group: str) -> dict[str, list[str]]:
        """Map each label that a table shows for the group to the levels it covers."""
        return self.members.get(group) or {level: [level] for level in self.levels[group]}

    def overlaps(self, view: View) -> bool:
        """Whether one person can be in several of the view's cells."""
        return any(group in self.members for group in view)

    def reference_cell(self, view: View) -> tuple[str, ...] | None:
        if not all(group in self.reference for group in view):
            return None
        return tuple(self.reference[group] for group in view)
