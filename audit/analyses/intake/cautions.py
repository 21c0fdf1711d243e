"""Note what was read as told, and may still not be what the auditor meant."""

from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.intake.export import Export
from audit.analyses.intake.roles import reasons_to_try
from audit.analyses.intake.stages import StageResults
from audit.errors import name_rows

_ROWS_SAMPLED: Final = 100_000
_MOST_REPEATED: Final = 0.25


def note_cautions(export: Export, results: StageResults) -> None:
    _note_unread(export)
    _note_unread_reasons(export)
    _note_results_after_exit(export, results.outcomes)
    _note_idle_thresholds(export, results.scores)


def _note_unread(export: Export) -> None:
    for line in export.account.unread:
        export.note(line)


def _note_unread_reasons(export: Export) -> None:
    unread = [name for name in reasons_to_try(export.config) if name in export.rows]
    if name := next((name for name in unread if export.rows[name].count()), None):
        export.account.unread_reasons = name
        export.note(
            f'The column "{name}" decides nothing, so any cancelled requisition or no-show that is '
            "filed as a rejection counts as one. Name it in reason, and list its values."
        )


def note_repeats(export: Export, persons: np.ndarray, strata: pd.Series) -> None:
    """An export with a row for each step, read as applications, counts everyone several times."""
    sample = slice(_ROWS_SAMPLED)
    pairs = pd.DataFrame({"person": persons[sample], "job": strata.array.codes[sample]})
    if strata.name and (share := pairs.duplicated().mean()) > _MOST_REPEATED:
        export.note(
            f"About {share:.0%} of the rows repeat an earlier row’s person and job, and each "
            "counts as an application. If they are steps or copies of one, set status_history or "
            "duplicates."
        )


def _note_results_after_exit(export: Export, outcomes: pd.DataFrame) -> None:
    for stage, outcome in outcomes.items():
        late = (outcome == "selected_after_exit") | (outcome == "rejected_after_exit")
        if late.any():
            export.note(
                f"At {stage}, a result is recorded on {name_rows(outcomes.index[late])} for people "
                "who had not passed an earlier stage. They are outside that stage's rates."
            )


def _note_idle_thresholds(export: Export, scores: pd.DataFrame) -> None:
    for name in scores.columns:
        cut, low, high = export.config.stages[name].cutoff, scores[name].min(), scores[name].max()
        if cut is not None and (cut < low or cut > high):
            export.note(
                f"At {name}, the threshold is {cut:g} and the scores run from {low:g} to {high:g}, "
                "so everyone has the same result."
            )
