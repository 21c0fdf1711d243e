"""Narrow the export to the audited population: no cohort rows, the filter, and the period."""

from itertools import chain

import numpy as np
import pandas as pd

from audit.analyses.intake.export import Export
from audit.analyses.intake.history import fold_history
from audit.config.intake.population import Period
from audit.config.model import AuditConfig
from audit.errors import AuditError, name_rows, suggest
from audit.reading.problems import Problems, place, quote_all, rows_hold
from audit.reading.values import distinct, match_key, repeats_header


def select_rows(export: Export) -> None:
    config = export.config
    _skip_repeated_headers(export, config)
    _settle_hidden_rows(export)
    if export.rows.empty:
        raise AuditError(f"{export.name} has a header and no rows. Export it again.")
    if config.status_history and not config.status_history.file:
        fold_history(export, config.status_history)
    _refuse_absent_values(export, config)
    _set_cohorts_apart(export, config)
    for column, values in config.only.items():
        leaving = ~export.marked({column: values})
        # Choosing jobs sets the audit's scope, and in a table of counts this also removes totals.
        is_scope = config.count or column in (*config.strata_columns, *config.by)
        reason = f"{column} is not {' or '.join(values)}"
        export.exclude(leaving, reason, told=None if is_scope else leaving)
    if config.period and len(export.rows):
        _keep_period(export, config.period)
    refuse_no_rows(export)


def refuse_no_rows(export: Export) -> None:
    if export.rows.empty:
        reasons = "; ".join(f"{out.reason}: {out.rows:,}" for out in export.account.exclusions)
        raise AuditError(
            f"{export.name}: no row is left to audit ({reasons}). Check only, period and cohorts."
        )


def _settle_hidden_rows(export: Export) -> None:
    """A filter may show the rows that are meant, or be left over from other work."""
    if not export.hidden or not (hidden := export.rows.index.isin(export.hidden)).any():
        return
    rows = name_rows(export.rows.index[hidden])
    if export.config.hidden_rows is None:
        raise AuditError(
            f"{export.name} hides {rows}, by a filter or otherwise, and shows {(~hidden).sum():,}. "
            "Add hidden_rows: include to the config to audit every row, or hidden_rows: exclude "
            "to audit only those that show."
        )
    if export.config.hidden_rows == "include":
        export.note(f"{export.name} hides {rows}, and they are in the audit.")
        return
    export.exclude(hidden, "Hidden in the worksheet", told=hidden)
    refuse_no_rows(export)


def _skip_repeated_headers(export: Export, config: AuditConfig) -> None:
    """Paged reports, and exports pasted one below another, repeat their header."""
    for stage in config.stages.values():
        # Where Hired under the header Hired is a decision, such a row can be an application.
        if match_key(stage.column or "?") in map(match_key, chain(*stage.meanings.values())):
            return
    read = export.rows.drop(columns=config.source or [])
    if (repeats := repeats_header(read)).any():
        export.exclude(repeats, "Repeats the header")
        export.every_row = export.rows


def _refuse_absent_values(export: Export, config: AuditConfig) -> None:
    """A mistyped value would silently leave people out, or leave recruits among the applicants."""
    filters = {f"cohorts.{name}": where for name, where in config.cohort_rows.items()}
    problems = Problems()
    for key, where in ({"only": config.only} | filters).items():
        for name, values in where.items():
            column, listed = export.rows[name], set(map(match_key, values))
            held = {match_key(value): value for value in distinct(column)[1]}
            others = [value for known, value in held.items() if known not in listed and value]
            for value in (value for value in values if match_key(value) not in held):
                absent = f'{place(export.name, column)}: no row holds "{value}", which {key} lists.'
                nearest = suggest(value, others[:500])
                if nearest or listed.isdisjoint(held):
                    advice = nearest or f" It holds {quote_all(others)}."
                    problems.found.append(f"{absent}{advice} Correct or remove it.")
                else:
                    export.note(absent)
    problems.raise_any()


def _set_cohorts_apart(export: Export, config: AuditConfig) -> None:
    marks = [export.marked(where) for where in config.cohort_rows.values()]
    if len(marks) > 1 and (shared := np.sum(marks, axis=0) > 1).any():
        raise AuditError(
            f"{export.name}: more than one cohort claims {name_rows(export.rows.index[shared])}. "
            "Narrow where, so that each row is in one."
        )
    for name, where in config.cohort_rows.items():
        export.exclude(export.marked(where), f"In the cohort {name}, which is analysed apart")


def _keep_period(export: Export, period: Period) -> None:
    column = export.rows[period.column]
    dates = export.dates(period.column)
    before, after = export.outside_period(dates)
    astride = dates["first"] < pd.Timestamp(period.first or "0001-01-01")
    astride |= dates["last"] > pd.Timestamp(period.last or "9999-12-31")
    astride &= ~before & ~after
    if astride.any():
        raise AuditError(
            f"{rows_hold(export.name, column[astride])}, which is only partly in the period. "
            "Give full dates, or move period's from and to so that they split no month or year."
        )
    blank = dates["first"].isna().to_numpy()
    export.exclude(blank, f"{period.column} is blank, so the period is unknown", told=blank)
    reasons = {}
    if period.first:
        reasons[f"{period.column} is before {period.first}"] = before
    if period.last:
        reasons[f"{period.column} is after {period.last}"] = after
    for reason, leaving in reasons.items():
        export.exclude(leaving[export.rows.index].to_numpy(), reason)
