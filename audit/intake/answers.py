"""Check each group's answers against its settings, while their file and rows are still known."""

from collections.abc import Callable
from typing import Final

import numpy as np
import pandas as pd

from audit import vocabulary
from audit.cells import DECLINED, MISSING
from audit.config.intake_groups import Group, HispanicQuestion
from audit.errors import AuditError
from audit.intake import limits
from audit.intake.problems import by_value, place, rows_hold
from audit.intake.values import distinct, match_key, parse_numbers, translate

NOT_HISPANIC: Final = "Not Hispanic"
_UNREADABLE: Final = "?"


class Spellings:
    """Says what an answer stands for: its new name, Declined, Missing, or itself."""

    def __init__(self, group: Group) -> None:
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


def is_career_gap(name: str, group: Group) -> bool:
    words = f"{name} {group.column}".lower()
    return bool(group.employment) or "gap" in words or "break" in words


def read_answers(
    column: pd.Series, file_name: str, name: str, group: Group, decimal_mark: str | None
) -> dict[str, pd.Series]:
    """Give the columns of the answers table that come from one source column.

    Their names are the group's, then "+" and a part. No group's own name holds a "+".
    """
    spellings = Spellings(group)
    if group.is_numeric:
        return _numbers(column, file_name, name, group, decimal_mark)
    if group.hispanic and column.name == group.hispanic.column:
        question = group.hispanic
        ending = f". Add it to positive or negative in groups.{name}.hispanic, or to declined."
        origin = _recode(column, lambda answer: _origin(answer, question, spellings))
        return {f"{name}+hispanic": _readable(origin, column, file_name, ending)}
    part = f"{name}+{group.answer_columns.index(column.name)}"
    if group.checkboxes:
        ticks = _recode(column, lambda answer: _tick(answer, str(column.name), spellings))
        return {part: _readable(ticks, column, file_name, ". Use Yes, No or a blank.")}
    column = column.cat.remove_unused_categories()
    _refuse_free_text(column, file_name, name, group)
    return {part: column}


def _recode(column: pd.Series, meaning: Callable[[str], str | None]) -> pd.Series:
    codes, values = distinct(column)
    meanings = pd.Categorical(pd.array([meaning(value) for value in values], dtype="str"))
    recoded = pd.Series(meanings.take(codes), column.index, name=column.name)
    recoded.attrs = column.attrs
    return recoded


def _readable(read: pd.Series, column: pd.Series, file_name: str, remedy: str) -> pd.Series:
    if (wrong := read == _UNREADABLE).any():
        raise AuditError(*by_value(file_name, column[wrong], f", which is not yes or no{remedy}"))
    return read


def _origin(answer: str, question: HispanicQuestion, spellings: Spellings) -> str:
    if match_key(answer) in map(match_key, question.positive):
        return vocabulary.HISPANIC
    if match_key(answer) in map(match_key, question.negative):
        return NOT_HISPANIC
    if (meaning := spellings.meaning(answer)) in (DECLINED, MISSING):
        return meaning
    labels = {True: vocabulary.HISPANIC, False: NOT_HISPANIC, None: _UNREADABLE}
    return labels[vocabulary.hispanic_origin(answer)]


def _tick(answer: str, box: str, spellings: Spellings) -> str | None:
    if (meaning := spellings.meaning(answer)) in (DECLINED, MISSING):
        return DECLINED if meaning == DECLINED else None
    ticked = match_key(answer) == match_key(box) or vocabulary.yes_or_no(answer)
    return {True: box, False: None, None: _UNREADABLE}[ticked]


def _numbers(
    column: pd.Series, file_name: str, name: str, group: Group, decimal_mark: str | None
) -> dict[str, pd.Series]:
    spellings = Spellings(group)

    def meaning(answer: str) -> str:
        is_plain = answer[-1:].isdigit() and answer[:1].isdigit() and not spellings.listed
        return answer if is_plain else spellings.meaning(answer)

    meant = _recode(column, meaning)
    declined = translate(meant, lambda answer: answer == DECLINED, bool)
    text = meant.mask(declined | (meant == MISSING))
    remedy = f"Correct it, or list it under declined, missing or rename in groups.{name}."
    numbers = parse_numbers(text, file_name, decimal_mark, remedy=remedy)
    if is_career_gap(name, group) and (numbers < 0).any():
        raise AuditError(f"{rows_hold(file_name, column[numbers < 0])}, below zero. {remedy}")
    return {f"{name}+number": numbers, f"{name}+declined": pd.Series(declined, column.index)}


def _refuse_free_text(column: pd.Series, file_name: str, name: str, group: Group) -> None:
    values = column.cat.categories
    # Spellings and renamed answers merge later, so only a count far past the limit is sure here.
    too_many = len(values) > 20 * limits.LEVELS + len(group.rename)
    if too_many:
        raise AuditError(free_text_message(place(file_name, column), name, len(values)))
    spellings = Spellings(group)
    for value in values[np.asarray(values.str.len() > limits.LABEL_CHARACTERS)]:
        meaning = spellings.meaning(value)
        parts = meaning.split(group.separator) if group.separator else [meaning]
        if max(map(len, parts)) > limits.LABEL_CHARACTERS:
            raise AuditError(
                f"{rows_hold(file_name, column[column == value])}, which is over the limit of "
                f"{limits.LABEL_CHARACTERS} characters for a label. If the column is free text, "
                f"choose another for groups.{name}; otherwise shorten the answer with rename."
            )


def free_text_message(where: str, name: str, answers: int) -> str:
    return (
        f"{where} has {answers:,} different answers, so it looks like free text, ids or numbers. "
        f"A group can have up to {limits.LEVELS} labels, shared by several people. In "
        f"groups.{name}, choose another column, split a number with over or bands, or use rename."
    )
