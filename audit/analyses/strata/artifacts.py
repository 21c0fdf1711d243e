"""What this folder's rules make."""

from audit.engine.declarations import Table, Zone

STRATA = Table(
    "strata.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    columns="""
        stage view reference numerator denominator strata crude_odds_ratio odds_ratio
        odds_ratio_low odds_ratio_high p homogeneity_p homogeneity_strata against
        crude_rate_ratio rate_ratio rate_ratio_low rate_ratio_high share_compared p_lower
        verdict status
    """,
)

STRATUM_RESULTS = Table(
    "stratum_results.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    columns="""
        stage view stratum numerator denominator rate low high sparse highest_cell impact_ratio
        below_four_fifths reference reference_numerator reference_denominator rate_ratio
        fisher_p p_adjusted_in_view status
    """,
)
