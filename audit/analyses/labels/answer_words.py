"""The words that people use for a verdict, and the headers they put over a file of them."""

from collections.abc import Iterable, Sequence
from typing import Final

import pandas as pd

from audit.cells import fold
from audit.config.labels import VerdictWords
from audit.errors import AuditError, name_rows
from audit.reading.values import match_key
from audit.stats.counts import LABELS

QUALIFIED, UNQUALIFIED, UNRESOLVED, UNREVIEWED = LABELS

_ALWAYS: Final = {
    QUALIFIED: ["qualified"],
    UNQUALIFIED: ["unqualified", "not qualified", "not-qualified"],
    UNREVIEWED: ["unreviewed", "not reviewed", "n/a", "na"],
}
_USUAL: Final = {
    QUALIFIED: ["yes", "y", "true", "1", "q", "meets", "met", "meets rubric"],
    UNQUALIFIED: [
        *("no", "n", "false", "0", "u", "nq", "fail", "failed"),
        *("does not meet", "not met", "does not meet rubric"),
    ],
}


# The first of each pair settles the matter, in order. Of the second, a file may have only one.
type Headers = tuple[Sequence[str], Sequence[str]]
ID_HEADERS: Final[Headers] = (
    ("id",),
    ("application id", "applicant id", "candidate id", "case id", "record id", "app id"),
)
REVIEWER_HEADERS: Final[Headers] = (
    ("reviewer",),
    ("reviewer id", "reviewer name", "reviewed by", "rater", "assessor", "annotator"),
)
VERDICT_HEADERS: Final[Headers] = (
    ("verdict",),
    ("label", "qualified", "qualified?", "decision", "rating", "judgement", "judgment", "result"),
)
RULING_HEADERS: Final[Headers] = (
    ("ruling", "final verdict", "adjudication", "verdict"),
    VERDICT_HEADERS[1],
)


def choose_header(table: pd.DataFrame, headers: Headers, file: str) -> str | None:
    certain, likely = headers
    present = {fold(name): str(name) for name in table.columns}
    for name in certain:
        if fold(name) in present:
            return present[fold(name)]
    found = [present[name] for name in likely if name in present]
    if len(found) > 1:
        raise AuditError(
            f'{file}: either "{found[0]}" or "{found[1]}" could be the {certain[-1]} column. '
            f'Rename the right one to "{certain[-1]}".'
        )
    return found[0] if found else None


def parse_verdicts(column: pd.Series, words: VerdictWords, file: str) -> pd.Series:
    """Read text, indexed by row number, as qualified, unqualified or unreviewed."""
    codes, values = column.factorize()
    meanings = _meanings(words, map(match_key, values))
    if unknown := sorted(value for value in values if match_key(value) not in meanings):
        raise AuditError(
            *(
                f'{file}, column "{column.name}": the verdict "{value[:60]}" in '
                f"{name_rows(column.index[column == value])} is not one that the audit knows. "
                "Write Qualified or Not qualified, or list it in the config's qualification "
                "section under qualified, unqualified or unreviewed. If you list either of the "
                "first two, list every word that was used, Yes and No included."
                for value in unknown[:5]
            )
        )
    # A blank has the code -1, and so takes the last meaning.
    parsed = [*(meanings[match_key(value)] for value in values), meanings.get("", UNREVIEWED)]
    return pd.Series(pd.Categorical(parsed).take(codes), index=column.index)


def meanings_of(values: Iterable[str], words: VerdictWords) -> list[str | None]:
    """Say what each value means, or None if it is no verdict."""
    keys = list(map(match_key, values))
    return list(map(_meanings(words, keys).get, keys))


def holds_verdicts(values: Iterable[str], words: VerdictWords) -> bool:
    """Whether a column's filled cells are mostly verdicts, and not a count that can be 0 or 1."""
    cells = list(values)
    meant = meanings_of(cells, words)
    others = [cell for cell, meaning in zip(cells, meant, strict=True) if meaning is None]
    given = meant.count(QUALIFIED) + meant.count(UNQUALIFIED)
    numbers = sum(cell.replace(".", "").isdigit() for cell in others)
    return given > 0 and given >= len(others) and 20 * numbers <= given


def _meanings(words: VerdictWords, seen: Iterable[str]) -> dict[str, str]:
    vocabularies = [_ALWAYS, words.model_dump(include=set(VerdictWords.model_fields))]
    # An auditor who lists words has a scale of their own, on which 1 or Yes may mean anything.
    if not (words.qualified or words.unqualified):
        vocabularies.insert(0, _USUAL)
        # Recruiters also "pass" on a candidate, so the word is clear only beside its opposite.
        if {"fail", "failed"} & set(seen):
            vocabularies.insert(0, {QUALIFIED: ["pass", "passed"]})
    return {
        match_key(word): meaning
        for vocabulary in vocabularies
        for meaning, listed in vocabulary.items()
        for word in listed
    }
