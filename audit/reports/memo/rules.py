"""The rule that makes the memo."""

from audit.config.settings import EVERY_SETTING
from audit.engine.declarations import Artifact, Rule, Zone
from audit.registry import ANALYSES, CONSEQUENCES, section_module
from audit.reports.aggregates import aggregates_of
from audit.reports.gathering import ANALYSIS_SECTIONS

RULES = (
    Rule(
        "render_memo",
        "Render the two-page memo as HTML and PDF.",
        reads=(ANALYSIS_SECTIONS, *aggregates_of(ANALYSES)),
        settings=" ".join(EVERY_SETTING),
        makes=(
            Artifact("memo.html", Zone.RESTRICTED, delivered=True),
            Artifact("memo.pdf", Zone.RESTRICTED, delivered=True),
        ),
        imports_by_name=tuple(map(section_module, CONSEQUENCES)),
    ),
)
