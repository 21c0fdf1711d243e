"""What each rule of this folder reads and makes."""

from audit.analyses.funnel.artifacts import FUNNEL
from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.rates.artifacts import COUNTS, RAW_RATES
from audit.engine.declarations import Rule

RULES = (
    Rule(
        "funnel",
        "Take each cell's whole-funnel ratio apart into its stages.",
        reads=(COUNTS, RAW_RATES, TAXONOMY),
        settings="impact_reference",
        makes=(FUNNEL,),
        when=lambda config: len(config.stage_names) > 1,
        requires="more than one stage",
    ),
)
