"""The export's rows as they are narrowed to the audited ones, with the account of each step."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from audit.analyses.intake.artifacts import Exclusion, Reconciliation
from audit.analyses.intake.roles import headers_to_try, reasons_to_try
from audit.analyses.intake.sources import read_sources
from audit.config.model import AuditConfig
from audit.errors import AuditError
from audit.reading.dates import parse_dates
from audit.reading.grid import Request
from audit.reading.values import holds
from audit.reading.zones import read_zone


@dataclass
class Export:
    every_row: pd.DataFrame
    rows: pd.DataFrame
    audited: list[str]
    """The columns that can change a result."""

    account: Reconciliation
    config: AuditConfig
    lacking: dict[str, list[str]]
    """The files or worksheets that lack each column that was optional."""

    _dates: dict[str, pd.DataFrame] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.account.file

    def dates(self, column: str) -> pd.DataFrame:
        """Read a column's dates once, and give those of the remaining rows."""
        if column not in self._dates:
            self._dates[column] = self.read_dates(self.rows[column], self.name)
        dates = self._dates[column]
        return dates if len(dates) == len(self.rows) else dates.loc[self.rows.index]

    def read_dates(self, column: pd.Series, file_name: str) -> pd.DataFrame:
        dates = parse_dates(column, file_name, self.config.date_order, self.config.time_zone)
        if not self.config.time_zone and (moved := dates["moved"].sum()):
            self.note(
                f"{file_name} gives “{column.name}” in several time zones. All are read in the "
                f"most used, which changes the day of {moved:,}. Set time_zone for another."
            )
        return dates

    def note(self, text: str) -> None:
        if text not in self.account.notes:
            self.account.notes.append(text)

    def exclude(self, leaving: np.ndarray, reason: str) -> None:
        self.account.exclusions.append(Exclusion(reason=reason, rows=int(leaving.sum())))
        if leaving.any():
            self.rows = self.rows[~leaving]

    def marked(self, where: Mapping[str, Sequence[str]]) -> np.ndarray:
        """Say which rows hold one of the listed values in every named column."""
        marked = np.ones(len(self.rows), dtype=bool)
        for column, values in where.items():
            marked &= holds(self.rows[column], values)
        return marked


def read_export(
    config: AuditConfig, extra_columns: Sequence[str], if_present: Sequence[str] = ()
) -> Export:
    """Read every column that the config names, and those that may name the person and the job."""
    if config.time_zone and not read_zone(config.time_zone):
        raise AuditError(
            f'time_zone: "{config.time_zone}" is not known. Write it as in America/New_York or UTC.'
        )
    groups, stages = config.group_rules.values(), config.stages.values()
    answers = _named(column for group in groups for column in group.source_columns)
    text, words = _audited_columns(config)
    audited = _named([*text, *words, *answers])
    words += [*config.only, *(column for where in config.cohort_rows.values() for column in where)]
    text += _named([*extra_columns, config.period.column if config.period else None])
    if config.duplicates:
        text += _named([*config.duplicates.by, config.duplicates.date])
    elsewhere = config.demographics or config.groups_optional
    numbers = [*(stage.score for stage in stages), *config.feature_columns]
    numbers += [group.column for group in groups if group.is_numeric]
    persons, jobs = headers_to_try(config)
    request = Request(
        columns=[*text, *words, *([] if elsewhere else answers)],
        optional=[*answers, *persons, *jobs, *reasons_to_try(config), *if_present],
        categories=[*words, *answers, *jobs, *reasons_to_try(config)],
        numbers=[] if config.decimal_mark else _named(numbers),
        listed=listed_words(config),
        is_report=True,
        holds_counts=bool(config.count),
    )
    table, account, lacking = read_sources(config, request)
    return Export(table, table, audited, account, config, lacking)


def listed_words(config: AuditConfig) -> set[str]:
    """Give the values to which the config gives a meaning."""
    words = {w for g in config.group_rules.values() for w in (*g.missing, *g.declined, *g.rename)}
    for decisions in config.all_decisions:
        words.update(*decisions.meanings.values())
    return words.union(*(stage.not_reached for stage in config.stages.values()))


def _audited_columns(config: AuditConfig) -> tuple[list[str], list[str]]:
    """Give those of free text or numbers, and those that hold a few different words."""
    groups, stages = config.group_rules.values(), config.stages.values()
    words = [*config.strata_columns, *config.by, config.source, *config.label_columns]
    words += [column for stage in stages for column in (stage.column, stage.per, stage.reason)]
    text = [config.id, config.person_column, config.count, *(stage.score for stage in stages)]
    text += [*config.feature_columns, *(group.applied for group in groups)]
    text.append(config.demographics.matches if config.demographics else None)
    for jobs in filter(None, (group.employment for group in groups)):
        text += [jobs.matches, jobs.applied]
    if config.progress:
        words += [config.progress.column, config.progress.status, config.progress.reason]
    if (history := config.status_history) and not history.file:
        words += [history.column, history.status, history.reason, history.date]
    return _named(text), _named(words)


def _named(columns: Iterable[str | None]) -> list[str]:
    return list(dict.fromkeys(filter(None, columns)))
