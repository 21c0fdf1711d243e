"""Count applications and people once."""

from audit.analyses.intake.artifacts import CELLS, LEFT_OUT, OUTCOMES, PEOPLE, TAXONOMY
from audit.analyses.labels.artifacts import LABELS
from audit.analyses.rates.artifacts import COUNTS, REPEATS
from audit.engine.job import Job
from audit.stats.counts import count_applications, with_left_out
from audit.stats.search.limits import refuse_if_too_large


def run(job: Job) -> None:
    taxonomy = job.model(TAXONOMY)
    units = taxonomy.unit_names
    counts, repeats = count_applications(
        job.table(PEOPLE, ["stratum", "people", "person", "period", "applied", *units]),
        job.table(CELLS),
        job.table(OUTCOMES),
        job.table(LABELS) if job.has(LABELS) else None,
        job.config.labelled_stage,
        units,
    )
    refuse_if_too_large(counts, taxonomy)
    job.write_table(COUNTS, with_left_out(counts, job.table(LEFT_OUT), taxonomy))
    job.write_table(REPEATS, repeats)
