"""What each rule of this folder reads and makes."""

from audit.analyses.trend import tables
from audit.engine.declarations import Rule

RULES = (
    Rule(
        "tabulate_trend",
        "Give each cell's ratio in each period.",
        reads="taxonomy place_gaps pooled_places",
        makes=(tables.TREND,),
        when=lambda config: config.period,
        requires="a period section, naming the column of dates",
    ),
)
