"""What this folder's rules make."""

from audit.engine.declarations import Table, Zone

SIMULATION = Table(
    "simulation.parquet",
    Zone.RESTRICTED,
    delivered=True,
    columns="""
        hypothetical utility bias factor policy utility_ratio standard_error bounds pool chosen
        trials status
    """,
)

SIMULATION_POOL = Table(
    "simulation_pool.parquet",
    Zone.RESTRICTED,
    delivered=True,
    columns="intersection applicants simulated proportional_bound",
    optional="product_power intersection_power",
)

SIMULATION_GROUPS = Table(
    "simulation_groups.parquet",
    Zone.RESTRICTED,
    delivered=True,
    columns="group label",
)
