"""What each rule of this folder reads and makes."""

from audit.analyses.findings import tables
from audit.engine.declarations import Artifact, Rule, Zone

RULES = (
    Rule(
        "findings",
        "Search groups, places and starts for harm, and give every cell a verdict.",
        reads="counts repeats breakdown_counts breakdown_repeats taxonomy",
        makes=(
            tables.JUDGED_CELLS,
            tables.FINDINGS,
            tables.QUESTIONS,
            Artifact("findings.json", Zone.RESTRICTED, delivered=True),
        ),
        memory_mb=2000,
        starts_first=True,
    ),
    # It is a rule apart, so that the findings and the brief need nothing of the sampler.
    Rule(
        "tabulate_rates",
        "Set each cell's pooled estimates and verdict beside its observed rates.",
        reads="taxonomy raw_rates pooled_rates judged_cells findings",
        makes=(tables.RATES,),
        memory_mb=2000,
        starts_first=True,
    ),
)
