"""What this folder's rules make."""

from audit.engine import meanings
from audit.engine.declarations import Table, Zone

PROXY_INVENTORY = Table(
    "proxy_inventory.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="a feature in a view",
    columns={
        **meanings.VIEW,
        "feature": "An input of the screener.",
        "prediction_rank mean_auc": (
            "Its rank by how well it tells the view’s cells apart, and that on average. 0.5 is "
            "chance."
        ),
        "people auc": "The size of the cell that it tells best, and how well it does.",
        "influence_rank decisions_moved": (
            "Its rank by influence, and the share of decisions that averaging it out reverses."
        ),
        "declared_as": "The config’s `proxies` that hold it.",
        "is_strong is_flagged": (
            "Whether it tells some cell clearly, and whether it does so without being declared."
        ),
        **meanings.STATUS,
    },
)

PROXY_CELLS = Table(
    "proxy_cells.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="a feature and a cell",
    columns={
        "feature": "An input of the screener.",
        **meanings.VIEW,
        "people other_people": "How many are in the cell, and outside it.",
        "auc": "How well the feature tells the two apart. 0.5 is chance.",
    },
)
