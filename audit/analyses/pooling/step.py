"""Estimate every rate, and every ratio in a unit or period, by partial pooling."""

from audit.analyses.pooling.estimation import pool_cells
from audit.analyses.pooling.place_ratios import pool_places, rank_places
from audit.cells import Taxonomy
from audit.engine.job import Job


def run(job: Job) -> None:
    taxonomy, settings, seed = job.model("taxonomy", Taxonomy), job.config.pooling, job.config.seed
    counts, raw, folder = job.table("counts"), job.table("raw_rates"), job.path("posteriors")
    rates, diagnostics = pool_cells(counts, taxonomy, raw, settings, seed, folder, job.threads)
    groups = taxonomy.groups
    ranks, fits = rank_places(job.table("ranked_gaps"), groups, settings, seed, job.threads)
    job.write_table("pooled_rates", rates)
    job.write_table("pooled_places", pool_places(job.table("place_gaps"), groups, settings))
    job.write_table("pooled_ranks", ranks)
    job.write_model("diagnostics", diagnostics.model_copy(update={"rankings": fits}))
