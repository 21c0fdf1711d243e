"""Steps that hold someone to account for the findings."""

from audit.catalog.base import Artifact, Step, Zone

STEPS = (
    Step(
        "list_re_reviews",
        reads=("people", "outcomes", "labels", "changed_records", "screener_summary"),
        settings=("labelled_stage",),
        makes=(
            Artifact("re_review.parquet", Zone.RECORDS, delivered=True),
            Artifact("re_review_totals.json", Zone.RESTRICTED),
        ),
    ),
    Step(
        "evaluate_actions",
        reads=("findings", "counts", "taxonomy"),
        settings=("actions", "date", "stage_names", "career_gap_group"),
        makes=(
            Artifact("action_status.json", Zone.RESTRICTED, delivered=True),
            Artifact("actions_draft.yaml", Zone.RESTRICTED, delivered=True),
        ),
    ),
)
