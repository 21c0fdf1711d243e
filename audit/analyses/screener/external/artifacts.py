"""What this folder's rules make."""

from audit.engine.declarations import Table, Zone

PROBE_SCORES = Table(
    "probe_scores.parquet",
    Zone.RECORDS,
    columns="place weight masked original repeat",
    open_columns="each scenario, and each arm of the swaps",
)
