"""What each rule of this folder reads and makes."""

from audit.analyses.intake.artifacts import (
    CELLS,
    CLASSES,
    OUTCOMES,
    PEOPLE,
    SCOPE,
    SCORES,
    TAXONOMY,
)
from audit.analyses.ll144.artifacts import (
    LL144,
    LL144_CATEGORIES,
    LL144_EMPLOYERS,
    LL144_SUMMARY,
    LL144_SUMMARY_HTML,
    LL144_SUMMARY_PDF,
)
from audit.engine.declarations import Rule

RULES = (
    Rule(
        "ll144",
        "Make the tables of New York City's Local Law 144.",
        reads=(TAXONOMY, SCOPE, PEOPLE, CELLS, OUTCOMES, SCORES, CLASSES),
        settings="ll144 ll144_stage stages by name simulated date auditor employer",
        makes=(
            LL144,
            LL144_CATEGORIES,
            LL144_SUMMARY,
        ),
        when=lambda config: config.ll144,
        requires="an ll144 section",
        memory_mb=2000,
    ),
    Rule(
        "render_ll144",
        "Render the Local Law 144 summary page, for the restricted folder.",
        reads=(LL144_SUMMARY, LL144),
        settings="paper ll144",
        makes=(
            LL144_SUMMARY_HTML,
            LL144_SUMMARY_PDF,
        ),
        when=lambda config: config.ll144,
        requires="an ll144 section",
    ),
    Rule(
        "render_ll144_employers",
        "Render a Local Law 144 summary for each employer, with no other's own figures.",
        reads=(LL144_SUMMARY, LL144),
        settings="paper ll144",
        makes=(LL144_EMPLOYERS,),
        when=lambda config: config.ll144 and config.ll144.employers,
        requires="employers in the ll144 section",
    ),
)
