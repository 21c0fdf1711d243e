"""Collect the group answers, from the export and from a demographics file joined to it."""

import numpy as np
import pandas as pd

from audit.config.model import AuditConfig
from audit.errors import AuditError, name_rows
from audit.intake.answers import read_answers
from audit.intake.export import Export
from audit.intake.joining import align_ids, count_strays, locate
from audit.intake.problems import Problems, place, quote
from audit.intake.reconciliation import Join
from audit.intake.tables import read_table
from audit.intake.values import match_key, translate


def collect_answers(export: Export, config: AuditConfig) -> pd.DataFrame:
    """Give the answers of the export's remaining rows. A column that no file has is blank."""
    joined, at, joined_name = pd.DataFrame(), np.empty(0, dtype=int), ""
    if config.demographics:
        joined, at = _join(export, config)
        joined_name = config.demographics.file.name
    problems, answers = Problems(), {}
    for name, group in config.group_rules.items():
        for source in group.source_columns:
            with problems.gathered():
                if source in joined:
                    read = read_answers(
                        joined[source], joined_name, name, group, config.decimal_mark
                    )
                    answers |= {part: _spread(column, at) for part, column in read.items()}
                    continue
                column = export.rows.get(source, pd.Series(index=export.rows.index, dtype="str"))
                column = column.astype("category").rename(source)
                read = read_answers(column, export.name, name, group, config.decimal_mark)
                answers |= {part: column.array for part, column in read.items()}
    problems.raise_any()
    return pd.DataFrame(answers, index=export.rows.index)


def _spread(column: pd.Series, at: np.ndarray) -> pd.api.extensions.ExtensionArray:
    blank = False if column.dtype == bool else None
    return column.array.take(at, allow_fill=True, fill_value=blank)


def _join(export: Export, config: AuditConfig) -> tuple[pd.DataFrame, np.ndarray]:
    """Give the file's rows that belong to an audited application, and each application's row."""
    file = config.demographics
    assert file
    ours = file.matches or config.id or ""
    key, name = file.id or ours, file.file.name
    sources = [column for group in config.group_rules.values() for column in group.source_columns]
    required = [key, *(column for column in sources if column not in export.rows)]
    table = read_table(file.file, required, sources, sheet=file.sheet, categories=sources)
    if table.empty or len(table.columns) == 1:
        raise AuditError(
            f"{name} has no rows or no group column. Check it, or remove demographics."
        )
    ids = align_ids(table.pop(key), name, export.every_row[ours])
    at = locate(export.rows[ours], ids)
    used = np.zeros(len(table), dtype=bool)
    used[at[at >= 0]] = True
    _refuse_conflicts(table, ids, used, name)
    export.account.joins.append(
        Join(
            file=name,
            purpose="demographics",
            rows=len(table),
            matched=int((at >= 0).sum()),
            applications_without_row=int((at < 0).sum()),
            ids_without_application=count_strays(ids, export.every_row[ours]),
            consequence="They stay in, as Missing.",
        )
    )
    export.account.notes += [
        f'Both files have a column "{column}". It was read from {name}.'
        for column in table.columns
        if column in export.rows
    ]
    return table[used], np.where(at >= 0, np.cumsum(used)[at] - 1, -1)


def _refuse_conflicts(table: pd.DataFrame, ids: pd.Series, used: np.ndarray, name: str) -> None:
    first = locate(ids, ids)
    repeats = np.flatnonzero((first != np.arange(len(ids))) & used[first])
    for column in table.columns if len(repeats) else ():
        answers = translate(table[column], match_key, object)
        if len(differing := repeats[answers[repeats] != answers[first[repeats]]]):
            raise AuditError(
                f"{place(name, table[column])}: {name_rows(table.index[differing])} repeat an id "
                f"with another answer, such as {quote(ids.iloc[differing[0]])}, first seen on row "
                f"{table.index[first[differing[0]]]}. Keep one row for each id."
            )
