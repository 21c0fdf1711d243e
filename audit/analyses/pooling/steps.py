"""Estimate every rate, and every ratio in a unit or period, by partial pooling."""

from audit.analyses.findings.artifacts import FINDINGS
from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.pooling.artifacts import (
    DIAGNOSTICS,
    POOLED_PLACES,
    POOLED_RANKS,
    POOLED_RATES,
    POSTERIORS,
)
from audit.analyses.pooling.estimation import asked_or_found, pool_rates
from audit.analyses.pooling.place_ratios import pool_places, rank_places
from audit.analyses.rates.artifacts import COUNTS, RAW_RATES
from audit.analyses.units.artifacts import PLACE_GAPS, RANKED_GAPS
from audit.engine.job import Job


def pool_cells(job: Job) -> None:
    taxonomy, settings, seed = job.model(TAXONOMY), job.config.pooling, job.config.seed
    counts, raw, folder = job.table(COUNTS), job.table(RAW_RATES), job.path(POSTERIORS)
    apart = asked_or_found(job.model(FINDINGS))
    rates, diagnostics = pool_rates(
        counts, taxonomy, raw, settings, seed, folder, job.threads, apart
    )
    groups = taxonomy.groups
    ranks, fits = rank_places(job.table(RANKED_GAPS), groups, settings, seed, job.threads)
    job.write_table(POOLED_RATES, rates)
    job.write_table(POOLED_PLACES, pool_places(job.table(PLACE_GAPS), groups, settings))
    job.write_table(POOLED_RANKS, ranks)
    job.write_model(DIAGNOSTICS, diagnostics.model_copy(update={"rankings": fits}))
