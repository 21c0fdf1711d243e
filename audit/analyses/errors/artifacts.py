"""What this folder's rules make."""

from audit.engine.declarations import Table, Zone

ERROR_RATES = Table(
    "error_rates.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    columns="""
        stage metric view numerator denominator rate low high weighted sparse status within_jobs
        within_jobs_low within_jobs_high
    """,
)

ERROR_GAPS = Table(
    "error_gaps.parquet",
    Zone.RESTRICTED,
    delivered=True,
    columns="""
        stage view measure scope gap metric cells highest_cell highest_rate highest_numerator
        highest_denominator lowest_cell lowest_rate lowest_numerator lowest_denominator status
    """,
)
