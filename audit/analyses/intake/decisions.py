"""Read the decisions that an export records, in whichever layout, with their reasons."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from audit.analyses.intake.artifacts import Disposition
from audit.analyses.intake.endings import (
    BLANK,
    NO_APPLICANT,
    REJECTED,
    SELECTED,
    UNLISTED,
    apply_reasons,
    code_decisions,
    count_dispositions,
    refuse_unlisted_reasons,
)
from audit.analyses.intake.export import Export
from audit.analyses.intake.history import replay
from audit.analyses.intake.joining import stage_rows
from audit.analyses.intake.progress import STATUS_REMEDY, Course, code_steps, steps_met
from audit.config.intake.stages import FinalStatuses, Progress, Stage
from audit.errors import AuditError, name_rows
from audit.reading.problems import Problems, by_value, place


@dataclass
class Recorded:
    """What the export says at each stage that has `column` or `reached`."""

    results: pd.DataFrame
    never_applied: np.ndarray
    dispositions: list[Disposition] = field(default_factory=list)


def read_decisions(export: Export, sizes: np.ndarray, problems: Problems) -> Recorded:
    """A result that cannot be read is UNLISTED, and is named among the problems."""
    config, rows = export.config, export.rows
    names = [name for name, stage in config.stages.items() if stage.column or stage.reached]
    unread = pd.DataFrame(UNLISTED, rows.index, names, dtype=np.int8)
    recorded = Recorded(unread, np.zeros(len(rows), dtype=bool))
    for name in (name for name in names if config.stages[name].column):
        with problems.gathered():
            _read_column(export, name, config.stages[name], sizes, recorded)
    if layout := config.progress or config.status_history:
        with problems.gathered():
            _read_course(export, layout, sizes, recorded)
    return recorded


def _read_column(
    export: Export, name: str, stage: Stage, sizes: np.ndarray, recorded: Recorded
) -> None:
    table, file_name, at = stage_rows(export, name)
    column = table[stage.column]
    results = code_decisions(column, stage, stage.not_reached)
    recorded.results[name] = results if at is None else results[at]
    if (unlisted := results == UNLISTED).any():
        ending = (
            f", which stages.{name} does not list. Add it to passed, failed, withdrew, pending or "
            "not_applicants."
        )
        raise AuditError(*by_value(file_name, column[unlisted], ending))
    if stage.reason:
        reasons = table[stage.reason]
        results = apply_reasons(results, reasons, stage)
        refuse_unlisted_reasons(reasons[results == UNLISTED], file_name, f"stages.{name}")
        sizes = sizes if at is None else np.bincount(at % len(table), sizes, len(table)).astype(int)
        recorded.dispositions += count_dispositions(column, reasons, results, sizes)
    recorded.results[name] = results = results if at is None else results[at]
    recorded.never_applied |= results == NO_APPLICANT
    own = table if at is None else table.iloc[at].set_axis(export.rows.index)
    export.endings[name] = own[stage.column], own[stage.reason] if stage.reason else None


def _read_course(
    export: Export, layout: FinalStatuses, sizes: np.ndarray, recorded: Recorded
) -> None:
    config = export.config
    steps = {name: stage.reached for name, stage in config.stages.items() if stage.reached}
    if config.status_history:
        key, course = "status_history", replay(export, config.status_history, [*steps.values()])
    else:
        assert config.progress
        key, course = "progress", _progress(export, config.progress, [*steps.values()])
    if course.reason is not None:
        course.final[:] = apply_reasons(course.final, course.reason, layout)
        refuse_unlisted_reasons(course.reason[course.final == UNLISTED], course.file_name, key)
    is_beyond = (course.furthest == len(steps)) & (course.final != NO_APPLICANT)
    counted = np.where(is_beyond, SELECTED, course.final)
    if course.status is not None:
        recorded.dispositions += count_dispositions(course.status, course.reason, counted, sizes)
    recorded.never_applied |= course.final == NO_APPLICANT
    status, reason = (
        None if column is None else column.set_axis(export.rows.index)
        for column in (course.status, course.reason)
    )
    export.endings |= dict.fromkeys(steps, (status, reason))
    results = course.results(len(steps))
    recorded.results[list(steps)] = np.column_stack(results)
    if (unseen := (results[-1] == SELECTED) & (course.furthest < len(steps) - 1)).any():
        export.note(
            f"{name_rows(export.rows.index[unseen])} of {export.name}: the final status is listed "
            "under passed, but the last stage is not recorded. No stage counts as failed."
        )


def _progress(export: Export, layout: Progress, steps: list[list[str]]) -> Course:
    status, passed_over = export.rows[layout.status] if layout.status else None, None
    if layout.column and status is not None:
        step = export.rows[layout.column]
        furthest, final = code_steps(step, status, export.name, steps, layout, "progress")
    else:
        met = steps_met(export, layout, steps)
        furthest, passed_over = (met * np.arange(len(steps) + 1)).max(axis=1), ~met[:, :-1]
        if status is None:
            final = np.full(len(met), REJECTED, dtype=np.int8)
            return Course(furthest, final, None, None, export.name, passed_over)
        if (unlisted := (final := code_decisions(status, layout)) == UNLISTED).any():
            ending = f", which progress does not list. Add it {STATUS_REMEDY}."
            raise AuditError(*by_value(export.name, status[unlisted], ending))
    if len(blank := status[(final == BLANK) & (furthest < len(steps))]):
        raise AuditError(
            f"{place(export.name, blank)}: no status on {name_rows(blank.index)}. Fill it in, or "
            'say what a blank means by adding "" to pending, withdrew or failed in progress.'
        )
    reason = export.rows[layout.reason] if layout.reason else None
    return Course(furthest, final, status, reason, export.name, passed_over)
