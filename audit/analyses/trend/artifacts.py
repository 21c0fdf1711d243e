"""What this folder's rules make."""

from audit.engine import meanings
from audit.engine.declarations import Table, Zone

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
