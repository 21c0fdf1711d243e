"""What each rule of this folder reads and makes."""

from audit.analyses.evidence import tables
from audit.engine.declarations import Rule

RULES = (
    Rule(
        "evidence",
        "Put intervals, tests and shortfalls beside each impact ratio.",
        reads="raw_rates taxonomy",
        makes=(tables.EVIDENCE,),
    ),
    Rule(
        "adverse_impact",
        "Set each cell against the reference, overall and in each unit, as is customary.",
        reads="counts repeats taxonomy findings",
        settings="impact_reference",
        makes=(tables.ADVERSE_IMPACT,),
        memory_mb=2000,
    ),
)
