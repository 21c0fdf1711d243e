"""What each rule of this folder reads and makes."""

from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.rates.artifacts import COUNTS, RAW_RATES
from audit.analyses.unknowns.artifacts import RESPONSE, UNKNOWNS
from audit.engine.declarations import Rule

RULES = (
    Rule(
        "unknowns",
        "Tabulate who answered, and bound each ratio over the groups that the rest could be in.",
        reads=(COUNTS, RAW_RATES, TAXONOMY),
        makes=(UNKNOWNS, RESPONSE),
    ),
)
