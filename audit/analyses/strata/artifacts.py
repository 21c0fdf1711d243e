"""What this folder's rules make."""

from audit.engine import meanings
from audit.engine.declarations import Table, Zone

STRATA = Table(
    "strata.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="a cell against the reference at a stage, over all jobs",
    columns={
        **meanings.STAGE,
        **meanings.VIEW,
        "reference": "The cell that the odds are set against.",
        **meanings.PASSED,
        "strata": "How many jobs the comparison rests on.",
        "crude_odds_ratio": "The odds of selection over the reference’s, with jobs ignored.",
        "odds_ratio odds_ratio_low odds_ratio_high": (
            "The same within jobs (Mantel-Haenszel), with its 95% interval."
        ),
        "p": "The Cochran-Mantel-Haenszel test: two-sided, and not adjusted.",
        "homogeneity_p homogeneity_strata": (
            "The Breslow-Day-Tarone test that jobs differ, and how many jobs it used."
        ),
        "against": "The cell that the rates are set against.",
        "crude_rate_ratio": "The rate over that cell’s, with jobs ignored.",
        "rate_ratio rate_ratio_low rate_ratio_high": "The same within jobs, with its 95% interval.",
        "share_compared": "The share of the cell in jobs that also hold the other cell.",
        "p_lower": (
            "A one-sided test that the rate is lower, allowing for the choice of the other cell."
        ),
        "verdict": (
            "`created` if the totals show a gap that jobs explain, and `hidden` if they hide one."
        ),
        **meanings.STATUS,
    },
)

STRATUM_RESULTS = Table(
    "stratum_results.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="a cell in one job at a stage",
    columns={
        **meanings.STAGE,
        **meanings.VIEW,
        **meanings.STRATUM,
        **meanings.PASSED,
        **meanings.RATE,
        **meanings.SPARSE,
        **meanings.HIGHEST,
        **meanings.IMPACT,
        "reference reference_numerator reference_denominator": (
            "The reference, and how many of it were selected and decided in this job."
        ),
        "rate_ratio": "The rate over the reference’s.",
        "fisher_p p_adjusted_in_view": (
            "Fisher’s exact test against the reference, and that after Holm’s adjustment."
        ),
        **meanings.STATUS,
    },
)
