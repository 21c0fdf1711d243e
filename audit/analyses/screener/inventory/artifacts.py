"""What this folder's rules make."""

from audit.engine.declarations import Table, Zone

PROXY_INVENTORY = Table(
    "proxy_inventory.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    columns="""
        view feature prediction_rank mean_auc people auc influence_rank decisions_moved
        declared_as is_strong is_flagged status
    """,
)

PROXY_CELLS = Table(
    "proxy_cells.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    columns="feature view people other_people auc",
)
