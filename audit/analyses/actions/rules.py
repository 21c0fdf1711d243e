"""What each rule of this folder reads and makes."""

from audit.analyses.actions import tables
from audit.engine.declarations import Artifact, Rule, Zone

RULES = (
    Rule(
        "list_re_reviews",
        "List the rejections that are owed a fresh human review, with the reason for each.",
        reads="people outcomes labels changed_records screener_summary",
        settings="labelled_stage",
        makes=(tables.RE_REVIEW, Artifact("re_review_totals.json", Zone.RESTRICTED)),
        memory_mb=2000,
    ),
    Rule(
        "evaluate_actions",
        "Run each action's verification test, and draft entries for findings that have none.",
        reads="findings counts repeats taxonomy people cells outcomes labels",
        settings="actions date stage_names labelled_stage",
        makes=(
            Artifact("action_status.json", Zone.RESTRICTED, delivered=True),
            Artifact("actions_draft.yaml", Zone.RESTRICTED, delivered=True),
        ),
        memory_mb=2000,
    ),
)
