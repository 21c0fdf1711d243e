"""What this folder's rules make."""

from audit.engine.declarations import Table, Zone

SWAPS = Table(
    "swaps.parquet",
    Zone.RESTRICTED,
    delivered=True,
    columns="""
        swap value against is_crossed applications people score score_change low high standardised
        selection_rate selection_change selection_low selection_high newly_selected newly_rejected
        score_change_here score_change_at_first selection_change_here selection_change_at_first
        p p_adjusted is_clear
    """,
)
