"""The rules that make the technical appendix."""

from audit.config.settings import EVERY_SETTING
from audit.engine.declarations import Artifact, Rule, Zone
from audit.registry import ANALYSES, CONSEQUENCES, MEASUREMENTS, section_module
from audit.reports.aggregates import aggregates_of
from audit.reports.gathering import ANALYSIS_SECTIONS

RULES = (
    Rule(
        "compose_analyses",
        "Write what each analysis says in the memo and the appendix, and draw the charts.",
        reads=aggregates_of(MEASUREMENTS),
        settings=" ".join(
            name for name in EVERY_SETTING if name not in ("actions", "change_log", "previous")
        ),
        makes=(ANALYSIS_SECTIONS,),
        imports_by_name=tuple(map(section_module, MEASUREMENTS)),
        memory_mb=2000,
        starts_first=True,
    ),
    Rule(
        "render_appendix",
        "Render the technical appendix as HTML and PDF.",
        reads=(ANALYSIS_SECTIONS, *aggregates_of(ANALYSES)),
        settings=" ".join(EVERY_SETTING),
        makes=(
            Artifact("appendix.html", Zone.RESTRICTED, delivered=True),
            Artifact("appendix.pdf", Zone.RESTRICTED, delivered=True),
        ),
        describes_run=True,
        imports_by_name=tuple(map(section_module, CONSEQUENCES)),
        memory_mb=2000,
    ),
)
