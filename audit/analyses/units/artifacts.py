"""The tables of cells and findings by place, which the pooling and the trend read too."""

from collections.abc import Sequence
from typing import Final

from audit.engine.declarations import Table, Zone

PERIOD: Final = "period"
EFFECTIVE: Final = ("k", "n", "other_k", "other_n")
"""The independent people, passing and in all, who would give the same ratio and interval."""

GAP_COLUMNS: Final = (
    *("applicants", "numerator", "denominator", "rate", "impact_ratio"),
    *("ratio", "ratio_low", "ratio_high", "z", "shortfall", "excludes_large"),
    *EFFECTIVE,
)
BREAKDOWN_COLUMNS: Final = """
    finding breakdown place numerator denominator rate other_numerator other_denominator other_rate
    ratio ratio_low ratio_high z shortfall
"""
RANKED_COLUMNS: Final = (
    *("column", "unit", "stage", "metric", "view", "applicants", "numerator", "denominator"),
    *("rate", "other_numerator", "other_denominator", "other_rate"),
    *("ratio", "ratio_low", "ratio_high", "z", "shortfall"),
)
POOLED_RATIOS: Final = ("pooled_ratio", "pooled_ratio_low", "pooled_ratio_high")
PROBABILITIES: Final = ("probability_behind", "probability_worse")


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
    columns="""
        stage metric view applicants numerator denominator rate impact_ratio ratio ratio_low
        ratio_high z shortfall pooled_ratio pooled_ratio_low pooled_ratio_high verdict explained_by
    """,
)

FINDING_PLACES = Table(
    "finding_places.parquet", Zone.RESTRICTED, delivered=True, columns=BREAKDOWN_COLUMNS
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
    columns=f"""
        {" ".join(RANKED_COLUMNS)} pooled_ratio pooled_ratio_low pooled_ratio_high
        probability_behind probability_worse named
    """,
)
