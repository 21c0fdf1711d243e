"""Count applications for each value of each breakdown column."""

from audit.analyses.intake.artifacts import BREAKDOWN, CELLS, OUTCOMES, PEOPLE, TAXONOMY
from audit.analyses.labels.artifacts import LABELS
from audit.analyses.rates.artifacts import BREAKDOWN_COUNTS, BREAKDOWN_REPEATS
from audit.engine.job import Job
from audit.stats.counts import count_breakdown


def run(job: Job) -> None:
    units = job.model(TAXONOMY).unit_names
    counts, repeats = count_breakdown(
        job.table(BREAKDOWN),
        job.table(PEOPLE, ["stratum", "people", "person", "period", "applied", *units]),
        job.table(CELLS),
        job.table(OUTCOMES),
        job.table(LABELS) if job.has(LABELS) else None,
        job.config.labelled_stage,
        units,
    )
    job.write_table(BREAKDOWN_COUNTS, counts)
    job.write_table(BREAKDOWN_REPEATS, repeats)
