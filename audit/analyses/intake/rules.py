"""What each rule of this folder reads and makes."""

from audit.analyses.intake import tables
from audit.engine.declarations import Artifact, Rule, Zone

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
            tables.PEOPLE,
            tables.ANSWERS,
            tables.OUTCOMES,
            tables.SCORES,
            tables.THRESHOLDS,
            tables.FEATURES,
            tables.LABEL_ANSWERS,
            tables.BREAKDOWN,
            tables.REASONS,
            tables.CONTROLS,
            tables.CLASSES,
            tables.SHOWN,
            tables.LEFT_ANSWERS,
            tables.NAMES,
            Artifact("reconciliation.json", Zone.RESTRICTED),
            Artifact("scope.json", Zone.RESTRICTED),
        ),
        memory_mb=4000,
    ),
    Rule(
        "map_taxonomy",
        "Turn each applicant's answers into a cell.",
        reads="people answers left_answers controls scope",
        settings="group_rules all_views views_by_place reference question_rules",
        makes=(
            tables.CELLS,
            tables.LEFT_OUT,
            Artifact("taxonomy.json", Zone.RESTRICTED, delivered=True),
            Artifact("recodings.json", Zone.RESTRICTED),
        ),
        memory_mb=2000,
        starts_first=True,
    ),
    Rule(
        "count_cohorts",
        "Count targeted recruits and test panels, apart from the applicants.",
        settings=f"{READING} cohorts all_views reference impact_reference",
        makes=(tables.COHORT_RATES, Artifact("cohort_accounts.json", Zone.RESTRICTED)),
        when=lambda config: config.cohorts,
        requires="a cohorts section",
        memory_mb=4000,
    ),
)
