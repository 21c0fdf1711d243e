"""Find applicants' ids in typed text."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Final

import pandas as pd

from audit.analyses.disclosure.wording.places import refuse
from audit.cells import fold

_NUMBERED: Final = re.compile(
    r"(?:\b(?:applicant|candidate|application|id|no|number)s?\W+|#)(\d+(?:(?:,|,? and|,? or) \d+)*)"
)
_AMOUNT_OR_PERIOD: Final = re.compile(r"\d{,4}|[qh][1-4]|[^\W\d]{1,3}")


def refuse_ids(typed: Mapping[str, str], ids: pd.DataFrame) -> None:
    """Check each text against the columns of ids."""
    words = {place: _id_like(fold(text)) for place, text in typed.items()}
    sought = set[str]().union(*words.values())
    lowered = (ids[column].astype("str").str.lower() for column in ids)
    spellings = (one for column in lowered for one in _spellings(column, sought))
    known = {one for column in spellings for one in column[column.isin(sought)].unique()}
    problems = {
        place: f"holds an applicant's id ({min(held)}). Take it out."
        for place, typed_words in words.items()
        if (held := typed_words & known)
    }
    refuse(typed, problems)


def _spellings(ids: pd.Series, sought: set[str]) -> Iterator[pd.Series]:
    """People write "candidate 50042" or "c50042" for C-50042."""
    yield ids
    if any(word[-1].isdigit() for word in sought):
        yield from (ids.str.replace(cut, "", regex=True) for cut in (r"^\D+", r"[-_ ]"))


def _id_like(text: str) -> set[str]:
    """A short number is a year or an amount, unless the words before it say whose it is."""
    text = re.sub(r"[$£€] ?[\d,.]+", "", text)
    words = [word.strip(".-/") for word in re.findall(r"[\w@.+/-]+", text)]
    spelt = {*words, *map(" ".join, pairwise(words)), *re.findall(r"[\w-]+", text)}
    numbered = re.findall(r"\d+", " ".join(_NUMBERED.findall(text)))
    return {word for word in spelt if not _AMOUNT_OR_PERIOD.fullmatch(word)} | set(numbered)
