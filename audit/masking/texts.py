"""Find every personal detail in applications, and put a mark or a stand-in in its place."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Final, Self

import pandas as pd

from audit.cells import is_unknown
from audit.config.masking import Masking
from audit.config.model import AuditConfig
from audit.masking.details import SENTENCE, Details, Kind, Span, any_of
from audit.masking.names import NAME_HEADERS, Finder, find_names
from audit.reading.header import header_key

_MARKS: Final[dict[Kind, str]] = {"name": "[name]", "pronoun": "[pronoun]", "cut": ""}
_RUN_OF_NAMES: Final = re.compile(r"\[name\](?:[ .,-]{0,2}\[name\])+")
_CUT: Final = "\0"
_INVISIBLE: Final = dict.fromkeys(map(ord, "\0\u00ad\u200b\u200e\u200f\u2060\ufeff")) | {
    ord(space): " " for space in "\u00a0\u2007\u2009\u202f"
}
# From nine digits, a whole number may be a telephone's or a social security number.
_AMOUNT: Final = re.compile(
    r"[-+−$€£]?(?:\d{0,8}(?:[.,]\d+)?|\d{1,3}(?:,\d{3})+(?:\.\d+)?)(?:[eE][-+]?\d+|%)?"
)
_TOKEN: Final = re.compile(r"\w+(?:[-/]\w+)*")
_THEY: Final = {"she": "they", "he": "they", "him": "them", "her": "their", "his": "their"}
_PUBLIC_SITE: Final = re.compile(
    r"(?i)(?:https?://)?(?:www\.)?(?:linkedin\.com/in|git(?:hub|lab)\.com)/"
)


@dataclass(frozen=True)
class Marked:
    """A text, and where its details are. The spans are in order, and do not overlap."""

    text: str
    spans: tuple[Span, ...] = ()

    def blanked(self) -> str:
        """Give the text for a reviewer, with a mark for each detail."""
        marks = (_MARKS.get(span.kind, "[removed]") or _CUT for span in self.spans)
        lines = _RUN_OF_NAMES.sub("[name]", self._with(marks)).split("\n")
        kept = [line for line in lines if _CUT not in line or re.search(r"\w", line)]
        return "\n".join(_without_cuts(line) for line in kept).strip()

    def with_stand_ins(self) -> str:
        """Give the text for a system to score, with something of the same shape for each detail."""
        return self._with(self._stand_ins())

    def sparing(self, words: re.Pattern[str]) -> Self:
        """Leave these words as they are, for a swap to replace."""
        spans = list(self.spans)
        for start, end in (found.span() for found in words.finditer(self.text)):
            spans = [piece for span in spans for piece in _outside(span, start, end)]
        return replace(self, spans=tuple(spans))

    def _with(self, replacements: Iterable[str]) -> str:
        pieces, at = [], 0
        for span, replacement in zip(self.spans, replacements, strict=True):
            pieces += [self.text[at : span.start], replacement]
            at = span.end
        return "".join([*pieces, self.text[at:]])

    def _stand_ins(self) -> Iterator[str]:
        name_ends = -9
        for start, end, kind in self.spans:
            was = self.text[start:end]
            follows = start - name_ends < 3 and "\n" not in self.text[name_ends:start]
            yield _stand_in(was, kind, follows)
            name_ends = end if kind == "name" else -9


@dataclass(frozen=True)
class Masker:
    """What the export and the config say of every applicant, by position among them."""

    settings: Masking
    details: Details
    ids: pd.DataFrame
    own_names: pd.DataFrame
    spared: str

    @classmethod
    def of(
        cls,
        config: AuditConfig,
        settings: Masking,
        people: pd.DataFrame,
        cells: pd.DataFrame,
        own_names: pd.DataFrame,
        rubric: str = "",
    ) -> Self:
        # A career gap is no identity, and reviewers and screeners must both go on seeing it.
        facts = config.screener.facts if config.screener else []
        groups = {
            name: group
            for name, group in config.groups.items()
            if not (name in facts or group.is_career_gap(name))
        }
        labels = {str(label) for name in groups if name in cells for label in cells[name].unique()}
        spared = " ".join([rubric, *settings.not_names])
        details = Details(
            traits=[word for name, g in groups.items() for word in (name, *g.source_columns)],
            identities=[
                label
                for label in labels - {"Yes", "Other", "True", "False"}
                if len(label) > 2 and not is_unknown(label)
            ],
            stages=[*config.stage_names, *config.outcome_columns],
            results=[w for stage in config.stages.values() for w in (*stage.passed, *stage.failed)],
            spared=set(re.findall(r"\w+(?:\.\w+)+", spared.lower())),
        )
        ids = people.filter(items=["id", "person_id"] if config.id else ["person_id"])
        return cls(settings, details, ids.astype("str").fillna(""), own_names.fillna(""), spared)

    def mark(self, texts: pd.DataFrame, find: Finder | None) -> tuple[pd.DataFrame, Counter[str]]:
        """Give each text as `Marked`, and in how many applications `find` took each word for a
        name. `texts` is indexed by position among the applicants."""
        cases = [
            [text.translate(_INVISIBLE) for text in row] for row in texts.fillna("").to_numpy()
        ]
        listed = re.compile(any_of(self.settings.mask), re.IGNORECASE)
        omitted = re.compile(any_of(self.settings.omit), re.IGNORECASE)
        # A short number is more likely a year or a count than somebody's id.
        ids = pd.Series(self.ids.to_numpy().ravel(), dtype="str").str.lower()
        everyones = set(ids[ids.str.contains(r"\d") & (ids.str.len() > 5)])

        def details(text: str, own_ids: Sequence[str]) -> list[Span]:
            if _AMOUNT.fullmatch(text) and not (len(text) > 4 and text in own_ids):
                return []
            spans = [*self.details.find(text), *_ids(text, own_ids, everyones)]
            spans += [Span(*found.span(), "word") for found in listed.finditer(text)]
            sentences = SENTENCE.finditer(text) if self.settings.omit else ()
            return spans + [Span(*s.span(), "cut") for s in sentences if omitted.search(s[0])]

        found = [
            [details(text, list(own_ids)) for text in case]
            for case, own_ids in zip(cases, self.ids.iloc[texts.index].to_numpy(), strict=True)
        ]
        prose = [list(map(_prose, case, spans)) for case, spans in zip(cases, found, strict=True)]
        own_names = [" ".join(row) for row in self.own_names.iloc[texts.index].to_numpy()]
        names, taken = find_names(prose, own_names, find, self.spared)
        marked = [
            [Marked(text, _apart([*one, *other])) for text, one, other in zip(*row, strict=True)]
            for row in zip(cases, found, names, strict=True)
        ]
        return pd.DataFrame(marked, texts.index, texts.columns, dtype=object), taken

    def describe(self, taken: Counter[str], section: str) -> str:
        """Say which names were looked for, and so which may be left."""
        if len(self.own_names.columns):
            note = f"Each applicant's own name was taken from {', '.join(self.own_names.columns)}."
        else:
            note = f"If the export has a column of names, list it in {section}.name_columns."
        if not self.settings.find_names:
            return f"{note} OTHER NAMES ARE STILL IN THE TEXT, because find_names is false."
        note += " A model looked for other names, and can miss a few."
        if common := [word for word, cases in taken.most_common(8) if cases > 2 and len(word) > 1]:
            note += (
                f" Most often taken for names: {', '.join(common)}. To keep any, list them in "
                f"{section}.not_names."
            )
        return note


def usual_name_columns(settings: Masking, others: Sequence[str]) -> list[str]:
    """List the headers under which an export may hold names, less those asked for already."""
    asked = set(map(header_key, [*others, *settings.name_columns]))
    return [header for header in NAME_HEADERS if header_key(header) not in asked]


def name_finder(
    texts: pd.DataFrame, settings: Masking, section: str, home: Path, download: bool
) -> Finder | None:
    """Load the model, unless there is no word for it to read."""
    if not (settings.find_names and any(texts[c].str.contains(r"\pL{2}").any() for c in texts)):
        return None
    from audit.masking.name_model import load_name_model

    folder = home / Path(settings.name_model).expanduser() if settings.name_model else None
    return load_name_model(folder, download, section).spans


def _ids(text: str, own: Sequence[str], everyones: set[str]) -> Iterator[Span]:
    for token in _TOKEN.finditer(text):
        if token[0].lower() in everyones:
            yield Span(*token.span(), "number")
    lowered = text.lower()
    for one in own:
        if len(one) > 4 and one.lower() in lowered:
            spelt = rf"(?i)(?<![^\W_]){re.escape(one)}(?![^\W_])"
            yield from (Span(*found.span(), "number") for found in re.finditer(spelt, text))


def _prose(text: str, spans: Sequence[Span]) -> str:
    """Blank the details in which a word is no name, leaving everything else where it is."""
    hidden = _apart([span for span in spans if span.kind not in ("name", "pronoun", "statement")])
    return Marked(text, hidden)._with(" " * (span.end - span.start) for span in hidden)


def _apart(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Join the spans that overlap, under the kind of the one that starts first or is longest."""
    joined: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end, span.kind != "cut")):
        if joined and span.start < joined[-1].end:
            joined[-1] = joined[-1]._replace(end=max(span.end, joined[-1].end))
        elif span.start < span.end:
            joined.append(span)
    return tuple(joined)


def _outside(span: Span, start: int, end: int) -> list[Span]:
    if end <= span.start or span.end <= start:
        return [span]
    kind: Kind = "cut" if span.kind == "cut" else "word"
    pieces = Span(span.start, start, kind), Span(end, span.end, kind)
    return [piece for piece in pieces if piece.start < piece.end]


def _without_cuts(line: str) -> str:
    return line.replace(_CUT, "").rstrip(" |•·") if _CUT in line else line


def _stand_in(was: str, kind: Kind, follows_a_name: bool) -> str:
    """Everyone gets the same ones, so that they add no noise to a score and tell of no group."""
    match kind:
        case "name":
            words = "Doe" if follows_a_name else "Alex Doe" if " " in was else "Alex"
            return _cased_like(was, words if len(was) > 1 else "X")
        case "pronoun":
            return _cased_like(
                was, _THEY.get(was.lower(), "theirs" if len(was) < 5 else "themself")
            )
        case "e-mail":
            return "alex.doe@example.com"
        case "link":
            start = _PUBLIC_SITE.match(was) or re.match(r"(?i)@|https?://", was)
            is_site = "." in was and not (was[0] == "@" or _PUBLIC_SITE.match(was))
            return f"{start[0] if start else ''}alexdoe{'.example.com' * is_site}"
        case "address":
            street = "100 Main Street" if re.match(r"\D{0,9}\d+\w?,? \w", was) else ""
            town = "Anytown" if "," in was or not street else ""
            return ", ".join(filter(None, [street, town])) + " 00000" * was[-3:].isdigit()
        case "date":
            day = re.sub(r"(?<!\d)\d\d?(?:st|nd|rd|th)?(?!\d)", "01", was)
            return re.sub(r"\d{4,}", "1985", re.sub(r"[^\W\d_]{3,}", "January", day))
        case "statement":
            return "40" if was.isdigit() else "undisclosed"
        case "cut":
            return "\n" * was.count("\n")
    return re.sub(r"\d", "5", re.sub(r"[^\W\d_]", lambda c: "xX"[c[0].isupper()], was))


def _cased_like(was: str, words: str) -> str:
    return words.upper() if was.isupper() else words.lower() if was.islower() else words.title()
