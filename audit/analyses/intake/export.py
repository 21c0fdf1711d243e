"""The export's rows as they are narrowed to the audited ones, with the account of each step."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
import pandas as pd

from audit.analyses.intake.artifacts import Exclusion, Reconciliation
from audit.analyses.intake.roles import headers_to_try, reasons_to_try
from audit.analyses.intake.sources import read_sources
from audit.config.intake.stages import progress_columns
from audit.config.model import AuditConfig
from audit.errors import ROWS_A_PART, AuditError
from audit.reading.asides import Marks
from audit.reading.dates import are_fillers, parse_dates, read_zone, refuse_fillers
from audit.reading.grid import Request
from audit.reading.values import holds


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

    hidden: list[int]
    """The rows that a worksheet hides."""

    left: list[tuple[str, pd.DataFrame]] = field(default_factory=list)
    """The rows left out that are to be told by group, under their reasons."""

    stage_files: dict[str, tuple[pd.DataFrame, pd.Series]] = field(default_factory=dict)
    """For a stage with a file of its own, its rows, and each application's position there."""

    endings: dict[str, tuple[pd.Series | None, pd.Series | None]] = field(default_factory=dict)
    """For each stage with recorded decisions, every row's status and reason."""

    _dates: dict[str, pd.DataFrame] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.account.file

    def dates(self, column: str) -> pd.DataFrame:
        """Read the days on which something happened, once, and give those of the remaining rows."""
        if column not in self._dates:
            dates = self.read_dates(self.rows[column], self.name)
            audited = dates
            if self.config.period and self.config.period.column == column:
                # The period leaves these out in any case, and a filler's true day is unknown.
                outside = np.logical_or(*self.outside_period(dates))
                dates.loc[are_fillers(dates) & outside, ["first", "last", "moment"]] = pd.NaT
                audited = dates[~outside] if outside.any() else dates
            refuse_fillers(audited, self.rows[column], self.name)
            self._dates[column] = dates
        dates = self._dates[column]
        return dates if len(dates) == len(self.rows) else dates.loc[self.rows.index]

    def outside_period(self, dates: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
        """Say which dates are wholly before the audited period, and which after it."""
        period = self.config.period
        assert period
        first, last = period.first or "0001-01-01", period.last or "9999-12-31"
        return dates["last"] < pd.Timestamp(first), dates["first"] > pd.Timestamp(last)

    def read_dates(self, column: pd.Series, file_name: str) -> pd.DataFrame:
        dates = self._parse_by_file(column, file_name)
        if not self.config.time_zone and (moved := dates["moved"].sum()):
            self.note(
                f"{file_name} gives “{column.name}” in several time zones. All are read in the "
                f"most used, which changes the day of {moved:,}. Set time_zone for another."
            )
        return dates

    def _parse_by_file(self, column: pd.Series, file_name: str) -> pd.DataFrame:
        """One file's dates may settle the order for all. Where they disagree, each has its own."""
        config, files = self.config, self.account.files
        has_own_orders = file_name == self.name and any(file.date_order for file in files)
        if not has_own_orders:
            try:
                return parse_dates(column, file_name, config.date_order, config.time_zone)
            except AuditError:
                if config.date_order or column.index.max() < ROWS_A_PART:
                    raise
        orders = (file.date_order if has_own_orders else None for file in [*files[:1], *files])
        order = [own or config.date_order for own in orders]
        parts = [
            parse_dates(own, file_name, order[part], config.time_zone)
            for part, own in column.groupby(column.index.astype(np.int64) // ROWS_A_PART)
        ]
        return pd.concat(parts).loc[column.index]

    def note(self, text: str) -> None:
        if text not in self.account.notes:
            self.account.notes.append(text)

    def exclude(self, leaving: np.ndarray, reason: str, told: np.ndarray | None = None) -> None:
        """`told` marks those of the rows that are to be told by group."""
        self.account.exclusions.append(Exclusion(reason=reason, rows=int(leaving.sum())))
        if told is not None and told.any():
            self.left.append((reason, self.rows[told]))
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
    numbers = [*(stage.score for stage in stages), *config.feature_columns, *config.controls]
    numbers += [group.column for group in groups if group.is_numeric]
    persons, jobs = headers_to_try(config)
    request = Request(
        columns=[*text, *words, *([] if elsewhere else answers)],
        optional=[*answers, *persons, *jobs, *reasons_to_try(config), *if_present],
        categories=[*words, *answers, *jobs, *reasons_to_try(config)],
        numbers=[] if config.decimal_mark else _named(numbers),
        listed=listed_words(config),
        is_report=True,
        marks=_marks(config, answers),
        unused={*reasons_to_try(config), *if_present, *extra_columns}.difference(audited, words),
        holds_counts=bool(config.count),
    )
    table, account, lacking, hidden = read_sources(config, request)
    return Export(table, table, audited, account, config, lacking, hidden)


def _marks(config: AuditConfig, answers: Sequence[str]) -> Marks:
    """Say what shows a row to be an application, whatever else it holds."""
    stages = config.stages.values()
    results: dict[str, list[str]] = defaultdict(list)
    for stage in (stage for stage in stages if not stage.file):
        if words := [*chain(*stage.meanings.values()), *stage.not_reached]:
            results[stage.column or stage.score or ""] += words
    if layout := config.progress or config.status_history:
        words = [*chain(*layout.meanings.values(), *(s.reached for s in stages)), *layout.beyond]
        for name in _named([layout.column, layout.status]):
            results[name] += words
    first = next(iter(stages))
    measures = [stage.score for stage in stages if not (stage.column or stage.file)]
    has_counts = bool(config.progress and config.progress.layout == "counts")
    measures += [config.count] * has_counts
    is_unsaid = bool(layout and not layout.status and not has_counts)
    return Marks(
        id=config.id or config.person_column,
        needs_id=bool(config.id),
        results={name: words for name, words in results.items() if name},
        measures=_named(measures),
        answers=answers,
        blank_is_result=is_unsaid
        or "" in chain(*(layout or first).meanings.values(), first.reached),
    )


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
    words += [*config.breakdown, *config.reasons]
    own = [stage for stage in stages if not stage.file]
    words += [column for stage in own for column in (stage.column, stage.reason)]
    words += [stage.per for stage in stages]
    text = [config.id, config.person_column, config.count, *(stage.score for stage in own)]
    text += progress_columns(config.progress, stages)
    files = [
        *(s.file for s in stages),
        *(config.progress.files.values() if config.progress else []),
    ]
    text += [file.matches for file in files if file]
    text += config.controls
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
