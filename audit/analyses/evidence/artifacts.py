"""What this folder's rules make."""

from audit.engine import meanings
from audit.engine.declarations import Table, Zone

EVIDENCE = Table(
    "evidence.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="a cell against the one with the highest rate, with all jobs together",
    columns={
        **meanings.STAGE,
        **meanings.VIEW,
        **meanings.PASSED,
        "rate": "The share who passed.",
        **meanings.SPARSE,
        **meanings.HIGHEST,
        "highest_numerator highest_denominator": (
            "How many of that cell passed, and had a decision."
        ),
        **meanings.IMPACT,
        "ratio_low ratio_high": "The 95% interval of `impact_ratio`.",
        "difference_points z fisher_p": (
            "The gap in percentage points and in standard deviations, and Fisher’s two-sided "
            "exact test."
        ),
        "comparisons p_adjusted_in_view": (
            "How many pairs could have been tested, and the test after Holm’s adjustment for them."
        ),
        "shortfall_total_fixed": (
            "Selections that the cell would gain if the two shared theirs at one rate."
        ),
        "shortfall_to_highest shortfall_to_four_fifths": (
            "Selections to add to reach the highest rate, or four-fifths of it."
        ),
        "selections_to_four_fifths": "The last of those as a whole number.",
        "one_swap_reverses_order one_swap_crosses_four_fifths": (
            "Whether moving one selection between the two cells would do that."
        ),
        **meanings.STATUS,
    },
)

ADVERSE_IMPACT = Table(
    "adverse_impact.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row=(
        "a cell against the reference, in a unit or overall, at a stage or from application to hire"
    ),
    columns={
        **meanings.STAGE,
        **meanings.VIEW,
        "applicants selected rate": (
            "Applications with a decision, those selected, and that as a share."
        ),
        "reference reference_applicants reference_selected": (
            "The declared reference, or else the cell with the highest rate, with its counts."
        ),
        "ratio below_four_fifths": (
            "The rate over the reference’s, with jobs ignored, and whether that is under 0.8."
        ),
        "z p": (
            "Standard deviations, and Fisher’s exact test. Neither allows for the number of rows."
        ),
        "shortfall": "Selections that the cell would gain if the two shared theirs at one rate.",
        "within_jobs_ratio within_jobs_z within_jobs_shortfall": (
            "The same figures among people who applied for the same jobs."
        ),
        "finding": (
            "For a row under four-fifths and past two standard deviations, the finding that it is "
            "about."
        ),
        "look_into": "Whether it is such a row and has no finding.",
    },
)
