"""What this folder's rules make."""

from audit.engine.declarations import Table, Zone

EVIDENCE = Table(
    "evidence.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    columns="""
        stage view numerator denominator rate sparse highest_cell highest_numerator
        highest_denominator impact_ratio below_four_fifths ratio_low ratio_high
        difference_points z fisher_p comparisons p_adjusted_in_view shortfall_total_fixed
        shortfall_to_highest shortfall_to_four_fifths selections_to_four_fifths
        one_swap_reverses_order one_swap_crosses_four_fifths status
    """,
)

ADVERSE_IMPACT = Table(
    "adverse_impact.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    columns="""
        stage view applicants selected rate reference reference_applicants reference_selected ratio
        below_four_fifths z p shortfall within_jobs_ratio within_jobs_z within_jobs_shortfall
        finding look_into
    """,
)
