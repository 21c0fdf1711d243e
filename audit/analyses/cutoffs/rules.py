"""What each rule of this folder reads and makes."""

from audit.analyses.cutoffs.artifacts import (
    CALIBRATION,
    CUTOFFS,
    OVERRIDES,
    SCORE_DIFFERENCES,
    SCORE_PREDICTION,
    SCORE_TRACES,
)
from audit.analyses.findings.artifacts import FINDINGS
from audit.analyses.intake.artifacts import CELLS, OUTCOMES, PEOPLE, SCORES, TAXONOMY, THRESHOLDS
from audit.analyses.labels.artifacts import LABELS
from audit.config.model import AuditConfig
from audit.engine.declarations import Rule

_RECORDS = (PEOPLE, CELLS, OUTCOMES, SCORES, THRESHOLDS, TAXONOMY)


def _has_score(config: AuditConfig) -> bool:
    return any(stage.score for stage in config.stages.values())


RULES = (
    Rule(
        "cutoffs",
        "Work out each cell's rates at every cut-off, and its mean score.",
        reads=(*_RECORDS, LABELS),
        settings="stages labelled_stage impact_reference",
        makes=(CUTOFFS, SCORE_DIFFERENCES),
        when=_has_score,
        requires="a stage with a score",
        memory_mb=3000,
    ),
    Rule(
        "overrides",
        "Count the recorded decisions that depart from the cut-off.",
        reads=_RECORDS,
        settings="stages",
        makes=(OVERRIDES,),
        when=lambda config: any(stage.can_be_overridden for stage in config.stages.values()),
        requires="a stage with both a cut-off and recorded decisions",
        memory_mb=3000,
    ),
    Rule(
        "calibration",
        "Measure how well the score predicts the label in each cell.",
        reads=(*_RECORDS, LABELS),
        settings="stages labelled_stage",
        makes=(CALIBRATION, SCORE_PREDICTION),
        when=lambda config: config.labelled_stage and config.stages[config.labelled_stage].score,
        requires="a qualification section for a stage that has a score",
        memory_mb=3000,
    ),
    Rule(
        "trace_scores",
        "Trace each finding to the score, or to departures from the cut-off.",
        reads=(*_RECORDS, FINDINGS),
        settings="stages",
        makes=(SCORE_TRACES,),
        when=_has_score,
        requires="a stage with a score",
        memory_mb=3000,
    ),
)
