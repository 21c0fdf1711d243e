"""Refuse to show reviewers a column that holds an id, an outcome, a score or an identity."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Final

import pandas as pd

from audit.cells import fold
from audit.errors import AuditError

_SUSPECT_WORDS: Final = {
    "identify the applicant": "id|name|surname|e ?mail|phone|mobile|address|ssn|linkedin|photo",
    "reveal a group": (
        "race|ethnic\\w*|hispanic|gender|sex|pronouns?|age|birth\\w*|dob|veteran|disab\\w+|"
        "religion|marital|nationality|zip|post ?code|postal"
    ),
    "reveal the outcome": (
        "status|outcome|decision|result|disposition|reject\\w*|hired?|offer\\w*|interview\\w*|"
        "stage|score|rank\\w*|rating|shortlist\\w*|recruiter"
    ),
}
# With fewer people behind each value, a column could line up with a secret by chance.
_PEOPLE_PER_VALUE: Final = 10


def refuse_barred(show: Sequence[str], barred: Mapping[str, Sequence[str]]) -> None:
    """Refuse the columns that the config itself uses for something reviewers must not know."""
    problems = [
        f'qualification.packet.show: "{column}" {what}. Remove it from the list.'
        for column in show
        for what, columns in barred.items()
        if _compact(column) in map(_compact, columns)
    ]
    if problems:
        raise AuditError(*problems)


def refuse_suspects(shown: pd.DataFrame, secrets: pd.DataFrame, harmless: Sequence[str]) -> None:
    """Refuse columns whose header or values suggest a secret, unless the auditor vouches."""
    problems = [
        f'qualification.packet.show: "{column}" {doubt}. Remove it from the list or, if you have '
        "checked that it gives nothing away, also list it under qualification.packet.harmless."
        for column in shown.columns
        if _compact(column) not in map(_compact, harmless)
        and (doubt := next(_doubts(shown[column], secrets), None))
    ]
    if problems:
        raise AuditError(*problems)


def _doubts(column: pd.Series, secrets: pd.DataFrame) -> Iterator[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W\d_]+", " ", str(column.name))
    for risk, words in _SUSPECT_WORDS.items():
        if re.search(rf"\b(?:{words})\b", fold(spaced)):
            yield f"may {risk}, to judge by its header"
    for name, secret in secrets.items():
        known = secret.notna()
        if (secret[known].value_counts() >= _PEOPLE_PER_VALUE).sum() < 2:
            continue
        if _settles(column[known].isna(), secret[known]):
            yield f"is blank or filled according to {name}"
        if _settles(column[known].fillna(""), secret[known]):
            yield f"gives away {name}: each of its values goes with just one"


def _settles(column: pd.Series, secret: pd.Series) -> bool:
    if column.nunique() * _PEOPLE_PER_VALUE > len(column):
        return False
    return bool((secret.groupby(column).nunique() == 1).all())


def _compact(header: str) -> str:
    return fold(header).replace(" ", "")
