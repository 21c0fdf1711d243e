"""List the sparse cells, and the people rejected in them."""

from audit.analyses.intake.artifacts import CELLS, OUTCOMES, PEOPLE, TAXONOMY
from audit.analyses.interviews.artifacts import INTERVIEW_CELLS, INTERVIEW_RECORDS
from audit.analyses.interviews.selection import rejected_records, sparse_cells
from audit.analyses.labels.artifacts import LABELS
from audit.analyses.rates.artifacts import COUNTS
from audit.engine.job import Job


def run(job: Job) -> None:
    listed = sparse_cells(job.table(COUNTS), job.model(TAXONOMY), job.config.labelled_stage)
    records = rejected_records(
        listed,
        job.table(PEOPLE, ["id", "people"]),
        job.table(CELLS),
        job.table(OUTCOMES),
        job.table(LABELS) if job.has(LABELS) else None,
    )
    job.write_table(INTERVIEW_CELLS, listed)
    job.write_table(INTERVIEW_RECORDS, records)
