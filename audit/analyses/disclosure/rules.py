"""What each rule of this folder reads and makes."""

from audit.analyses.actions.artifacts import ACTION_STATUS, RE_REVIEW_TOTALS
from audit.analyses.disclosure.artifacts import (
    DISCLOSURE_BOUNDS,
    DISCLOSURE_CHECK,
    RELEASE,
    TYPED_TEXTS,
)
from audit.analyses.findings.artifacts import FINDINGS
from audit.analyses.history.artifacts import EARLIER_RELEASES
from audit.analyses.intake.artifacts import BREAKDOWN, NAMES, PEOPLE, SCOPE, TAXONOMY
from audit.analyses.labels.artifacts import LABEL_SUMMARY
from audit.analyses.ll144.artifacts import LL144_CATEGORIES, LL144_SUMMARY
from audit.analyses.rates.artifacts import (
    BREAKDOWN_COUNTS,
    BREAKDOWN_REPEATS,
    COUNTS,
    RAW_RATES,
    REPEATS,
)
from audit.analyses.screener.model.artifacts import SCREENER_SUMMARY
from audit.analyses.screener.tracing.artifacts import SCREENER_TRACES
from audit.engine.declarations import Rule

RULES = (
    Rule(
        "check_typed_ids",
        "Check text for the public for ids, names, contact details and rare labels.",
        reads=(PEOPLE, NAMES, BREAKDOWN, COUNTS, TAXONOMY, SCOPE, ACTION_STATUS),
        settings="name auditor employer only id count stage_names group_rules disclosure ll144",
        makes=(TYPED_TEXTS,),
        when=lambda config: config.has_files_for_others,
        requires="something to publish",
        memory_mb=2000,
    ),
    Rule(
        "disclose",
        "Protect the counts, and make the release from them.",
        reads=(
            COUNTS,
            REPEATS,
            TAXONOMY,
            SCOPE,
            RAW_RATES,
            FINDINGS,
            LABEL_SUMMARY,
            SCREENER_TRACES,
            SCREENER_SUMMARY,
            ACTION_STATUS,
            RE_REVIEW_TOTALS,
            TYPED_TEXTS,
            LL144_SUMMARY,
            LL144_CATEGORIES,
            EARLIER_RELEASES,
            BREAKDOWN_COUNTS,
            BREAKDOWN_REPEATS,
        ),
        settings="""
            name simulated date auditor employer paper disclosure group_rules labelled_stage ll144
            by count duplicates cohort_rows has_only_swaps
        """,
        makes=(
            RELEASE,
            DISCLOSURE_CHECK,
            DISCLOSURE_BOUNDS,
        ),
        when=lambda config: config.has_public_files,
        requires="disclosure.brief or ll144.publish",
        memory_mb=4000,
    ),
)
