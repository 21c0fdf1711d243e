"""Settle which columns name the person and the job, where the config does not say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Final

import numpy as np
import pandas as pd

from audit.config.intake.headers import JOB_HEADERS, PERSON_HEADERS, REASON_HEADERS
from audit.config.model import AuditConfig
from audit.errors import AuditError
from audit.reading.header import header_key
from audit.reading.ids import number_ids
from audit.reading.problems import quote_all

_PERSONAL: Final = r"candidate|applicant|person|e-?mail|employee"
_NOT_PERSONAL: Final = (
    r"application|^app(id|no)|req|job|posting|position|vacancy|(?<!candi)date|time|name"
)
# A title that few applications share is the applicant's own, and no job that they compete for.
_LEAST_PER_TITLE: Final = 5


@dataclass(frozen=True)
class Roles:
    person: str | None
    strata: list[str]
    guessed: list[str]
    """A sentence for each that the config did not name."""

    is_person_by_header: bool


def headers_to_try(config: AuditConfig) -> tuple[list[str], list[str]]:
    """Give the headers to look for: the person's, and the job's."""
    person = config.person is None and not config.count and not _implied_person(config)
    return [*chain(*PERSON_HEADERS)] * person, [*chain(*JOB_HEADERS)] * (not config.strata)


def reasons_to_try(config: AuditConfig) -> list[str]:
    """Give the headers of reasons to look for, where the config makes no use of any."""
    used = [*config.outcome_columns, *config.only]
    is_used = any(decisions.reason for decisions in config.all_decisions)
    is_used |= not set(map(header_key, used)).isdisjoint(map(header_key, REASON_HEADERS))
    return [] if is_used else list(REASON_HEADERS)


def settle_roles(rows: pd.DataFrame, file_name: str, config: AuditConfig) -> Roles:
    person, strata, guessed = config.person_column, config.strata_columns, []
    implied = _implied_person(config)
    if config.person is None and not config.count:
        person, why = implied or (None, "its header")
        person = person or _by_header(rows, PERSON_HEADERS, file_name, "person", "who applied")
        if person and person != config.id:
            guessed.append(f"“{person}” is taken to say who applied, going by {why}.")
    if not config.strata:
        tiers = [
            [name for name in tier if name in rows and _is_shared(rows[name], tier, config)]
            for tier in JOB_HEADERS
        ]
        if job := _by_header(rows, tiers, file_name, "strata", "who competes with whom"):
            strata = [job]
            guessed.append(f"“{job}” is taken to say who competes with whom, going by its header.")
    return Roles(person, strata, guessed, config.person is None and not implied)


def _implied_person(config: AuditConfig) -> tuple[str, str] | None:
    """Give the column that other settings treat as the person, and what shows that."""
    files = [config.demographics, *(group.employment for group in config.group_rules.values())]
    for file in filter(None, files):
        if file.matches and file.matches != config.id and not _is(file.matches, "application"):
            return file.matches, f"its use to join {file.file.name}"
    keys = config.duplicates.by if config.duplicates else []
    others = [config.id, *config.strata_columns, *config.by]
    left = [key for key in keys if key not in others and not _is(key, _NOT_PERSONAL)]
    left = [key for key in left if _is(key, _PERSONAL)] or left
    return (left[0], "its use to find repeated applications") if len(left) == 1 else None


def is_personal(header: str) -> bool:
    return _is(header, _PERSONAL) and not _is(header, _NOT_PERSONAL)


def _is(header: str, pattern: str) -> bool:
    return bool(re.search(pattern, header_key(header)))


def _is_shared(column: pd.Series, tier: Sequence[str], config: AuditConfig) -> bool:
    least = _LEAST_PER_TITLE if tier == JOB_HEADERS[-1] else 1
    return bool(column.nunique() and (config.count or column.count() > least * column.nunique()))


def _by_header(
    rows: pd.DataFrame, tiers: Sequence[Sequence[str]], file_name: str, key: str, meaning: str
) -> str | None:
    for tier in tiers:
        if not (held := [name for name in tier if name in rows and rows[name].count()]):
            continue
        if all(_split_alike(rows[held[0]], rows[other]) for other in held[1:]):
            return held[0]
        raise AuditError(
            f"{file_name}: each of the columns {quote_all(held)} could say {meaning}, and they "
            f'disagree. Name one in the config, as in {key}: "{held[0]}", or write {key}: none.'
        )
    return None


def _split_alike(one: pd.Series, other: pd.Series) -> bool:
    first, second = number_ids(one), number_ids(other)
    pairs = first.astype(np.int64) * len(second) + second
    return bool(len(np.unique(pairs)) == first.max() + 1 == second.max() + 1)
