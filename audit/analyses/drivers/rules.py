"""What each rule of this folder reads and makes."""

from audit.analyses.drivers import tables
from audit.engine.declarations import Artifact, Rule, Zone

RULES = (
    Rule(
        "find_drivers",
        "Split each finding by reason, control and breakdown column, and carry it on to hires.",
        reads="""
            findings listed_findings counts repeats taxonomy people cells outcomes labels scores
            reasons controls breakdown
        """,
        settings="stages",
        makes=(
            tables.FINDINGS,
            tables.DRIVERS,
            tables.REJECTED,
            Artifact("explanations.json", Zone.RESTRICTED),
        ),
        memory_mb=4000,
    ),
)
