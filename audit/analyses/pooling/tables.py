"""The tables that this analysis writes, with their columns."""

from audit.analyses.pooling.artifacts import POOLED_COLUMNS
from audit.analyses.units.artifacts import POOLED_RATIOS, PROBABILITIES
from audit.engine.declarations import Table, Zone

POOLED_RATES = Table(
    "pooled_rates.parquet",
    Zone.RESTRICTED,
    by_group=True,
    columns=f"stage metric view {POOLED_COLUMNS}",
)

# It matches `place_gaps` row for row.
POOLED_PLACES = Table("pooled_places.parquet", Zone.RESTRICTED, columns=" ".join(POOLED_RATIOS))

# It matches `ranked_gaps` row for row.
POOLED_RANKS = Table(
    "pooled_ranks.parquet", Zone.RESTRICTED, columns=" ".join((*POOLED_RATIOS, *PROBABILITIES))
)
