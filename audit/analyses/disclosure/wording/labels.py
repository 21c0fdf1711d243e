"""Find rare labels, and small groups with a count or an outcome, in typed text."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Final

from audit.analyses.disclosure.release import Cell
from audit.analyses.disclosure.wording.places import refuse
from audit.cells import fold
from audit.vocabulary import COMBINED_BY, eeo1_race, eeo1_sex, is_standard, yes_or_no

type Label = tuple[str, str]
"""A group, a unit or "stage", and one of its values."""

_ENDINGS: Final = re.compile(r"(?<=\w{3})(ish|is[mt]|an|ese|ic|ity|ed|ing|[aeioysx])+$")
_SEXES: Final = {"Female": ("woman", "women", "female"), "Male": ("man", "men", "male")}
_FEW: Final = r"(?<![\w.,-])(\d|10|one|two|three|four|five|six|seven|eight|nine|ten)\b(?![.,-]?\d)"
_MONTH: Final = (
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|\w*ber)?"
)
_NOT_OF_APPLICANTS: Final = re.compile(
    rf"\b\d\d? {_MONTH}\b|\b{_MONTH} \d\d?\b|{_FEW} ?(point|day|week|month|year)"
    rf"|{_FEW} (hiring )?(reviewer|interviewer|recruiter|manager)s?\b(?! (applic|cand))"
)
_COUNT: Final = re.compile(rf"{_FEW}|\d ?%|\b(both|sole|only|none|half)\b")
_OUTCOME: Final = re.compile(
    r"\b(reject|fail|(pass|advanc|select|shortlist|interview|offer|accept|hir|progress)ed|denied"
    r"|unsuccessful|(screen|turn|filter|knock|rul|weed)\w* (\w+ ){0,3}(out|down|away)"
    r"|g[eo]t (through|past|an? )|hires\b|offers\b|lost out"
    r"|(not|never|\w+n t) (pass|advance|progress|make it|hire|select|shortlist|interview|offer))"
)
_FEW_OR_ALL: Final = re.compile(
    rf"{_FEW}(?! ?%)|\b(none|nobody|zero|both|sole|lone|a single|the only|100 ?%|0 ?%)(?!\w)"
    r"|\b(all|every|each|no)\b(\W+\w+){1,7}(?<!who)(?<!that) (were|was|passed|failed)\b"
    r"|\b(did not|didn.t|never|(has|have) not) \w+ (an?|any)\b|[^e]ed no\b"
)
_FINDING_ID: Final = re.compile(r"\bf-[0-9a-f]{8}\b")


@dataclass(frozen=True)
class LabelScreen:
    labels: Collection[Label]
    secret: Collection[Label]
    """The labels that may not appear at all."""

    is_small: Callable[[Cell], bool]
    finding_ids: Collection[str]
    """Those that are public. Any other could be traced to the labels that it is made from."""

    def refuse_leaks(self, typed: Mapping[str, str]) -> None:
        refuse(typed, {place: self._problem(fold(text)) for place, text in typed.items()})

    def _problem(self, text: str) -> str | None:
        if held := set(_FINDING_ID.findall(text)) - set(map(fold, self.finding_ids)):
            return (
                f"holds {min(held).capitalize()}, the id of a finding that the brief leaves out. "
                "Keep it under findings, and take it out of the text."
            )
        named = self._named_in(text)
        if rare := [label for group, label in named if (group, label) in self.secret]:
            return (
                f'names "{rare[0]}", an answer that could identify those who gave it. Reword it, '
                "or list the label under disclosure.publishable if it is safe to name."
            )
        has_outcome = _OUTCOME.search(" ".join(_words(text)))
        counts = _NOT_OF_APPLICANTS.sub("", text)
        small = next(filter(self.is_small, _cells(named)), None)
        if small and (has_outcome or _COUNT.search(counts)):
            return (
                f"gives a count or an outcome for a group that is too small to describe "
                f"({', '.join(small.values())}). Say what will change without naming them."
            )
        if has_outcome and any(_cells(named)) and _FEW_OR_ALL.search(counts):
            return "says how few of a group, or that all of it, had an outcome. Leave that out."
        return None

    @cached_property
    def _by_name(self) -> dict[str | None, list[Label]]:
        """Labels by their stems, and by their EEO-1 race, which has other names as well."""
        spelt: dict[str | None, list[Label]] = defaultdict(list)
        for label in self.labels:
            for spelling in _spellings(*label):
                spelt[_stem(_words(spelling))].append(label)
            if COMBINED_BY not in label[1] and (race := eeo1_race(label[1])):
                spelt[race].append(label)
        return spelt

    def _named_in(self, text: str) -> list[Label]:
        # Many scripts are written without spaces.
        named = [one for one in self.labels if not _has_latin(one[1]) and fold(one[1]) in text]
        words, start = _words(text), 0
        while start < len(words):
            # The longest match wins, so that "American Indian" does not name a rare "Indian".
            for end in range(len(words), start, -1):
                race = eeo1_race(" ".join(words[start:end]).removesuffix("s"))
                if found := self._by_name.get(_stem(words[start:end])) or self._by_name.get(race):
                    named += [one for one in found if one not in self.secret] or found
                    start = end - 1
                    break
            start += 1
        return list(dict.fromkeys(named))


def _spellings(group: str, label: str) -> Iterator[str]:
    if yes_or_no(label):
        yield from (group, group.removesuffix("_status").replace("disability", "disabled"))
    elif sex := eeo1_sex(label):
        yield from _SEXES[sex]
    elif yes_or_no(label) is None:
        parts = [] if COMBINED_BY in label else re.split(r"[,;/()]| - | or | and ", label)
        # Part of an applicant's own words may be a form's, as in "Yes, epilepsy".
        own = [
            part.strip() for part in parts if is_standard(label) or not is_standard(part.strip())
        ]
        telling = [part for part in own if not re.fullmatch(_FEW, fold(part))]
        yield from (one for one in (label, *telling) if one[2:] or (one[1:] and one.isupper()))


def _cells(named: list[Label]) -> Iterator[Cell]:
    for size in range(1, 5):
        for labels in combinations(named, size):
            if len(cell := dict(labels)) == size and set(cell) != {"stage"}:
                yield cell


def _words(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", fold(text))
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def _stem(words: list[str]) -> str:
    return _ENDINGS.sub("", "".join(words))


def _has_latin(label: str) -> bool:
    return label.isascii() or bool(re.search("[a-z]", fold(label)))
