"""Turn the counts into observed rates and ratios."""

from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.rates.artifacts import COUNTS, RAW_RATES
from audit.engine.job import Job
from audit.stats.rates import estimate_rates


def run(job: Job) -> None:
    rates = estimate_rates(
        job.table(COUNTS),
        job.model(TAXONOMY),
        job.config.labelled_stage,
        any_size_reference=job.config.impact_reference == "highest",
    )
    job.write_table(RAW_RATES, rates)
