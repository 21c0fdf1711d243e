"""What this folder's rules make."""

from audit.engine import meanings
from audit.engine.declarations import Table, Zone

ERROR_RATES = Table(
    "error_rates.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="one of a cell’s rates against the labels",
    columns={
        **meanings.STAGE,
        "metric": (
            "`selection`, `qualified`, `false_negative`, `false_positive`, `positive_predictive` "
            "or `negative_predictive`."
        ),
        **meanings.VIEW,
        **meanings.COUNTED,
        **meanings.RATE,
        "weighted": "Whether the rate is weighted for the sampling of labels.",
        **meanings.SPARSE,
        **meanings.STATUS,
        "within_jobs within_jobs_low within_jobs_high": (
            "The rate less everyone else’s in the same jobs, with its 95% interval."
        ),
    },
)

ERROR_GAPS = Table(
    "error_gaps.parquet",
    Zone.RESTRICTED,
    delivered=True,
    row="a measure of fairness in a view",
    columns={
        **meanings.STAGE,
        **meanings.VIEW,
        "measure": "Its usual name, such as `equal_opportunity`.",
        "scope": "`all` cells, or the `established` ones, which are known and not sparse.",
        "gap metric cells": (
            "The highest rate less the lowest, which rate that is, and among how many cells."
        ),
        "highest_cell highest_rate highest_numerator highest_denominator": (
            "The cell with the highest rate, with that rate and its counts."
        ),
        "lowest_cell lowest_rate lowest_numerator lowest_denominator": "The same for the lowest.",
        **meanings.STATUS,
    },
)
