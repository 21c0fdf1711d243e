"""What each rule of this folder reads and makes."""

from audit.analyses.intake.artifacts import FEATURES
from audit.analyses.screener.external.artifacts import PROBE_SCORES
from audit.analyses.screener.model.artifacts import SCREENED, SCREENER_INPUTS
from audit.analyses.screener.swaps.artifacts import SWAPS
from audit.engine.declarations import Rule

RULES = (
    # It reads no group, so it also serves where none may be collected.
    Rule(
        "swaps",
        "Change one thing in otherwise identical applications, and measure the effect.",
        reads=(FEATURES, SCREENED, SCREENER_INPUTS, PROBE_SCORES),
        settings="screener screened_stage",
        makes=(SWAPS,),
        when=lambda config: config.screener and config.screener.swaps,
        requires="screener.swaps",
        memory_mb=4000,
    ),
)
