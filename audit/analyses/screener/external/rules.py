"""What each rule of this folder reads and makes."""

from audit.analyses.intake.artifacts import FEATURES, OUTCOMES, PEOPLE
from audit.analyses.screener.external.artifacts import PROBE_SCORES
from audit.engine.declarations import Rule

RULES = (
    # It may read no group and no label, even through another rule.
    Rule(
        "read_probes",
        "Read the scores that the vendor's system returned, and tie them to the applications.",
        reads=(PEOPLE, FEATURES, OUTCOMES),
        settings="screener screened_stage id seed decimal_mark encoding",
        makes=(PROBE_SCORES,),
        when=lambda config: config.screener and config.screener.model == "external",
        requires="screener.model: external",
        memory_mb=4000,
    ),
)
