"""What each rule of this folder reads and makes."""

from audit.analyses.actions.artifacts import (
    ACTION_STATUS,
    ACTIONS_DRAFT_YAML,
    RE_REVIEW,
    RE_REVIEW_TOTALS,
)
from audit.analyses.findings.artifacts import FINDINGS
from audit.analyses.intake.artifacts import BREAKDOWN, CELLS, OUTCOMES, PEOPLE, TAXONOMY
from audit.analyses.labels.artifacts import LABELS
from audit.analyses.rates.artifacts import COUNTS, REPEATS
from audit.analyses.screener.ablation.artifacts import CHANGED_RECORDS
from audit.analyses.screener.model.artifacts import SCREENER_SUMMARY
from audit.engine.declarations import Rule

RULES = (
    Rule(
        "list_re_reviews",
        "List the rejections that are owed a fresh human review, with the reason for each.",
        reads=(PEOPLE, OUTCOMES, LABELS, CHANGED_RECORDS, SCREENER_SUMMARY),
        settings="labelled_stage",
        makes=(RE_REVIEW, RE_REVIEW_TOTALS),
        memory_mb=2000,
    ),
    Rule(
        "evaluate_actions",
        "Run each action's verification test, and draft entries for findings that have none.",
        reads=(FINDINGS, COUNTS, REPEATS, TAXONOMY, PEOPLE, CELLS, OUTCOMES, LABELS, BREAKDOWN),
        settings="actions breakdown date stage_names labelled_stage",
        makes=(
            ACTION_STATUS,
            ACTIONS_DRAFT_YAML,
        ),
        memory_mb=2000,
    ),
)
