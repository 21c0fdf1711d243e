"""Find people's names: the applicant's own, from the export, and others by a model."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import permutations
from typing import Final

from audit.cells import fold
from audit.errors import AuditError
from audit.masking.details import Span

type Finder = Callable[[str], list[tuple[int, int]]]

_PARTS: Final = ("", "full ", "first ", "middle ", "last ", "given ", "family ")
NAME_HEADERS: Final = (
    *(
        f"{whose}{part}name"
        for whose in ("", "applicant ", "candidate ", "legal ", "preferred ")
        for part in _PARTS
    ),
    *("surname", "forename", "nickname", "maiden name", "applicant", "candidate"),
)
# A word may hold apostrophes and accents, and ends before a possessive.
_WORD: Final = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f]|['’](?![sS]\b)(?=[^\W\d_]))*")
_JOINED: Final = re.compile(r"\w+(?:\.\w+)*")
_INITIAL: Final = re.compile(r"(?<![\w.])[A-Z](?=\. ?$)")
_TITLE: Final = re.compile(r"(?i)(?<![\w.])(?:mrs?|ms|miss|mx)\.? $")
_DEGREE: Final = re.compile(
    r"[BMD](?:Sc|Eng|Ed|Phil|Tech|Com|Arch|SN?|BA|FA)|(?:Ph|Ed|Psy|Pharm)D|MD|RN|CPA"
)
_COMMON_FROM: Final = 20
_MOST_JOINED: Final = 12
_UNSPACED: Final = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]+")


class NoNameModelError(AuditError):
    """The model has not been downloaded, and nobody asked for that."""


def find_names(
    cases: Sequence[Sequence[str]], own_names: Sequence[str], find: Finder | None, spared: str
) -> tuple[list[list[list[Span]]], Counter[str]]:
    """Give the names in each text of each case, and in how many cases `find` saw each word.

    A word found once in a case goes throughout it. The `spared` words go only beside another name,
    or as part of the applicant's own.
    """
    keep = _words(spared)
    ordinary = keep | _in_small_letters(cases, own_names)
    if find:
        keep |= _seldom_names([text for texts in cases for text in texts], find)
    seen_in: Counter[str] = Counter()
    spans = []
    for texts, own in zip(cases, own_names, strict=True):
        seen = [_named_words(text, find, keep) if find else {} for text in texts]
        found = {word for words in seen for word in words.values()}
        seen_in.update(found - _words(own))
        names = {word for word in found - keep | _words(own) if len(word) > 1}
        # Those of the applicant, and of the heading, come first.
        parts = [*map(_plain, _WORD.findall(own)), *(w for words in seen for w in words.values())]
        parts = [part for part in dict.fromkeys(parts) if part in names][:_MOST_JOINED]
        spans.append(
            [
                [*_whole(text, names, at, ordinary), *_joined(text, parts), *_unspaced(text, own)]
                for text, at in zip(texts, seen, strict=True)
            ]
        )
    return spans, seen_in


def _in_small_letters(cases: Sequence[Sequence[str]], own_names: Sequence[str]) -> set[str]:
    """Find the ordinary words, as Will and Grant can be, by how people not so named write them."""
    return {
        word
        for texts, own in zip(cases, own_names, strict=True)
        for text in texts
        if not text.islower()
        for word in {_plain(w) for w in _WORD.findall(text) if w.islower()} - _words(own)
    }


def _seldom_names(texts: Sequence[str], find: Finder) -> set[str]:
    """Find the common words that are mostly not taken for names, such as those of tools."""
    holding = Counter(word for text in texts for word in _words(text))
    named = Counter(w for text in texts for w in set(_named_words(text, find, set()).values()))
    return {word for word in named if holding[word] >= max(_COMMON_FROM, 2 * named[word] + 1)}


def _named_words(text: str, find: Finder, keep: set[str]) -> dict[int, str]:
    """Give the words that are names, by where they start."""
    if not re.search(r"[^\W\d_]{2}", text):
        return {}
    marked = {at for start, end in find(text) for at in range(start, end)}
    words = [word for word in _WORD.finditer(text) if not marked.isdisjoint(range(*word.span()))]
    words = [word for word in words if not _DEGREE.fullmatch(word[0])]
    # A letter alone is more often part of a degree, as in B.A., than an initial.
    sure = {word for word in words if len(word.group()) > 1 and _plain(word.group()) not in keep}
    beside = {word.end() + 1 for word in sure}, {word.start() - 1 for word in sure}
    return {
        word.start(): _plain(word.group())
        for word in words
        if word in sure or word.start() in beside[0] or word.end() in beside[1]
    }


def _whole(
    text: str, names: set[str], found_at: Collection[int], ordinary: set[str]
) -> Iterator[Span]:
    words = list(_WORD.finditer(text)) if names or found_at else []
    for place, word in enumerate(words):
        named = _plain(word[0]) in names
        if named and word[0].islower() and _plain(word[0]) in ordinary:
            around = [*words[max(place - 1, 0) : place], *words[place + 1 : place + 2]]
            named = any(_plain(other[0]) in names for other in around)
        if named or word.start() in found_at:
            yield Span(*word.span(), "name")
            if initial := _INITIAL.search(text, max(word.start() - 3, 0), word.start()):
                yield Span(*initial.span(), "name")
            if title := _TITLE.search(text, max(word.start() - 6, 0), word.start()):
                yield Span(*title.span(), "cut")


def _joined(text: str, parts: Sequence[str]) -> Iterator[Span]:
    """Find a name that is run together, as in tjones88 or TamikaJones_CV.pdf."""
    whole = [one + other for one, other in permutations(parts, 2) if len(one + other) > 5]
    short = {form for a, b in permutations(parts, 2) for form in (a[0] + b, a + b[0])}
    for token in _JOINED.finditer(text) if parts else ():
        letters = _plain(token[0])
        is_handle = bool(re.search(r"[\d_]", token[0]))
        pieces = set(map(_plain, re.split(r"[\d_.]+|(?<=[a-z]{3})(?=[A-Z])", token[0])))
        if letters in parts and not is_handle:
            continue
        if (
            any(name in letters for name in whole)
            or (not short.isdisjoint(pieces) and (is_handle or len(letters) > 5))
            or (is_handle and any(p in pieces or (len(p) > 4 and p in letters) for p in parts))
        ):
            yield Span(*token.span(), "link")


def _unspaced(text: str, own: str) -> Iterable[Span]:
    pieces = _UNSPACED.findall(own)
    orders = sorted({" ?".join(pieces), " ?".join(reversed(pieces))})
    return (
        [Span(*at.span(), "name") for at in re.finditer("|".join(orders), text)] if pieces else []
    )


def _words(text: str) -> set[str]:
    return set(map(_plain, _WORD.findall(text)))


@lru_cache(maxsize=100_000)
def _plain(word: str) -> str:
    """Drop case, accents and apostrophes, which an export and a résumé often differ in."""
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", fold(word))))
