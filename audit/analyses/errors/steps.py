"""Work out error rates, predictive values and the gaps between cells."""

from audit.analyses.errors.artifacts import ERROR_GAPS, ERROR_RATES
from audit.analyses.errors.error_rates import estimate_error_rates, widest_gaps
from audit.analyses.errors.within_jobs import differences_within_jobs
from audit.analyses.intake.artifacts import CELLS, OUTCOMES, PEOPLE, TAXONOMY
from audit.analyses.labels.artifacts import LABELS
from audit.analyses.rates.artifacts import COUNTS
from audit.engine.job import Job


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
