"""What each rule of this folder reads and makes."""

from audit.analyses.intake.artifacts import (
    ANSWERS,
    BREAKDOWN,
    CELLS,
    CLASSES,
    COHORT_ACCOUNTS,
    COHORT_RATES,
    CONTROLS,
    FEATURES,
    LABEL_ANSWERS,
    LEFT_ANSWERS,
    LEFT_OUT,
    NAMES,
    OUTCOMES,
    PEOPLE,
    REASONS,
    RECODINGS,
    RECONCILIATION,
    SCOPE,
    SCORES,
    SHOWN,
    TAXONOMY,
    THRESHOLDS,
)
from audit.engine.declarations import Rule

# The settings that decide which applications are read, and how.
READING = """
    applicants sheet hidden_rows encoding source id demographics count only period duplicates
    date_order time_zone decimal_mark
    person strata by breakdown group_rules stages progress status_history cohort_rows
    groups_optional has_only_swaps reasons controls
"""

RULES = (
    Rule(
        "ingest",
        "Read the export, and split it into groups, outcomes and features.",
        settings=f"""
            {READING} label_columns feature_columns class_columns reviewed_columns name_columns
        """,
        makes=(
            PEOPLE,
            ANSWERS,
            OUTCOMES,
            SCORES,
            THRESHOLDS,
            FEATURES,
            LABEL_ANSWERS,
            BREAKDOWN,
            REASONS,
            CONTROLS,
            CLASSES,
            SHOWN,
            LEFT_ANSWERS,
            NAMES,
            RECONCILIATION,
            SCOPE,
        ),
        memory_mb=4000,
    ),
    Rule(
        "map_taxonomy",
        "Turn each applicant's answers into a cell.",
        reads=(PEOPLE, ANSWERS, LEFT_ANSWERS, CONTROLS, SCOPE),
        settings="group_rules all_views views_by_place reference question_rules",
        makes=(
            CELLS,
            LEFT_OUT,
            TAXONOMY,
            RECODINGS,
        ),
        memory_mb=2000,
        starts_first=True,
    ),
    Rule(
        "count_cohorts",
        "Count targeted recruits and test panels, apart from the applicants.",
        settings=f"{READING} cohorts all_views reference impact_reference",
        makes=(COHORT_RATES, COHORT_ACCOUNTS),
        when=lambda config: config.cohorts,
        requires="a cohorts section",
        memory_mb=4000,
    ),
)
