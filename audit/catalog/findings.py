"""The step that decides what the evidence supports."""

from audit.catalog.base import Artifact, Step, Zone

STEPS = (
    Step(
        "findings",
        reads=("taxonomy", "raw_rates", "pooled_rates", "strata"),
        makes=(
            Artifact("rates.parquet", Zone.RESTRICTED, delivered=True),
            Artifact("findings.json", Zone.RESTRICTED, delivered=True),
        ),
    ),
)
