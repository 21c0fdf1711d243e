"""The rule that makes the workbook."""

from audit.engine.declarations import Artifact, Rule, Zone, artifacts_of
from audit.registry import MEASUREMENTS

RULES = (
    Rule(
        "write_workbook",
        "Put the delivered tables into one Excel workbook.",
        reads=" ".join(
            made.name
            for made in artifacts_of(MEASUREMENTS)
            if made.delivered and made.destination.parent.name == "tables"
        ),
        settings="name simulated privilege",
        makes=(Artifact("tables.xlsx", Zone.RESTRICTED, delivered=True),),
        memory_mb=2000,
    ),
)
