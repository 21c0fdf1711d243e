"""What each rule of this folder reads and makes."""

from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.pooling.artifacts import POOLED_PLACES
from audit.analyses.trend.artifacts import TREND
from audit.analyses.units.artifacts import PLACE_GAPS
from audit.engine.declarations import Rule

RULES = (
    Rule(
        "tabulate_trend",
        "Give each cell's ratio in each period.",
        reads=(TAXONOMY, PLACE_GAPS, POOLED_PLACES),
        makes=(TREND,),
        when=lambda config: config.period,
        requires="a period section, naming the column of dates",
    ),
)
