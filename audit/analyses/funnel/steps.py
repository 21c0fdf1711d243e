"""Take each cell's whole-funnel ratio apart into its stages."""

from audit.analyses.funnel.artifacts import FUNNEL
from audit.analyses.funnel.decomposition import trace_funnel
from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.rates.artifacts import COUNTS, RAW_RATES
from audit.engine.job import Job
from audit.stats.rates import estimate_rates


def funnel(job: Job) -> None:
    counts, rates = job.table(COUNTS), job.table(RAW_RATES)
    taxonomy = job.model(TAXONOMY)
    if counts["skipped"].any():
        # The stages multiply to the whole only if going round one counts as getting through it.
        counts = counts.assign(selected=counts["selected"] + counts["skipped"], skipped=0)
        rates = estimate_rates(counts, taxonomy, None, job.config.impact_reference == "highest")
    job.write_table(FUNNEL, trace_funnel(counts, rates, taxonomy))
