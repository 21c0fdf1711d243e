"""The tables that this analysis writes, with their columns."""

from audit.analyses.units.artifacts import BREAKDOWN_COLUMNS, EFFECTIVE, GAP_COLUMNS, RANKED_COLUMNS
from audit.engine.declarations import Table, Zone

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
