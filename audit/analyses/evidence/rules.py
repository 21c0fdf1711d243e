"""What each rule of this folder reads and makes."""

from audit.analyses.evidence.artifacts import ADVERSE_IMPACT, EVIDENCE
from audit.analyses.findings.artifacts import FINDINGS
from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.rates.artifacts import COUNTS, RAW_RATES, REPEATS
from audit.engine.declarations import Rule

RULES = (
    Rule(
        "evidence",
        "Put intervals, tests and shortfalls beside each impact ratio.",
        reads=(RAW_RATES, TAXONOMY),
        makes=(EVIDENCE,),
    ),
    Rule(
        "adverse_impact",
        "Set each cell against the reference, overall and in each unit, as is customary.",
        reads=(COUNTS, REPEATS, TAXONOMY, FINDINGS),
        settings="impact_reference",
        makes=(ADVERSE_IMPACT,),
        memory_mb=2000,
    ),
)
