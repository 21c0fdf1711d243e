"""What this folder's rules make."""

from audit.engine.declarations import Table, Zone

UNKNOWNS = Table(
    "unknowns.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    columns="""
        stage view numerator denominator sparse impact_ratio below_four_fifths unknown_selected
        unknown_rejected worst_ratio best_ratio could_change needed_in_cell needed_in_highest
        highest_other status
    """,
)

RESPONSE = Table(
    "response.parquet",
    Zone.RESTRICTED,
    delivered=True,
    columns="""
        stage question stratum selected selected_answered selected_response rejected
        rejected_answered rejected_response z differs
    """,
)
