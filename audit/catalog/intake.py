"""Steps from the export to each applicant's cell."""

from audit.catalog.base import Artifact, Step, Zone

STEPS = (
    Step(
        "ingest",
        settings=(
            "applicants",
            "id",
            "count",
            "strata",
            "groups",
            "stages",
            "label_columns",
            "feature_columns",
        ),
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
        settings=("groups", "views", "reference"),
        makes=(Artifact("cells.parquet", Zone.RECORDS), Artifact("taxonomy.json", Zone.RESTRICTED)),
    ),
)
