"""Steps from the export to each applicant's cell."""

from audit.catalog.base import Artifact, Step, Zone

# The settings that decide which applications are read, and how.
READING = (
    "applicants",
    "sheet",
    "id",
    "demographics",
    "count",
    "only",
    "period",
    "duplicates",
    "date_order",
    "decimal_mark",
    "strata",
    "group_rules",
    "stages",
    "progress",
    "status_history",
    "cohort_rows",
    "groups_optional",
)
READERS = ("charset-normalizer", "python-calamine")

STEPS = (
    Step(
        "ingest",
        settings=(*READING, "label_columns", "feature_columns"),
        libraries=READERS,
        makes=(
            Artifact("people.parquet", Zone.RECORDS),
            Artifact("answers.parquet", Zone.RECORDS),
            Artifact("outcomes.parquet", Zone.RECORDS),
            Artifact("scores.parquet", Zone.RECORDS),
            Artifact("features.parquet", Zone.RECORDS),
            Artifact("label_answers.parquet", Zone.RECORDS),
            Artifact("reconciliation.json", Zone.RESTRICTED),
        ),
    ),
    Step(
        "map_taxonomy",
        reads=("people", "answers"),
        settings=("group_rules", "all_views", "reference"),
        makes=(
            Artifact("cells.parquet", Zone.RECORDS),
            Artifact("taxonomy.json", Zone.RESTRICTED, delivered=True),
            Artifact("recodings.json", Zone.RESTRICTED),
        ),
    ),
    Step(
        "count_cohorts",
        settings=(*READING, "cohorts", "all_views", "reference", "impact_reference"),
        libraries=READERS,
        makes=(
            Artifact("cohort_rates.parquet", Zone.RESTRICTED, delivered=True),
            Artifact("cohort_accounts.json", Zone.RESTRICTED),
        ),
        when=lambda config: config.cohorts,
        requires="a cohorts section",
    ),
)
