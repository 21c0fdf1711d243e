"""Count applications and people once."""

from audit.cells import Taxonomy
from audit.engine.job import Job
from audit.stats.counts import count_applications, with_left_out
from audit.stats.search.limits import refuse_if_too_large


def run(job: Job) -> None:
    taxonomy = job.model("taxonomy", Taxonomy)
    units = taxonomy.unit_names
    counts, repeats = count_applications(
        job.table("people", ["stratum", "people", "person", "period", "applied", *units]),
        job.table("cells"),
        job.table("outcomes"),
        job.table("labels") if job.has("labels") else None,
        job.config.labelled_stage,
        units,
    )
    refuse_if_too_large(counts, taxonomy)
    job.write_table("counts", with_left_out(counts, job.table("left_out"), taxonomy))
    job.write_table("repeats", repeats)
