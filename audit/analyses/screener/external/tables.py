"""The tables that this analysis writes, with their columns."""

from audit.engine.declarations import Table, Zone

PROBE_SCORES = Table(
    "probe_scores.parquet",
    Zone.RECORDS,
    columns="place weight masked original repeat",
    open_columns="each scenario, and each arm of the swaps",
)
