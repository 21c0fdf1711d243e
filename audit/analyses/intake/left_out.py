"""Keep the answers and the job of rows that are left out, so that they can be told by group.

No fault in such a row stops the audit: leaving it out may be how the auditor dealt with it.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from audit.analyses.intake.artifacts import Reconciliation
from audit.analyses.intake.demographics import collect_answers
from audit.analyses.intake.export import Export
from audit.analyses.intake.people import read_sizes
from audit.analyses.intake.places import read_strata
from audit.cells import MISSING, Every
from audit.errors import AuditError
from audit.reading.values import respelt


def read_left_out(
    export: Export, strata: Sequence[str], people: pd.DataFrame, every: Every | None
) -> pd.DataFrame:
    """Give a row for each, with the job spelt as in `people`, the audited applications."""
    config = export.config
    none = export.rows.iloc[:0].assign(**{"+reason": ""})
    rows = pd.concat([none, *(rows.assign(**{"+reason": why}) for why, rows in export.left)])
    left = _beside(export, rows)
    table = pd.DataFrame({"reason": rows["+reason"], "period": "", "left_out": 1})
    jobs = {config.unit_name(name): [name] for name in config.by or strata}
    for name, columns in ({"stratum": list(strata)} | jobs).items():
        if name in people:
            table[name] = MISSING if columns else ""
            with suppress(AuditError):
                table[name] = respelt(read_strata(left, columns), people[name].cat.categories)
    if rows.empty:
        return table.astype("str").astype({"left_out": int})
    with suppress(AuditError):
        table["left_out"] = read_sizes(left)
    table = table.join(next(_answers(export, rows), pd.DataFrame()))
    if (period := config.period) and every:
        with suppress(AuditError):
            days = left.dates(period.column)["first"]
            starts = days.dt.to_period(every[0].upper()).dt.start_time
            table["period"] = starts.dt.strftime("%Y-%m-%d").fillna("")
            table = table[~np.logical_or(*left.outside_period(left.dates(period.column)))]
    return table.reset_index(drop=True)


def _beside(export: Export, rows: pd.DataFrame) -> Export:
    """Give an export of other rows, whose notes go nowhere."""
    account = Reconciliation(file=export.name, rows_read=0, files=list(export.account.files))
    return replace(export, rows=rows, account=account, _dates={})


def _answers(export: Export, rows: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Read the answers, or else only those that an audited applicant gave too."""
    groups = export.config.group_rules.values()
    names = {name for group in groups for name in group.source_columns if name in rows}
    usual = {name: rows[name].where(rows[name].isin(export.rows[name])) for name in names}
    usual = {name: column.cat.remove_unused_categories() for name, column in usual.items()}
    for attempt in (rows, rows.assign(**usual)):
        with suppress(AuditError):
            yield collect_answers(_beside(export, attempt))
