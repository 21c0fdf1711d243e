"""What each rule of this folder reads and makes."""

from audit.analyses.disclosure import tables
from audit.engine.declarations import Artifact, Rule, Zone

RULES = (
    Rule(
        "check_typed_ids",
        "Check text for the public for ids, names, contact details and rare labels.",
        reads="people names breakdown counts taxonomy scope action_status",
        settings="name auditor employer only id count stage_names group_rules disclosure ll144",
        makes=(Artifact("typed_texts.json", Zone.RESTRICTED),),
        when=lambda config: config.has_public_files or (config.ll144 and config.ll144.employers),
        requires="something to publish",
        memory_mb=2000,
    ),
    Rule(
        "disclose",
        "Protect the counts, and make the release from them.",
        reads="""
            counts repeats taxonomy scope raw_rates findings label_summary screener_traces
            screener_summary action_status re_review_totals typed_texts ll144_summary
            ll144_categories earlier_releases breakdown_counts breakdown_repeats
        """,
        settings="""
            name simulated date auditor employer paper disclosure group_rules labelled_stage ll144
            by count duplicates cohort_rows has_only_swaps
        """,
        makes=(
            Artifact("release.json", Zone.PUBLIC, delivered=True),
            Artifact("disclosure_check.json", Zone.RESTRICTED, delivered=True),
            tables.DISCLOSURE_BOUNDS,
        ),
        when=lambda config: config.has_public_files,
        requires="disclosure.brief or ll144.publish",
        memory_mb=4000,
    ),
)
