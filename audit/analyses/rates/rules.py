"""What each rule of this folder reads and makes."""

from audit.analyses.rates import tables
from audit.engine.declarations import Rule

RULES = (
    Rule(
        "count_cells",
        "Count applications and people once, by stage, place, time and finest cell.",
        reads="people cells outcomes labels left_out taxonomy",
        settings="labelled_stage",
        makes=(tables.COUNTS, tables.REPEATS),
        memory_mb=2000,
        starts_first=True,
    ),
    Rule(
        "count_breakdown",
        "Count them again for each value of each breakdown column.",
        reads="people cells outcomes labels breakdown taxonomy",
        settings="labelled_stage",
        makes=(tables.BREAKDOWN_COUNTS, tables.BREAKDOWN_REPEATS),
        when=lambda config: config.breakdown,
        requires="breakdown",
        memory_mb=4000,
        starts_first=True,
    ),
    Rule(
        "estimate_rates",
        "Work out each cell's rates, exact intervals and impact ratio.",
        reads="counts taxonomy",
        settings="labelled_stage impact_reference",
        makes=(tables.RAW_RATES,),
        starts_first=True,
    ),
)
