"""Work out error rates, predictive values and the gaps between cells."""

from audit.analyses.errors.error_rates import estimate_error_rates, widest_gaps
from audit.analyses.errors.within_jobs import differences_within_jobs
from audit.cells import Taxonomy
from audit.engine.job import Job


def run(job: Job) -> None:
    stage = job.config.labelled_stage
    assert stage
    taxonomy = job.model("taxonomy", Taxonomy)
    rates = estimate_error_rates(job.table("counts"), taxonomy, stage)
    within = differences_within_jobs(
        job.table(
            "people", ["person", "people", "stratum", "period", "applied", *taxonomy.unit_names]
        ),
        job.table("cells"),
        job.table("outcomes", [stage])[stage],
        job.table("labels", ["label", "weight"]),
        taxonomy,
    )
    # Rounding removes the last bits, which depend on the order of the rows.
    job.write_table("error_rates", rates.merge(within.round(10), how="left"))
    job.write_table("error_gaps", widest_gaps(rates))
