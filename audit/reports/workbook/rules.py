"""The rule that makes the workbook."""

from audit.engine.declarations import Artifact, Rule, Table, Zone, artifacts_of
from audit.registry import MEASUREMENTS

SHEETS = tuple(
    made
    for made in artifacts_of(MEASUREMENTS)
    if isinstance(made, Table) and made.delivered and made.zone is Zone.RESTRICTED
)
TABLES_XLSX = Artifact("tables.xlsx", Zone.RESTRICTED, delivered=True)

RULES = (
    Rule(
        "write_workbook",
        "Put the delivered tables into one Excel workbook.",
        reads=SHEETS,
        settings="name simulated privilege",
        makes=(TABLES_XLSX,),
        memory_mb=2000,
    ),
)
