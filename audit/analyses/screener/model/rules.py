"""What each rule of this folder reads and makes."""

from audit.analyses.intake.artifacts import FEATURES, OUTCOMES, PEOPLE, SCORES, THRESHOLDS
from audit.analyses.screener.external.artifacts import PROBE_SCORES
from audit.analyses.screener.model.artifacts import (
    NEUTRAL_INPUTS,
    SCREENED,
    SCREENER_INPUTS,
    SCREENER_SUMMARY,
    SURROGATE_PICKLE,
)
from audit.engine.declarations import Rule

RULES = (
    # It may read no group and no label, even through another rule.
    Rule(
        "prepare_screener",
        "Set the employer's model, a system's scores or a surrogate against the record.",
        reads=(PEOPLE, FEATURES, OUTCOMES, SCORES, THRESHOLDS, PROBE_SCORES),
        settings="screener screened_stage id export_name decimal_mark seed",
        makes=(
            SCREENED,
            SCREENER_INPUTS,
            NEUTRAL_INPUTS,
            SURROGATE_PICKLE,
            SCREENER_SUMMARY,
        ),
        when=lambda config: config.screener,
        requires="a screener section",
        memory_mb=4000,
        starts_first=True,
    ),
)
