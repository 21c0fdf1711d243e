"""What this folder's rules make."""

from audit.engine.declarations import Table, Zone

FUNNEL = Table(
    "funnel.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    columns="""
        stage view reference is_reference numerator denominator rate sparse reference_rate ratio
        ratio_low ratio_high running_ratio share_of_gap funnel_at_parity retention_ratio
        ratio_with_retention unconditional_ratio unconditional_error impact_ratio
        below_four_fifths pattern status
    """,
)
