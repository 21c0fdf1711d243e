"""What each rule of this folder reads and makes."""

from audit.analyses.findings.artifacts import (
    FINDINGS,
    JUDGED_CELLS,
    LISTED_FINDINGS,
    QUESTIONS,
    RATES,
)
from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.pooling.artifacts import POOLED_RATES
from audit.analyses.rates.artifacts import (
    BREAKDOWN_COUNTS,
    BREAKDOWN_REPEATS,
    COUNTS,
    RAW_RATES,
    REPEATS,
)
from audit.engine.declarations import Rule

RULES = (
    Rule(
        "findings",
        "Search groups, places and starts for harm, and give every cell a verdict.",
        reads=(COUNTS, REPEATS, BREAKDOWN_COUNTS, BREAKDOWN_REPEATS, TAXONOMY),
        makes=(
            JUDGED_CELLS,
            LISTED_FINDINGS,
            QUESTIONS,
            FINDINGS,
        ),
        memory_mb=2000,
        starts_first=True,
    ),
    # It is a rule apart, so that the findings and the brief need nothing of the sampler.
    Rule(
        "tabulate_rates",
        "Set each cell's pooled estimates and verdict beside its observed rates.",
        reads=(TAXONOMY, RAW_RATES, POOLED_RATES, JUDGED_CELLS),
        makes=(RATES,),
        memory_mb=2000,
        starts_first=True,
    ),
)
