"""What each rule of this folder reads and makes."""

from audit.analyses.intake.artifacts import CELLS, TAXONOMY
from audit.analyses.labels.artifacts import LABELS
from audit.analyses.screener.ablation.artifacts import ABLATION
from audit.analyses.screener.alternatives.artifacts import (
    ALTERNATIVES,
    ALTERNATIVES_SUMMARY,
    CANDIDATE_DECISIONS,
)
from audit.analyses.screener.model.artifacts import SCREENED, SCREENER_INPUTS, SCREENER_SUMMARY
from audit.engine.declarations import Rule

RULES = (
    Rule(
        "alternatives",
        "Look for a screen that does as well with less disparity.",
        reads=(SCREENED, CELLS, LABELS, TAXONOMY, SCREENER_INPUTS, SCREENER_SUMMARY, ABLATION),
        settings="screener screened_stage screener_has_labels impact_reference seed",
        makes=(
            ALTERNATIVES_SUMMARY,
            ALTERNATIVES,
            CANDIDATE_DECISIONS,
        ),
        when=lambda config: config.screener,
        requires="a screener section",
        memory_mb=4000,
        starts_first=True,
    ),
)
