"""Join another file to the export by id."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from audit.analyses.intake.artifacts import Join
from audit.analyses.intake.export import Export, listed_words
from audit.analyses.intake.sources import read_whole
from audit.config.intake.groups import JoinedFile
from audit.errors import ROWS_A_PART, AuditError, name_rows
from audit.reading.asides import Marks
from audit.reading.grid import Request
from audit.reading.ids import align_ids, locate, read_ids
from audit.reading.problems import place, quote
from audit.reading.values import match_key, translate


def read_joined(
    export: Export,
    file: JoinedFile,
    ours: str,
    columns: Sequence[str],
    purpose: str,
    consequence: str,
    optional: Sequence[str] = (),
) -> tuple[pd.DataFrame, pd.Series, np.ndarray]:
    """Read a file's rows for the audited applications, and record how the ids met.

    Gives those rows, their ids, and each application's first position among them, or -1.
    """
    key, name = file.id or ours, file.file.name
    request = Request(
        [key, *columns],
        optional,
        sheets=file.sheet,
        encoding=export.config.encoding,
        categories=[*columns, *optional],
        listed=listed_words(export.config),
        is_report=True,
        marks=Marks(id=key),
    )
    table = read_whole(file.file, request, export.account)
    if table.empty:
        raise AuditError(f"{name} has a header and no rows. Export it again.")
    ids = align_ids(table.pop(key), name, read_ids(export.every_row[ours], export.name))
    used = locate(ids, export.rows[ours]) >= 0
    unused = ids[~used]
    at = locate(export.rows[ours], ids[used])
    export.account.joins.append(
        Join(
            file=name,
            purpose=purpose,
            rows=len(table),
            matched=int((at >= 0).sum()),
            applications_without_row=int((at < 0).sum()),
            ids_without_application=unused[locate(unused, export.every_row[ours]) < 0].nunique(),
            consequence=consequence,
        )
    )
    return table[used], ids[used], at


def read_stage_file(
    export: Export, file: JoinedFile, columns: Sequence[str], consequence: str
) -> tuple[pd.DataFrame, np.ndarray]:
    """Give a stage's rows, and each application's position among them, or -1.

    A file that goes by the person has to say which of their applications is meant.
    """
    config = export.config
    ours, jobs = file.matches or config.id or "", config.strata_columns
    table, ids, at = read_joined(export, file, ours, columns, "a stage", consequence, jobs)
    join, keys = export.account.joins[-1], export.rows[ours].astype("str")
    join.is_of_stage = True
    if ours != config.id and jobs and all(job in table for job in jobs):
        for job in jobs:
            ids = ids + "/" + translate(table[job], match_key, object)
            keys = keys + "/" + translate(export.rows[job], match_key, object)
        at = locate(keys, ids)
        join.matched, join.applications_without_row = int((at >= 0).sum()), int((at < 0).sum())
        join.ids_without_application += ids[locate(ids, keys) < 0].nunique()
    if ours != config.id and len(shared := keys[(at >= 0) & keys.duplicated(keep=False)]):
        raise AuditError(
            f"{export.name}: {name_rows(shared.index)} would share a row of {file.file.name} with "
            "another application by the same person. Join it by the application's id, or add the "
            "job's column to it and name that in strata."
        )
    refuse_conflicts(table[list(columns)], ids, locate(ids, ids), file.file.name)
    return table, at


def stage_rows(export: Export, name: str) -> tuple[pd.DataFrame, str, np.ndarray | None]:
    """Give the table with a stage's columns, and its name.

    If that is not the export, also give each application's position in it, or -1.
    """
    stage = export.config.stages[name]
    if stage.file is None:
        return export.rows, export.name, None
    if name not in export.stage_files:
        columns = list(filter(None, [stage.column, stage.score, stage.reason]))
        table, at = read_stage_file(export, stage.file, columns, "Their result there is a blank.")
        export.stage_files[name] = table, pd.Series(at, export.rows.index)
    table, positions = export.stage_files[name]
    # One more row, blank throughout, is where position -1 leads.
    blank = table.reindex([*table.index, 0])
    return blank, stage.file.file.name, positions[export.rows.index].to_numpy()


def refuse_conflicts(table: pd.DataFrame, ids: pd.Series, first: np.ndarray, name: str) -> None:
    for column in table.columns:
        answers = translate(table[column], match_key, object)
        if len(differing := np.flatnonzero(answers != answers[first])):
            raise AuditError(
                f"{place(name, table[column])}: on {name_rows(table.index[differing])} an id comes "
                f"again with another answer, such as {quote(ids.iloc[differing[0]])}, first seen "
                f"on row {table.index[first[differing[0]]] % ROWS_A_PART}. Keep one row for each."
            )
