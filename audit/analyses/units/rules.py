"""What each rule of this folder reads and makes."""

from audit.analyses.units import tables
from audit.engine.declarations import Rule

RULES = (
    Rule(
        "compare_places",
        "Compare each cell with its competitors in each unit and period, and some in each job.",
        reads="counts repeats breakdown_counts breakdown_repeats taxonomy scope findings",
        settings="impact_reference",
        makes=(tables.PLACE_GAPS, tables.RANKED_GAPS, tables.FINDING_PLACES),
        memory_mb=2000,
        starts_first=True,
    ),
    Rule(
        "tabulate_units",
        "Give each cell's ratio and verdict in each unit, and rank the units.",
        reads="taxonomy scope findings place_gaps pooled_places ranked_gaps pooled_ranks",
        makes=(tables.UNITS, tables.RANKING),
        memory_mb=2000,
        starts_first=True,
    ),
)
