"""Steps that count people and turn the counts into rates."""

from audit.catalog.base import Artifact, Step, Zone

STEPS = (
    Step(
        "count_cells",
        reads=("people", "cells", "outcomes", "labels"),
        settings=("labelled_stage",),
        makes=(Artifact("counts.parquet", Zone.RESTRICTED, delivered=True),),
    ),
    Step(
        "estimate_rates",
        reads=("counts", "taxonomy"),
        settings=("labelled_stage", "impact_reference"),
        makes=(Artifact("raw_rates.parquet", Zone.RESTRICTED),),
    ),
)
