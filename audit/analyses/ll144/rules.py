"""What each rule of this folder reads and makes."""

from audit.analyses.ll144 import tables
from audit.engine.declarations import Artifact, Rule, Zone

RULES = (
    Rule(
        "ll144",
        "Make the tables of New York City's Local Law 144.",
        reads="taxonomy scope people cells outcomes scores classes",
        settings="ll144 ll144_stage stages by name simulated date auditor employer",
        makes=(
            tables.LL144,
            tables.LL144_CATEGORIES,
            Artifact("ll144_summary.json", Zone.RESTRICTED),
        ),
        when=lambda config: config.ll144,
        requires="an ll144 section",
        memory_mb=2000,
    ),
    Rule(
        "render_ll144",
        "Render the Local Law 144 summary page, for the restricted folder.",
        reads="ll144_summary ll144",
        settings="paper ll144",
        makes=(
            Artifact("ll144_summary.html", Zone.RESTRICTED, delivered=True),
            Artifact("ll144_summary.pdf", Zone.RESTRICTED, delivered=True),
        ),
        when=lambda config: config.ll144,
        requires="an ll144 section",
    ),
    Rule(
        "render_ll144_employers",
        "Render a Local Law 144 summary for each employer, with no other's own figures.",
        reads="ll144_summary ll144",
        settings="paper ll144",
        makes=(Artifact("ll144_employers", Zone.RESTRICTED, delivered=True),),
        when=lambda config: config.ll144 and config.ll144.employers,
        requires="employers in the ll144 section",
    ),
)
