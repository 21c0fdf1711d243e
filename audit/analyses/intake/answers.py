"""Check each group's answers against its settings, while their file and rows are still known."""

import re
from collections.abc import Callable
from typing import Final

import numpy as np
import pandas as pd

from audit import vocabulary
from audit.cells import DECLINED, MISSING, is_unknown
from audit.config.intake.groups import Group, HispanicQuestion
from audit.errors import AuditError, name_rows
from audit.reading import limits
from audit.reading.problems import by_value, place, rows_hold
from audit.reading.values import are_codes, distinct, holds, match_key, parse_numbers, translate

NOT_HISPANIC: Final = "Not Hispanic"
YOUNGEST: Final = 12
OLDEST: Final = 100
_UNREADABLE: Final = "?"

type Note = Callable[[str], None]


class Spellings:
    """Says what an answer stands for: its new name, Declined, Missing, or itself."""

    def __init__(self, group: Group) -> None:
        self.separator = group.separator
        self.listed = {match_key(word): DECLINED for word in group.declined}
        self.listed |= {match_key(word): MISSING for word in group.missing}
        unknown = {match_key(label): label for label in (DECLINED, MISSING)}
        for answer, label in group.rename.items():
            self.listed[match_key(answer)] = unknown.get(match_key(label), label)

    def meaning(self, answer: str) -> str:
        if listed := self.listed.get(match_key(answer)):
            return listed
        if vocabulary.is_refusal(answer):
            return DECLINED
        return MISSING if vocabulary.is_unanswered(answer) else answer

    def plain_meaning(self, answer: str) -> str:
        """The same for a number or a yes or no, where a word such as Unknown can be no label."""
        meaning = self.meaning(answer)
        return MISSING if meaning != DECLINED and is_unknown(meaning) else meaning

    def parts(self, answer: str) -> list[str]:
        """Give the meaning of each answer in a field. A listed answer is never split."""
        whole = self.meaning(answer)
        if not self.separator or match_key(answer) in self.listed:
            return [whole]
        # A separator within brackets, as in "Asian (Chinese, Indian)", is part of the answer.
        pieces = re.split(rf"{re.escape(self.separator)}(?![^(]*\))", whole)
        return [self.meaning(piece.strip()) for piece in pieces]


def band_numbers(numbers: np.ndarray, group: Group) -> np.ndarray:
    """Give each number's band, counted from the lowest."""
    edges = group.bands if group.over is None else [group.over]
    return np.digitize(numbers, edges, right=group.over is not None)


def read_answers(
    column: pd.Series, file_name: str, name: str, group: Group, decimal_mark: str | None, note: Note
) -> dict[str, pd.Series]:
    """Give the columns of the answers table that come from one source column.

    Their names are the group's, then "+" and a part. No group's own name holds a "+".
    """
    spellings = Spellings(group)
    if group.is_numeric:
        return _numbers(column, file_name, name, group, decimal_mark, note)
    if group.hispanic and column.name == group.hispanic.column:
        question = group.hispanic
        ending = f". Add it to positive or negative in groups.{name}.hispanic, or to declined."
        origin = _recode(column, lambda answer: _origin(answer, question, spellings))
        return {f"{name}+hispanic": _readable(origin, column, file_name, ending)}
    part = f"{name}+{group.answer_columns.index(column.name)}"
    if group.checkboxes:
        ticks = _recode(column, lambda answer: _tick(answer, str(column.name), spellings))
        return {part: _readable(ticks, column, file_name, ". Use Yes, No or a blank.")}
    return {part: column}


def _recode(column: pd.Series, meaning: Callable[[str], str | None]) -> pd.Series:
    codes, values = distinct(column)
    meanings = pd.Categorical(pd.array([meaning(value) for value in values], dtype="str"))
    return pd.Series(meanings.take(codes), column.index, name=column.name)


def _readable(read: pd.Series, column: pd.Series, file_name: str, remedy: str) -> pd.Series:
    if (wrong := read == _UNREADABLE).any():
        raise AuditError(*by_value(file_name, column[wrong], f", which is not yes or no{remedy}"))
    return read


def _origin(answer: str, question: HispanicQuestion, spellings: Spellings) -> str:
    if match_key(answer) in map(match_key, question.positive):
        return vocabulary.HISPANIC
    if match_key(answer) in map(match_key, question.negative):
        return NOT_HISPANIC
    if (meaning := spellings.plain_meaning(answer)) in (DECLINED, MISSING):
        return meaning
    labels = {True: vocabulary.HISPANIC, False: NOT_HISPANIC, None: _UNREADABLE}
    return labels[vocabulary.hispanic_origin(answer)]


def _tick(answer: str, box: str, spellings: Spellings) -> str | None:
    if (meaning := spellings.plain_meaning(answer)) in (DECLINED, MISSING):
        return DECLINED if meaning == DECLINED else None
    ticked = match_key(answer) == match_key(box) or vocabulary.yes_or_no(answer)
    return {True: box, False: None, None: _UNREADABLE}[ticked]


def _numbers(
    column: pd.Series, file_name: str, name: str, group: Group, decimal_mark: str | None, note: Note
) -> dict[str, pd.Series]:
    spellings = Spellings(group)

    def meaning(answer: str) -> str:
        is_plain = answer[-1:].isdigit() and answer[:1].isdigit() and not spellings.listed
        return answer if is_plain else spellings.plain_meaning(answer)

    meant = _recode(column, meaning)
    declined = translate(meant, lambda answer: answer == DECLINED, bool)
    text = meant.cat.set_categories(meant.cat.categories.difference([DECLINED, MISSING]))
    remedy = f"Correct it, or list it under declined, missing or rename in groups.{name}."
    numbers = parse_numbers(text, file_name, decimal_mark, remedy=remedy)
    if group.is_career_gap(name) and (numbers < 0).any():
        raise AuditError(f"{rows_hold(file_name, column[numbers < 0])}, below zero. {remedy}")
    if group.is_age(name):
        numbers = _possible_ages(numbers, file_name, name, note)
    elif (wrong := are_codes(numbers) & ~holds(column, group.rename)).any():
        code = column[wrong].iloc[0]
        raise AuditError(
            f"{rows_hold(file_name, column[wrong])}, which looks like a code for no answer. List "
            f"it under missing or declined in groups.{name}. If it is a true value, add rename: "
            f'{{"{code}": "{code}"}} there.'
        )
    return {f"{name}+number": numbers, f"{name}+declined": pd.Series(declined, column.index)}


def _possible_ages(ages: pd.Series, file_name: str, name: str, note: Note) -> pd.Series:
    impossible = (ages < YOUNGEST) | (ages >= OLDEST) | (ages == 99)
    if impossible.sum() > ages.count() / 2:
        raise AuditError(
            f"{rows_hold(file_name, ages[impossible].map('{:g}'.format))}, which is no applicant's "
            f"age. In groups.{name}, name a year or date of birth with born and applied, or remove "
            "the bands if the numbers are codes."
        )
    if impossible.any():
        note(
            f"For {name_rows(ages.index[impossible])} of {file_name}, the age is under {YOUNGEST} "
            "or 99 and over, so it is Missing."
        )
    return ages.mask(impossible)


def refuse_unfit_labels(
    column: pd.Series, file_name: str, name: str, group: Group, is_table_of_counts: bool
) -> None:
    sizes = column.value_counts()
    answers = sizes.index[sizes > 0]
    # Spellings and renamed answers merge, but not a number this far past the limit.
    labels, spellings = set(answers), Spellings(group)
    if len(answers) <= 20 * limits.LEVELS + len(spellings.listed):
        parts = {answer: spellings.parts(answer) for answer in answers}
        labels = {match_key(part) for held in parts.values() for part in held}
        long = [a for a, held in parts.items() if max(map(len, held)) > limits.LABEL_CHARACTERS]
        if long:
            raise AuditError(
                f"{rows_hold(file_name, column[column.isin(long)])}, which is over the limit of "
                f"{limits.LABEL_CHARACTERS} characters for a label. If the column is free text, "
                f"choose another for groups.{name}; otherwise shorten the answer with rename."
            )
    one_each = len(labels) > max(30, 0.8 * len(column)) and not is_table_of_counts
    if one_each or len(labels) > limits.LEVELS:
        raise AuditError(
            f"{place(file_name, column)} has {len(labels):,} different answers, so it looks like "
            f"free text, ids or numbers. A group can have up to {limits.LEVELS} labels, shared by "
            f"several people. In groups.{name}, choose another column, split a number with over "
            "or bands, or use rename."
        )
