"""What each rule of this folder reads and makes."""

from audit.analyses.units import tables
from audit.engine.declarations import Rule

RULES = (
    Rule(
        "compare_places",
        "Compare each cell with its competitors in each unit and period.",
        reads="counts repeats taxonomy",
        settings="impact_reference",
        makes=(tables.PLACE_GAPS,),
        memory_mb=2000,
        starts_first=True,
    ),
    Rule(
        "tabulate_units",
        "Give each cell's ratio and verdict in each unit, and take each finding apart by place.",
        reads="counts repeats taxonomy place_gaps pooled_places findings",
        makes=(tables.UNITS, tables.FINDING_PLACES),
        memory_mb=2000,
        starts_first=True,
    ),
)
