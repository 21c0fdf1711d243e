"""What each rule of this folder reads and makes."""

from audit.analyses.findings import tables
from audit.engine.declarations import Artifact, Rule, Zone

RULES = (
    Rule(
        "findings",
        "Search groups, places and starts for harm, and give every cell a verdict.",
        reads="counts repeats taxonomy raw_rates pooled_rates",
        makes=(
            tables.RATES,
            tables.FINDINGS,
            tables.QUESTIONS,
            Artifact("findings.json", Zone.RESTRICTED, delivered=True),
        ),
        memory_mb=2000,
        starts_first=True,
    ),
)
