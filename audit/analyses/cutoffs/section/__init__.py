"""What the scores show apart from any one cut-off, and where decisions depart from it."""

from collections.abc import Iterator
from typing import Final

import pandas as pd

from audit.analyses.cutoffs.artifacts import CUTOFFS, OVERRIDES, SCORE_DIFFERENCES, SCORE_PREDICTION
from audit.analyses.cutoffs.section.display import sweep_and_table
from audit.analyses.cutoffs.section.notes import about, departures_in_words
from audit.analyses.findings.artifacts import RATES
from audit.analyses.intake.artifacts import TAXONOMY
from audit.documents import formats as f
from audit.documents.blocks import Block, NotMeasured, Paragraph, Section
from audit.documents.contributions import Remark
from audit.documents.naming import Phrases, row_who
from audit.documents.shortlist import Record, records
from audit.engine.results import Results

__all__ = ["about", "method", "remarks", "sections"]

_TITLE: Final = "Scores and cut-offs"
_ALPHA: Final = 0.05
_NO_CLEAR: Final = "which does not rule out a small or local difference"


def sections(results: Results) -> list[Section | NotMeasured]:
    if not results.has(CUTOFFS):
        return [NotMeasured(_TITLE, "No stage has a score. Name its column in the stage’s score.")]
    differences = results.table(SCORE_DIFFERENCES)
    if differences.empty:
        return [NotMeasured(_TITLE, "Nobody has both a score and a decision.")]
    taxonomy = results.model(TAXONOMY)
    blocks: list[Block] = [
        Paragraph(" ".join([_scores(differences, taxonomy), *_unscored(results)])),
        *sweep_and_table(results),
    ]
    if results.has(OVERRIDES):
        blocks.append(
            Paragraph(
                " ".join(_departures(results.table(OVERRIDES), taxonomy)),
                lead="Departures from the cut-off.",
            )
        )
    if results.has(SCORE_PREDICTION) and len(table := results.table(SCORE_PREDICTION)):
        blocks.append(Paragraph(_prediction(table, taxonomy), lead="Scores and labels."))
    return [Section(_TITLE, blocks)]


def method(results: Results) -> list[Block]:
    if not results.has(CUTOFFS):
        return []
    text = (
        "Each group is set against everyone else with known answers in the same job, and a person "
        "counts once. Departures and labels are compared among like scores. The tests are "
        "one-sided, need ten people a side, and share 5% by Holm’s method. Another cut-off is "
        "tried on the same applicants, so its ratio is optimistic, and it is one for all groups. "
        "Labels are taken as true here, so reviewers’ errors lower every group’s AUC."
    )
    return [Paragraph(text, lead=f"{_TITLE}.")]


def remarks(results: Results) -> list[Remark]:
    said, taxonomy = [], results.model(TAXONOMY)
    if results.has(OVERRIDES) and (row := _clearest(results.table(OVERRIDES))):
        said.append(Remark("also", _worst_departures(row, taxonomy)))
    if results.has(SCORE_PREDICTION) and (row := _clearest(results.table(SCORE_PREDICTION))):
        said.append(Remark("also", _understated(row, taxonomy), weight=0))
    return said


def _clearest(table: pd.DataFrame) -> Record | None:
    """Name only the strongest cell, as those that overlap it echo the same cause."""
    return next(iter(records(table[table["p_adjusted"] < _ALPHA].sort_values("z"), 1)), None)


def _scores(differences: pd.DataFrame, phrases: Phrases) -> str:
    if row := _clearest(differences):
        ends = f.interval(-row["high"], -row["low"], f.number)
        return (
            f"At {f.stage_words(row['stage'])}, the clearest gap in scores is for "
            f"{row_who(row, phrases)}, who are {f.number(-row['standardised_difference'])} "
            f"standard deviations ({ends}) behind others in the same jobs."
        )
    if differences["z"].isna().all():
        return "Too few people with different scores share a job to compare groups’ scores."
    return f"No group’s scores are clearly behind others’ in the same jobs, {_NO_CLEAR}."


def _unscored(results: Results) -> Iterator[str]:
    scored = results.table(CUTOFFS).query("view == ''").groupby("stage")["denominator"].max()
    for row in records(results.table(RATES).query("view == '' and metric == 'selection'")):
        if (lacking := row["denominator"] - scored.get(row["stage"], row["denominator"])) > 0:
            yield (
                f"At {f.stage_words(row['stage'])}, {f.k_of_n(lacking, row['denominator'])} "
                "decisions have no score, and are left out here."
            )


def _departures(overrides: pd.DataFrame, phrases: Phrases) -> Iterator[str]:
    for stage, rows in overrides[overrides["view"] == ""].groupby("stage", sort=False):
        if rows["numerator"].any():
            kinds = (departures_in_words(row) for row in records(rows))
            yield f"At {f.stage_words(stage)}, {f.listing(kinds)}."
        else:
            decided = f.plural(rows["denominator"].sum(), "decision")
            yield f"At {f.stage_words(stage)}, none of {decided} departs from it."
    if row := _clearest(overrides):
        yield f"{_worst_departures(row, phrases)} The table overrides.csv has every group."
    elif overrides["z"].notna().any():
        yield f"They do not clearly go against any group, {_NO_CLEAR}."
    elif overrides["numerator"].any():
        yield "They are too few to compare between groups."


def _worst_departures(row: Record, phrases: Phrases) -> str:
    others = f.k_of_n(row["others_numerator"], row["others_denominator"])
    return (
        f"Departures from the cut-off at {f.stage_words(row['stage'])} go against "
        f"{row_who(row, phrases)}: {departures_in_words(row)}, against {others} others."
    )


def _prediction(table: pd.DataFrame, phrases: Phrases) -> str:
    if row := _clearest(table):
        return _understated(row, phrases)
    if table["z"].isna().all():
        return "Too few are labelled to tell whether the score understates a group."
    return f"At like scores, no group is clearly more often qualified than others, {_NO_CLEAR}."


def _understated(row: Record, phrases: Phrases) -> str:
    return (
        f"The score understates {row_who(row, phrases)}: at like scores in the same jobs they "
        f"are labelled qualified {f.points(row['understated'], signed=False)} more often "
        f"({f.count(row['qualified'] + row['unqualified'])} labelled)."
    )
