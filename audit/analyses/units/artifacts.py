"""The tables of cells and findings by place, which the pooling and the trend read too."""

from collections.abc import Sequence
from typing import Final

from audit.engine import meanings
from audit.engine.declarations import Table, Zone

PERIOD: Final = "period"
EFFECTIVE: Final = ("k", "n", "other_k", "other_n")
"""The independent people, passing and in all, who would give the same ratio and interval."""

GAP_COLUMNS: Final = (
    *("applicants", "numerator", "denominator", "rate", "impact_ratio"),
    *("ratio", "ratio_low", "ratio_high", "z", "shortfall", "excludes_large"),
    *EFFECTIVE,
)
RANKED_COLUMNS: Final = (
    *("column", "unit", "stage", "metric", "view", "since", "until"),
    *("applicants", "numerator", "denominator", "rate"),
    *("other_numerator", "other_denominator", "other_rate"),
    *("ratio", "ratio_low", "ratio_high", "z", "shortfall"),
)
POOLED_RATIOS: Final = ("pooled_ratio", "pooled_ratio_low", "pooled_ratio_high")
PROBABILITIES: Final = ("probability_behind", "probability_worse")

TREND = Table(
    "trend.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="a cell’s rate at a stage in one period",
    columns={
        **meanings.PERIOD,
        **meanings.STAGE,
        **meanings.METRIC,
        **meanings.VIEW,
        **meanings.IN_A_PLACE,
    },
)


def breakdown_name(by: Sequence[str]) -> str:
    """Name a kind of place: a column of units, a pair of them, or the periods."""
    return " × ".join(by)


PLACE_GAPS = Table(
    "place_gaps.parquet",
    Zone.RESTRICTED,
    by_group=True,
    columns=f"breakdown period stage metric view {' '.join(GAP_COLUMNS)}",
)

UNITS = Table(
    "units.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="a cell’s rate at a stage in one unit, or pair of units",
    columns={
        **meanings.STAGE,
        **meanings.METRIC,
        **meanings.VIEW,
        **meanings.IN_A_PLACE,
        **meanings.VERDICT,
    },
)

FINDING_PLACES = Table(
    "finding_places.parquet",
    Zone.RESTRICTED,
    delivered=True,
    row="a finding’s own comparison in one unit or period",
    columns={
        **meanings.FINDING,
        "breakdown place": "A column under `by`, or `period`, and its value.",
        "numerator denominator rate": (
            "The finding’s people there: those counted, of how many, and that as a share."
        ),
        "other_numerator other_denominator other_rate": (
            "The same for those whom they are set against."
        ),
        **meanings.WITHIN_JOBS,
    },
)

RANKED_GAPS = Table(
    "ranked_gaps.parquet",
    Zone.RESTRICTED,
    by_group=True,
    columns=" ".join((*RANKED_COLUMNS, *EFFECTIVE)),
)

RANKING = Table(
    "ranking.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="a cell in one job, unit or `breakdown` value, worst first",
    columns={
        "column unit": "The column as the config names it, and its value.",
        **meanings.STAGE,
        **meanings.METRIC,
        **meanings.VIEW,
        "since until": "The dates of its finding. Empty for the whole audit.",
        "applicants": "The cell’s applications that reached the stage there.",
        **meanings.COUNTED,
        "rate": "That as a share.",
        "other_numerator other_denominator other_rate": "The same for everyone else there.",
        **meanings.WITHIN_JOBS,
        "pooled_ratio pooled_ratio_low pooled_ratio_high": (
            "A model’s estimate of `ratio`, with its 95% interval."
        ),
        "probability_behind": "The model’s probability that the true ratio is under 0.95.",
        "probability_worse": (
            "Its probability that the ratio is also behind the gap that all the units share."
        ),
        "named": (
            "Whether it is on the longest list in which at most a tenth are expected to be wrong."
        ),
    },
)
