"""Turn how far each application got, and how it ended, into a result at each stage."""

from dataclasses import dataclass
from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.intake.endings import (
    BLANK,
    NO_APPLICANT,
    NOT_REACHED,
    REJECTED,
    SELECTED,
    SKIPPED,
    UNLISTED,
    code_decisions,
)
from audit.analyses.intake.export import Export
from audit.analyses.intake.joining import read_stage_file
from audit.analyses.intake.people import read_counts
from audit.config.intake.stages import FinalStatuses, Progress, progress_columns
from audit.errors import AuditError
from audit.reading.dates import parse_dates, refuse_fillers
from audit.reading.problems import Problems, by_value, rows_hold
from audit.reading.values import NO_VALUE, code_listed, holds
from audit.stats.counts import OUTCOMES

_STAGE_REMEDY: Final = "to a stage's reached, or to beyond if it comes after the last stage"
STATUS_REMEDY: Final = "to passed, failed, withdrew, pending or not_applicants"


@dataclass(frozen=True)
class Course:
    """How far each application got among the steps, and how it ended."""

    furthest: np.ndarray
    final: np.ndarray
    status: pd.Series | None
    reason: pd.Series | None
    file_name: str

    passed_over: np.ndarray | None = None
    """For each application and step, whether the export shows that it never came there."""

    def results(self, steps: int) -> list[np.ndarray]:
        furthest = np.where(self.final == SELECTED, steps, self.furthest)
        results = []
        for at in range(steps):
            skipped = False if self.passed_over is None else self.passed_over[:, at]
            cases = [furthest == BLANK, (furthest > at) & skipped, furthest > at, furthest == at]
            chosen = np.select(cases, [BLANK, SKIPPED, SELECTED, self.final], NOT_REACHED)
            results.append(chosen.astype(np.int8))
        return results


def code_steps(
    step: pd.Series,
    status: pd.Series,
    file_name: str,
    steps: list[list[str]],
    layout: FinalStatuses,
    key: str,
) -> tuple[np.ndarray, np.ndarray]:
    """Give each row's stage, as a position among the steps, and its status."""
    stages = code_listed(
        step, {BLANK: NO_VALUE, **dict(enumerate([*steps, layout.beyond]))}, UNLISTED
    )
    statuses = code_decisions(status, layout)
    statuses[holds(step, filter(None, layout.not_applicants))] = NO_APPLICANT
    unplaced = (stages == UNLISTED) & (statuses != NO_APPLICANT)
    if step.name == status.name:
        wrong = [(step[unplaced & (statuses == UNLISTED)], f"{_STAGE_REMEDY}, or {STATUS_REMEDY}")]
    else:
        wrong = [(step[unplaced], _STAGE_REMEDY), (status[statuses == UNLISTED], STATUS_REMEDY)]
    problems = Problems()
    for values, remedy in wrong:
        problems.found += by_value(
            file_name, values, f", which {key} does not list. Add it {remedy}."
        )
    problems.raise_any()
    return stages.clip(BLANK), statuses.clip(BLANK)


def steps_met(export: Export, layout: Progress, steps: list[list[str]]) -> np.ndarray:
    """Say of each application and step whether it came there. Everyone meets the first."""
    met = np.zeros((len(export.rows), len(steps) + 1), dtype=bool)
    met[:, 0] = True
    for at, names in enumerate([*steps[1:], layout.beyond], 1):
        for name in names:
            if layout.layout == "files":
                file = layout.files[name]
                met[:, at] |= read_stage_file(export, file, [], "They did not come to it.")[1] >= 0
            elif layout.layout == "dates":
                met[:, at] |= _are_dated(export.rows[name], export.name)
    return met


def _are_dated(column: pd.Series, file_name: str) -> np.ndarray:
    """Only that there is a date matters here, so any order of day and month will do."""
    problems = Problems()
    for order in ("month_first", "day_first", "year_first"):
        with problems.gathered():
            dates = parse_dates(column, file_name, order)
            refuse_fillers(dates, column, file_name)
            return np.asarray(dates["first"].notna())
    raise AuditError(problems.found[0])


def unfold_counts(export: Export) -> tuple[np.ndarray, np.ndarray, pd.DataFrame]:
    """Split each row of counts by the stage at which its people stopped.

    Gives each part's row, its size and its outcomes.
    """
    config = export.config
    names = [config.count or "", *progress_columns(config.progress, config.stages.values())]
    reached = np.column_stack([read_counts(export, name) for name in names])
    sizes = -np.diff(reached, append=0)
    for at in np.flatnonzero((sizes < 0).any(axis=0)):
        raise AuditError(
            f"{rows_hold(export.name, export.rows[names[at + 1]][sizes[:, at] < 0])}, which is "
            f'more than in "{names[at]}". Each column must count everyone who came that far. '
            "Correct it, or put the stages in order."
        )
    row, stop = np.indices(sizes.shape).reshape(2, -1)
    outcomes = {
        name: pd.Categorical.from_codes(
            np.select([stop > at, stop == at], [SELECTED, REJECTED], NOT_REACHED), list(OUTCOMES)
        )
        for at, name in enumerate(config.stages)
    }
    return row, sizes.ravel(), pd.DataFrame(outcomes)
