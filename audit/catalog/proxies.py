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
        settings=("screener", "screened_stage", "id", "export_name", "decimal_mark", "seed"),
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
    Step(
        "probe_text",
        reads=(*_AUDIENCE, "people", "screener_inputs", "rescored"),
        settings=("screener", "screener_has_labels", "id", "decimal_mark", "seed"),
        libraries=("scikit-learn", "sentence-transformers", "torch"),
        makes=(
            Artifact("text_summary.json", Zone.RESTRICTED),
            Artifact("text_cells.parquet", Zone.RESTRICTED),
            Artifact("text_recovery.parquet", Zone.RESTRICTED, delivered=True),
            Artifact("text_terms.parquet", Zone.RESTRICTED, delivered=True),
            Artifact("text_recurring.parquet", Zone.RESTRICTED, delivered=True),
        ),
        when=lambda config: config.screener and config.screener.text,
        requires="screener.text",
    ),
    Step(
        "mask_terms",
        reads=(
            *("people", *_PREPARED, *_AUDIENCE, "text_terms", "text_recurring"),
            *("changed_records", "ablation", "screener_agreement"),
        ),
        settings=("screener", "screened_stage", "screener_has_labels", "impact_reference", "seed"),
        libraries=_MODELS,
        makes=(
            Artifact("masking_summary.json", Zone.RESTRICTED),
            Artifact("masked_ablation.parquet", Zone.RESTRICTED, delivered=True),
            Artifact("masked_changes.parquet", Zone.RECORDS, delivered=True),
        ),
        when=lambda config: config.screener and config.screener.text,
        requires="screener.text",
    ),
    Step(
        "proxy_inventory",
        reads=(
            "screened",
            "screener_inputs",
            "screener_summary",
            "cells",
            "taxonomy",
            "text_cells",
        ),
        settings=("group_facts",),
        makes=(
            Artifact("proxy_inventory.parquet", Zone.RESTRICTED, delivered=True),
            Artifact("proxy_cells.parquet", Zone.RESTRICTED, delivered=True),
        ),
        when=lambda config: config.screener,
        requires=_SCREENER,
    ),
    Step(
        "alternatives",
        reads=(*_AUDIENCE, "screener_inputs", "screener_summary", "ablation"),
        settings=("screener", "screened_stage", "screener_has_labels", "seed"),
        libraries=("scikit-learn", "fairlearn"),
        makes=(
            Artifact("alternatives_summary.json", Zone.RESTRICTED),
            Artifact("alternatives.parquet", Zone.RESTRICTED, delivered=True),
        ),
        when=lambda config: config.screener,
        requires=_SCREENER,
    ),
)
