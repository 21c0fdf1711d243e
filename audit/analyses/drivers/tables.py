"""The tables that this analysis writes, with their columns."""

from audit.engine.declarations import Table, Zone

DRIVERS = Table(
    "drivers.parquet",
    Zone.RESTRICTED,
    delivered=True,
    columns="""
        finding kind column driver share named z rejections own_share others_share close_proxy
        missing
    """,
)

FINDINGS = Table(
    "findings_table.parquet",
    Zone.RESTRICTED,
    delivered=True,
    delivered_as="findings.csv",
    by_group=True,
    open_columns="those of listed_findings",
    columns="""
        shortfall_in_hires adjusted_ratio adjusted_ratio_low adjusted_ratio_high
        unmeasured_strength unmeasured_strength_low hardly_overlap
    """,
)

REJECTED = Table(
    "rejected_in_findings.parquet",
    Zone.RECORDS,
    delivered=True,
    columns="finding id stratum people stage reason",
)
