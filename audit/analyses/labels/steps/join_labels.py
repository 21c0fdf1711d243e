"""Give each applicant a label and a weight."""

from audit.analyses.intake.artifacts import CELLS, LABEL_ANSWERS, OUTCOMES, PEOPLE, SCORES, SHOWN
from audit.analyses.labels.artifacts import (
    LABEL_COVERAGE,
    LABEL_SUMMARY,
    LABELS,
    REVIEWERS,
    VERDICTS,
    VOTES,
)
from audit.analyses.labels.joining import Records, Reviews, join_labels
from audit.analyses.labels.reviewers import describe_reviewers
from audit.engine.job import Job


def run(job: Job) -> None:
    known = (CELLS, OUTCOMES, SCORES, LABEL_ANSWERS, SHOWN)
    reviews = Reviews(job.table(VERDICTS), job.table(VOTES)) if job.has(VERDICTS) else None
    people = job.table(PEOPLE, ["id", "line", "stratum", "people"])
    joined = join_labels(job.config, Records(people, *map(job.table, known)), reviews)
    job.write_table(LABELS, joined.labels)
    job.write_table(LABEL_COVERAGE, joined.coverage)
    job.write_table(REVIEWERS, describe_reviewers(joined.panel))
    job.write_model(LABEL_SUMMARY, joined.summary)
