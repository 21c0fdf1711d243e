"""What this folder's rules make."""

from audit.engine.declarations import Table, Zone

TREND = Table(
    "trend.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    columns="""
        period stage metric view applicants numerator denominator rate impact_ratio ratio ratio_low
        ratio_high z shortfall pooled_ratio pooled_ratio_low pooled_ratio_high
    """,
)
