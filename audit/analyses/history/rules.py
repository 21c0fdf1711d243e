"""What each rule of this folder reads and makes."""

from audit.analyses.actions.artifacts import ACTION_STATUS
from audit.analyses.findings.artifacts import FINDINGS, RATES
from audit.analyses.history.artifacts import CHANGES, EARLIER_RELEASES
from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.rates.artifacts import DELIVERED_COUNTS
from audit.analyses.units.artifacts import UNITS
from audit.config.settings import EVERY_SETTING
from audit.engine.declarations import Rule

RULES = (
    Rule(
        "open_previous",
        "Check the previous archive, and take out every release that readers may hold.",
        settings="previous",
        makes=(EARLIER_RELEASES,),
        when=lambda config: config.previous,
        requires="previous, naming an archive",
        memory_mb=500,
    ),
    Rule(
        "compare_previous",
        "Say what has changed since the previous archive.",
        reads=(RATES, UNITS, DELIVERED_COUNTS, TAXONOMY, FINDINGS, ACTION_STATUS),
        settings=" ".join(EVERY_SETTING),
        makes=(CHANGES,),
        when=lambda config: config.previous,
        requires="previous, naming an archive",
        describes_run=True,
    ),
)
