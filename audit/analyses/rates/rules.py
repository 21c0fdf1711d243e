"""What each rule of this folder reads and makes."""

from audit.analyses.intake.artifacts import BREAKDOWN, CELLS, LEFT_OUT, OUTCOMES, PEOPLE, TAXONOMY
from audit.analyses.labels.artifacts import LABELS
from audit.analyses.rates.artifacts import (
    BREAKDOWN_COUNTS,
    BREAKDOWN_REPEATS,
    COUNTS,
    DELIVERED_COUNTS,
    RAW_RATES,
    REPEATS,
)
from audit.engine.declarations import Rule

RULES = (
    Rule(
        "count_cells",
        "Count applications and people once, by stage, place, time and finest cell.",
        reads=(PEOPLE, CELLS, OUTCOMES, LABELS, LEFT_OUT, TAXONOMY),
        settings="labelled_stage",
        makes=(COUNTS, DELIVERED_COUNTS, REPEATS),
        memory_mb=2000,
        starts_first=True,
    ),
    Rule(
        "count_breakdown",
        "Count them again for each value of each breakdown column.",
        reads=(PEOPLE, CELLS, OUTCOMES, LABELS, BREAKDOWN, TAXONOMY),
        settings="labelled_stage",
        makes=(BREAKDOWN_COUNTS, BREAKDOWN_REPEATS),
        when=lambda config: config.breakdown,
        requires="breakdown",
        memory_mb=4000,
        starts_first=True,
    ),
    Rule(
        "estimate_rates",
        "Work out each cell's rates, exact intervals and impact ratio.",
        reads=(COUNTS, TAXONOMY),
        settings="labelled_stage impact_reference",
        makes=(RAW_RATES,),
        starts_first=True,
    ),
)
