"""What each rule of this folder reads and makes."""

from audit.analyses.findings.artifacts import FINDINGS, JUDGED_CELLS
from audit.analyses.intake.artifacts import CELLS, OUTCOMES, PEOPLE, TAXONOMY
from audit.analyses.labels.artifacts import LABELS
from audit.analyses.measures.artifacts import (
    ADVERSE_IMPACT,
    ERROR_GAPS,
    ERROR_RATES,
    EVIDENCE,
    FUNNEL,
    RESPONSE,
    STRATA,
    STRATUM_RESULTS,
    UNKNOWNS,
)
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
    Rule(
        "funnel",
        "Take each cell's whole-funnel ratio apart into its stages.",
        reads=(COUNTS, RAW_RATES, TAXONOMY),
        settings="impact_reference",
        makes=(FUNNEL,),
        when=lambda config: len(config.stage_names) > 1,
        requires="more than one stage",
    ),
    Rule(
        "strata",
        "Tabulate each requisition or other stratum, with the classical tests over them all.",
        reads=(COUNTS, RAW_RATES, JUDGED_CELLS, TAXONOMY),
        settings="impact_reference",
        makes=(STRATA, STRATUM_RESULTS),
        when=lambda config: config.strata_columns,
        requires="a strata column",
        memory_mb=2000,
    ),
    Rule(
        "unknowns",
        "Tabulate who answered, and bound each ratio over the groups that the rest could be in.",
        reads=(COUNTS, RAW_RATES, TAXONOMY),
        makes=(UNKNOWNS, RESPONSE),
    ),
    Rule(
        "error_rates",
        "Work out error rates, predictive values and the gaps between cells.",
        reads=(COUNTS, TAXONOMY, PEOPLE, CELLS, OUTCOMES, LABELS),
        settings="labelled_stage",
        makes=(ERROR_RATES, ERROR_GAPS),
        when=lambda config: config.labelled_stage,
        requires="a qualification section",
        memory_mb=2000,
    ),
)
