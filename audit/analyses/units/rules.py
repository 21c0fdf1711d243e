"""What each rule of this folder reads and makes."""

from audit.analyses.findings.artifacts import FINDINGS
from audit.analyses.intake.artifacts import SCOPE, TAXONOMY
from audit.analyses.pooling.artifacts import POOLED_PLACES, POOLED_RANKS
from audit.analyses.rates.artifacts import BREAKDOWN_COUNTS, BREAKDOWN_REPEATS, COUNTS, REPEATS
from audit.analyses.units.artifacts import (
    FINDING_PLACES,
    PLACE_GAPS,
    RANKED_GAPS,
    RANKING,
    TREND,
    UNITS,
)
from audit.engine.declarations import Rule

RULES = (
    Rule(
        "compare_places",
        "Compare each cell with its competitors in each unit and period, and some in each job.",
        reads=(COUNTS, REPEATS, BREAKDOWN_COUNTS, BREAKDOWN_REPEATS, TAXONOMY, SCOPE, FINDINGS),
        settings="impact_reference",
        makes=(PLACE_GAPS, RANKED_GAPS, FINDING_PLACES),
        memory_mb=2000,
        starts_first=True,
    ),
    Rule(
        "tabulate_units",
        "Give each cell's ratio and verdict in each unit, and rank the units.",
        reads=(TAXONOMY, SCOPE, FINDINGS, PLACE_GAPS, POOLED_PLACES, RANKED_GAPS, POOLED_RANKS),
        makes=(UNITS, RANKING),
        memory_mb=2000,
        starts_first=True,
    ),
    Rule(
        "tabulate_trend",
        "Give each cell's ratio in each period.",
        reads=(TAXONOMY, PLACE_GAPS, POOLED_PLACES),
        makes=(TREND,),
        when=lambda config: config.period,
        requires="a period section, naming the column of dates",
    ),
)
