"""The two answers to a sparse cell: a model estimate, and interviews."""

from audit.catalog.base import Artifact, Step, Zone

STEPS = (
    Step(
        "pool_cells",
        reads=("counts", "taxonomy", "raw_rates"),
        settings=("pooling", "seed"),
        libraries=("pymc", "pytensor", "nutpie", "numba", "arviz-stats", "xarray", "h5netcdf"),
        makes=(
            Artifact("pooled_rates.parquet", Zone.RESTRICTED),
            Artifact("diagnostics.json", Zone.RESTRICTED, delivered=True),
            Artifact("posteriors", Zone.RESTRICTED, delivered=True),
        ),
    ),
    Step(
        "list_interviews",
        reads=("people", "cells", "outcomes", "labels", "counts", "taxonomy"),
        settings=("labelled_stage",),
        makes=(
            Artifact("interview_cells.parquet", Zone.RESTRICTED, delivered=True),
            Artifact("interview_records.parquet", Zone.RECORDS, delivered=True),
        ),
    ),
    Step(
        "read_themes",
        reads=("taxonomy",),
        settings=("interviews",),
        makes=(Artifact("interview_themes.parquet", Zone.RESTRICTED, delivered=True),),
        when=lambda config: config.interviews,
        requires="interviews, naming a table of themes",
    ),
)
