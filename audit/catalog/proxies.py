"""Steps that ask which of the screener's inputs drive a disparity."""

from audit.catalog.base import Artifact, Step, Zone

_SCREENER = "a screener section"
_MODELS = ("scikit-learn", "skops")
_PREPARED = (
    "screened",
    "screener_inputs",
    "neutral_inputs",
    "surrogate.pickle",
    "screener_summary",
)
_AUDIENCE = ("screened", "cells", "labels", "taxonomy")

STEPS = (
    # Neither this step nor the next may read a group or a label, even through another step.
    Step(
        "prepare_screener",
        reads=("people", "features", "outcomes", "scores"),
        settings=("screener", "screened_stage", "export_name", "decimal_mark", "seed"),
        libraries=_MODELS,
        makes=(
            Artifact("screened.parquet", Zone.RECORDS),
            Artifact("screener_inputs.parquet", Zone.RECORDS),
            Artifact("neutral_inputs.parquet", Zone.RECORDS),
            Artifact("surrogate.pickle", Zone.RECORDS),
            Artifact("screener_summary.json", Zone.RESTRICTED),
        ),
        when=lambda config: config.screener,
        requires=_SCREENER,
    ),
    Step(
        "rescore",
        reads=("people", *_PREPARED),
        settings=("screener", "screened_stage", "seed"),
        libraries=_MODELS,
        makes=(
            Artifact("rescored.parquet", Zone.RECORDS),
            Artifact("changed_records.parquet", Zone.RECORDS, delivered=True),
        ),
        when=lambda config: config.screener,
        requires=_SCREENER,
    ),
    Step(
        "compare_ablation",
        reads=(*_AUDIENCE, "rescored"),
        settings=("screener", "screener_has_labels", "impact_reference"),
        makes=(
            Artifact("ablation.parquet", Zone.RESTRICTED, delivered=True),
            Artifact("screener_agreement.parquet", Zone.RESTRICTED, delivered=True),
        ),
        when=lambda config: config.screener,
        requires=_SCREENER,
    ),
)
