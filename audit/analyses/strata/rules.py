"""What each rule of this folder reads and makes."""

from audit.analyses.findings.artifacts import RATES
from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.rates.artifacts import COUNTS
from audit.analyses.strata.artifacts import STRATA, STRATUM_RESULTS
from audit.engine.declarations import Rule

RULES = (
    Rule(
        "strata",
        "Tabulate each requisition or other stratum, with the classical tests over them all.",
        reads=(COUNTS, RATES, TAXONOMY),
        settings="impact_reference",
        makes=(STRATA, STRATUM_RESULTS),
        when=lambda config: config.strata_columns,
        requires="a strata column",
        memory_mb=2000,
    ),
)
