"""Count applications for each value of each breakdown column."""

from audit.cells import Taxonomy
from audit.engine.job import Job
from audit.stats.counts import count_breakdown


def run(job: Job) -> None:
    units = job.model("taxonomy", Taxonomy).unit_names
    counts, repeats = count_breakdown(
        job.table("breakdown"),
        job.table("people", ["stratum", "people", "person", "period", "applied", *units]),
        job.table("cells"),
        job.table("outcomes"),
        job.table("labels") if job.has("labels") else None,
        job.config.labelled_stage,
        units,
    )
    job.write_table("breakdown_counts", counts)
    job.write_table("breakdown_repeats", repeats)
