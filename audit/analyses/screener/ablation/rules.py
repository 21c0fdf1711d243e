"""What each rule of this folder reads and makes."""

from audit.analyses.intake.artifacts import CELLS, PEOPLE, TAXONOMY
from audit.analyses.labels.artifacts import LABELS
from audit.analyses.screener.ablation.artifacts import (
    ABLATION,
    CHANGED_RECORDS,
    RESCORED,
    SCREENER_AGREEMENT,
)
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
        "rescore",
        "Decide everyone again without the proxies, at the same threshold.",
        reads=(
            PEOPLE,
            SCREENED,
            SCREENER_INPUTS,
            NEUTRAL_INPUTS,
            SURROGATE_PICKLE,
            SCREENER_SUMMARY,
            PROBE_SCORES,
        ),
        settings="screener screened_stage seed",
        makes=(RESCORED, CHANGED_RECORDS),
        when=lambda config: config.screener,
        requires="a screener section",
        memory_mb=4000,
        starts_first=True,
    ),
    Rule(
        "compare_ablation",
        "Set each cell's rates before and after side by side.",
        reads=(SCREENED, SCREENER_INPUTS, SCREENER_SUMMARY, CELLS, LABELS, TAXONOMY, RESCORED),
        settings="screener screener_has_labels group_facts impact_reference",
        makes=(ABLATION, SCREENER_AGREEMENT),
        when=lambda config: config.screener,
        requires="a screener section",
        memory_mb=2000,
        starts_first=True,
    ),
)
