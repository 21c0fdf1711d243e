"""The tables of the descriptive measures."""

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

FUNNEL = Table(
    "funnel.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="a cell at a stage, or over the whole funnel",
    columns={
        **meanings.STAGE,
        **meanings.VIEW,
        "reference is_reference": "The cell that it is set against, and whether it is that cell.",
        **meanings.PASSED,
        "rate": "The share who passed.",
        **meanings.SPARSE,
        "reference_rate": "The reference’s rate.",
        "ratio ratio_low ratio_high": (
            "The rate over the reference’s, with jobs ignored, and its 95% interval."
        ),
        "running_ratio": "The product of the ratios so far.",
        "share_of_gap": (
            "This stage’s part of the whole funnel’s gap. Negative if it narrows the gap."
        ),
        "funnel_at_parity": "The whole funnel’s ratio if this stage’s were 1.",
        "retention_ratio ratio_with_retention": (
            "The share who stayed for a decision, over the reference’s, and `ratio` with that "
            "included."
        ),
        "unconditional_ratio unconditional_error": (
            "The ratio among all applicants, if everyone has every result, and their product less "
            "the whole funnel’s."
        ),
        **meanings.IMPACT,
        "pattern": (
            "`compounding` if only the whole funnel is below four-fifths, and `offset` if only a "
            "stage is."
        ),
        **meanings.STATUS,
    },
)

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

UNKNOWNS = Table(
    "unknowns.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="a cell at a stage, with the extremes that missing answers allow",
    columns={
        **meanings.STAGE,
        **meanings.VIEW,
        **meanings.PASSED,
        **meanings.SPARSE,
        **meanings.IMPACT,
        "unknown_selected unknown_rejected": (
            "People with no answer who could belong to the cell, by their result."
        ),
        "worst_ratio": "The impact ratio if the cell held every one of them who was rejected.",
        "best_ratio": "The impact ratio if the cell held every one of them who was selected.",
        "could_change": "Whether four-fifths lies between those two.",
        "needed_in_cell needed_in_highest": (
            "The fewest who would take it across four-fifths by belonging to this cell, or to "
            "`highest_other`."
        ),
        "highest_other": "The other cell with the highest rate.",
        **meanings.STATUS,
    },
)

RESPONSE = Table(
    "response.parquet",
    Zone.RESTRICTED,
    delivered=True,
    row="a demographic question at a stage, over all jobs or in one",
    columns={
        **meanings.STAGE,
        "question": "The group that was asked about.",
        "stratum": "The job. Empty for all jobs together.",
        "selected selected_answered selected_response": (
            "Those selected, how many of them answered, and that as a share."
        ),
        "rejected rejected_answered rejected_response": "The same for those rejected.",
        "z": "Standard deviations between those who gave no answer and the rest, within jobs.",
        "differs": "Whether that is beyond chance, at p under 0.01.",
    },
)

ERROR_RATES = Table(
    "error_rates.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="one of a cell’s rates against the labels",
    columns={
        **meanings.STAGE,
        "metric": (
            "`selection`, `qualified`, `false_negative`, `false_positive`, `positive_predictive` "
            "or `negative_predictive`."
        ),
        **meanings.VIEW,
        **meanings.COUNTED,
        **meanings.RATE,
        "weighted": "Whether the rate is weighted for the sampling of labels.",
        **meanings.SPARSE,
        **meanings.STATUS,
        "within_jobs within_jobs_low within_jobs_high": (
            "The rate less everyone else’s in the same jobs, with its 95% interval."
        ),
    },
)

ERROR_GAPS = Table(
    "error_gaps.parquet",
    Zone.RESTRICTED,
    delivered=True,
    row="a measure of fairness in a view",
    columns={
        **meanings.STAGE,
        **meanings.VIEW,
        "measure": "Its usual name, such as `equal_opportunity`.",
        "scope": "`all` cells, or the `established` ones, which are known and not sparse.",
        "gap metric cells": (
            "The highest rate less the lowest, which rate that is, and among how many cells."
        ),
        "highest_cell highest_rate highest_numerator highest_denominator": (
            "The cell with the highest rate, with that rate and its counts."
        ),
        "lowest_cell lowest_rate lowest_numerator lowest_denominator": "The same for the lowest.",
        **meanings.STATUS,
    },
)
