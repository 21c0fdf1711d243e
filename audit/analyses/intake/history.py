"""Replay a table with one row for each change of status."""

from functools import reduce

import numpy as np
import pandas as pd

from audit.analyses.intake.endings import PENDING
from audit.analyses.intake.export import Export
from audit.analyses.intake.joining import read_joined
from audit.analyses.intake.progress import Course, code_steps
from audit.config.intake.groups import JoinedFile
from audit.config.intake.stages import StatusHistory
from audit.errors import AuditError, name_rows
from audit.reading.dates import refuse_fillers
from audit.reading.ids import locate, read_ids
from audit.reading.problems import Problems, place, quote
from audit.reading.values import holds, match_key, translate


def replay(export: Export, history: StatusHistory, steps: list[list[str]]) -> Course:
    """Give each application's furthest stage and latest status."""
    table, ids, name = _changes(export, history)
    at, owner = locate(export.rows[_key(export)], ids), locate(ids, ids)
    step, status = table[history.column or history.status], table[history.status]
    stage, result = code_steps(step, status, name, steps, history, "status_history")
    dates = _dated(export, table[history.date], name)
    is_latest = _is_latest(dates, owner)
    ending = is_latest & (result >= 0) & (result != PENDING)
    last = np.full(len(ids) + 1, -1)
    # Of several rows that say the same, one that gives a reason is kept.
    order = np.flatnonzero(ending)
    if history.reason:
        order = order[np.argsort(table[history.reason].cat.codes.to_numpy()[order], kind="stable")]
    last[owner[order]] = order
    final = np.append(result, PENDING)[last]
    clashing = ending & np.isin(owner, owner[ending & (final[owner] != result)])
    if clashing.any():
        raise AuditError(
            f"{place(name, status)}: {name_rows(table.index[clashing])} end an application in "
            f"different ways at the same time, such as {quote(ids[clashing].iloc[0])}. Add the "
            "time of day, or delete the wrong row."
        )
    # An application that has not ended still has a latest status, and perhaps a reason.
    waiting = np.flatnonzero(is_latest & (last[owner] < 0))
    rank = (status.cat.codes.to_numpy()[waiting], dates["moment"].to_numpy()[waiting])
    waiting = waiting[np.lexsort((*rank, result[waiting] == PENDING))]
    last[owner[waiting]] = waiting
    met = np.zeros((len(ids) + 1, len(steps) + 1), dtype=bool)
    met[owner[stage >= 0], stage[stage >= 0]] = True
    furthest = (met * np.arange(len(steps) + 1, dtype=np.int8)).max(axis=1)[at]

    def of_ending(column: pd.Series) -> pd.Series:
        lines = np.append(table.index, 0)[last[at]]
        return pd.Series(column.array.take(last[at], allow_fill=True), lines, name=column.name)

    reason = of_ending(table[history.reason]) if history.reason else None
    passed_over = _passed_over(met[at], (furthest == 0) & (at >= 0))
    return Course(furthest, final[at], of_ending(status), reason, name, passed_over)


def _key(export: Export) -> str:
    """Without an id, a person's rows for one job are one application."""
    return export.config.id or "the person and job"


def _changes(export: Export, history: StatusHistory) -> tuple[pd.DataFrame, pd.Series, str]:
    key = _key(export)
    if history.file:
        file = JoinedFile(file=history.file, id=history.id, sheet=history.sheet)
        consequence = "They count as pending at the first stage."
        columns = list(filter(None, [history.column, history.status, history.reason, history.date]))
        table, ids, _ = read_joined(export, file, key, columns, "status history", consequence)
    else:
        table = export.every_row[locate(export.every_row[key], export.rows[key]) >= 0]
        if export.config.hidden_rows == "exclude":
            table = table[~table.index.isin(export.hidden)]
        ids = table[key]
    changes = ~holds(table[history.status], history.ignored)
    return table[changes], ids[changes], history.file.name if history.file else export.name


def _is_latest(dates: pd.DataFrame, owner: np.ndarray) -> np.ndarray:
    """Say which rows may be their application's last. One with no time may end its day."""
    day, moment = (dates[part].groupby(owner).transform("max") for part in ("first", "moment"))
    return np.asarray((dates["moment"] == moment) | (~dates["timed"] & (dates["first"] == day)))


def _passed_over(met: np.ndarray, stayed_at_first: np.ndarray) -> np.ndarray:
    """Many systems record no move into the first stage, and then its absence shows nothing."""
    records_first = 2 * met[stayed_at_first, 0].sum() > stayed_at_first.sum()
    records_first |= 2 * met[:, 0].sum() > len(met)
    passed_over = ~met[:, :-1] & (met.any(axis=1) | records_first)[:, None]
    passed_over[:, 0] &= records_first
    return np.asarray(passed_over)


def _dated(export: Export, column: pd.Series, file_name: str) -> pd.DataFrame:
    dates = export.read_dates(column, file_name)
    refuse_fillers(dates, column, file_name)
    if (blank := dates["moment"].isna()).any():
        raise AuditError(
            f"{place(file_name, column)}: no date on {name_rows(column.index[blank])}, so "
            "the order of the changes is unknown. Fill it in."
        )
    return dates


def fold_history(export: Export, history: StatusHistory) -> None:
    """Where the export is itself the history, keep one row for each application: its earliest."""
    config, key = export.config, _key(export)
    parts = [config.id] if config.id else [config.person_column, *config.strata_columns]
    ids = [read_ids(export.rows[name].astype("str"), export.name) for name in parts]
    if config.id is None:
        if (blank := ids[0].isna()).any():
            raise AuditError(
                f"{place(export.name, ids[0])}: no id on {name_rows(blank.index[blank])}. Fill it "
                "in."
            )
        joined = reduce(lambda one, other: one + " / " + other.fillna(""), ids)
        export.every_row = export.rows = export.rows.assign(**{key: joined})
    rows = export.rows
    moment = _dated(export, rows[history.date], export.name)["moment"]
    rows = rows.loc[moment.sort_values(kind="stable").index]
    owner = locate(rows[key], rows[key])
    filled, problems = {}, Problems()
    changing = filter(None, [key, history.column, history.status, history.reason, history.date])
    for name in rows.columns.difference(list(changing)):
        filled[name] = rows[name].groupby(owner).transform("first")
        differs = translate(rows[name], match_key, object) != translate(
            filled[name], match_key, object
        )
        if name in export.audited and (differs := differs & rows[name].notna()).any():
            problems.found.append(
                f"{place(export.name, rows[name])}: on {name_rows(sorted(rows.index[differs]))}"
                " the value differs from an earlier row of the same application. Make them agree."
            )
    problems.raise_any()
    later = pd.Series((owner >= 0) & (owner != np.arange(len(rows))), rows.index).sort_index()
    export.rows = rows.assign(**filled).sort_index()
    export.exclude(later.to_numpy(), "Further status rows of an application")
