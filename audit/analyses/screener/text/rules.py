"""What each rule of this folder reads and makes."""

from audit.analyses.intake.artifacts import CELLS, PEOPLE, TAXONOMY
from audit.analyses.labels.artifacts import LABELS
from audit.analyses.screener.ablation.artifacts import (
    ABLATION,
    CHANGED_RECORDS,
    RESCORED,
    SCREENER_AGREEMENT,
)
from audit.analyses.screener.model.artifacts import (
    NEUTRAL_INPUTS,
    SCREENED,
    SCREENER_INPUTS,
    SCREENER_SUMMARY,
    SURROGATE_PICKLE,
)
from audit.analyses.screener.text.artifacts import (
    MASKED_ABLATION,
    MASKED_CHANGES,
    MASKING_SUMMARY,
    TEXT_CELLS,
    TEXT_RECOVERY,
    TEXT_RECURRING,
    TEXT_SUMMARY,
    TEXT_TERMS,
)
from audit.engine.declarations import Rule

RULES = (
    Rule(
        "probe_text",
        "Find what the résumé text gives away, and what recurs among those still rejected.",
        reads=(SCREENED, CELLS, LABELS, TAXONOMY, PEOPLE, SCREENER_INPUTS, RESCORED),
        settings="screener screener_has_labels id decimal_mark seed",
        makes=(
            TEXT_SUMMARY,
            TEXT_CELLS,
            TEXT_RECOVERY,
            TEXT_TERMS,
            TEXT_RECURRING,
        ),
        when=lambda config: config.screener and config.screener.text,
        requires="screener.text",
        memory_mb=4000,
    ),
    Rule(
        "mask_terms",
        "Decide everyone again with the telling terms cut from their résumés.",
        reads=(
            PEOPLE,
            SCREENED,
            SCREENER_INPUTS,
            NEUTRAL_INPUTS,
            SURROGATE_PICKLE,
            SCREENER_SUMMARY,
            CELLS,
            LABELS,
            TAXONOMY,
            TEXT_TERMS,
            TEXT_RECURRING,
            CHANGED_RECORDS,
            ABLATION,
            SCREENER_AGREEMENT,
        ),
        settings="screener screened_stage screener_has_labels impact_reference seed",
        makes=(
            MASKING_SUMMARY,
            MASKED_ABLATION,
            MASKED_CHANGES,
        ),
        when=lambda config: config.screener and config.screener.text,
        requires="screener.text",
        memory_mb=4000,
    ),
)
