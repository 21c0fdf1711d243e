"""One function for each rule of the descriptive measures."""

import numpy as np

from audit.analyses.findings.artifacts import FINDINGS, JUDGED_CELLS
from audit.analyses.intake.artifacts import CELLS, OUTCOMES, PEOPLE, TAXONOMY
from audit.analyses.labels.artifacts import LABELS
from audit.analyses.measures.adverse_impact import standard_table, with_findings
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
from audit.analyses.measures.error_rates import (
    differences_within_jobs,
    estimate_error_rates,
    widest_gaps,
)
from audit.analyses.measures.evidence import weigh_evidence
from audit.analyses.measures.funnel import trace_funnel
from audit.analyses.measures.strata import (
    JUDGED,
    compare_within_strata,
    count_by_stratum,
    list_stratum_results,
)
from audit.analyses.measures.unknowns import bound_ratios, tabulate_response
from audit.analyses.rates.artifacts import COUNTS, RAW_RATES, REPEATS
from audit.engine.job import Job
from audit.stats.rate_rows import without_empty_cells
from audit.stats.rates import estimate_rates
from audit.stats.within.ledger import Ledger


def adverse_impact(job: Job) -> None:
    taxonomy = job.model(TAXONOMY)
    ledger = Ledger(job.table(COUNTS), taxonomy, job.table(REPEATS))
    findings = job.model(FINDINGS).findings
    in_units = taxonomy.by_place(*(tuple(found.cell) for found in findings)).views
    table = standard_table(ledger, in_units, job.config.impact_reference == "highest")
    job.write_table(ADVERSE_IMPACT, with_findings(table, taxonomy, findings))


def evidence(job: Job) -> None:
    taxonomy = job.model(TAXONOMY)
    weighed = weigh_evidence(job.table(RAW_RATES), taxonomy)
    job.write_table(EVIDENCE, without_empty_cells(weighed, taxonomy))


def funnel(job: Job) -> None:
    counts, rates = job.table(COUNTS), job.table(RAW_RATES)
    taxonomy = job.model(TAXONOMY)
    if counts["skipped"].any():
        # The stages multiply to the whole only if going round one counts as getting through it.
        counts = counts.assign(selected=counts["selected"] + counts["skipped"], skipped=0)
        rates = estimate_rates(counts, taxonomy, None, job.config.impact_reference == "highest")
    job.write_table(FUNNEL, without_empty_cells(trace_funnel(counts, rates, taxonomy), taxonomy))


def strata(job: Job) -> None:
    taxonomy, counts = job.model(TAXONOMY), job.table(COUNTS)
    keys = ["stage", "metric", "view", *taxonomy.groups]
    judged = job.table(JUDGED_CELLS).filter([*keys, *JUDGED])
    rates = job.table(RAW_RATES).merge(judged, "left", keys)
    blocks = counts.assign(stratum=Ledger(counts, taxonomy).blocks(np.arange(len(counts))))
    compared = compare_within_strata(count_by_stratum(blocks, taxonomy), rates, taxonomy)
    job.write_table(STRATA, without_empty_cells(compared, taxonomy))
    each = count_by_stratum(counts, taxonomy.by_place())
    any_size = job.config.impact_reference == "highest"
    job.write_table(STRATUM_RESULTS, list_stratum_results(each, rates, taxonomy, any_size))


def unknowns(job: Job) -> None:
    taxonomy = job.model(TAXONOMY)
    job.write_table(UNKNOWNS, bound_ratios(job.table(RAW_RATES), taxonomy))
    job.write_table(RESPONSE, tabulate_response(job.table(COUNTS), taxonomy))


def error_rates(job: Job) -> None:
    stage = job.config.labelled_stage
    assert stage
    taxonomy = job.model(TAXONOMY)
    rates = estimate_error_rates(job.table(COUNTS), taxonomy, stage)
    within = differences_within_jobs(
        job.table(
            PEOPLE, ["person", "people", "stratum", "period", "applied", *taxonomy.unit_names]
        ),
        job.table(CELLS),
        job.table(OUTCOMES, [stage])[stage],
        job.table(LABELS, ["label", "weight"]),
        taxonomy,
    )
    # Rounding removes the last bits, which depend on the order of the rows.
    job.write_table(ERROR_RATES, rates.merge(within.round(10), how="left"))
    job.write_table(ERROR_GAPS, widest_gaps(rates))
