"""Give each applicant a label and a weight."""

from audit.analyses.labels.joining import Records, Reviews, join_labels
from audit.analyses.labels.reviewers import describe_reviewers
from audit.engine.job import Job


def run(job: Job) -> None:
    names = ("cells", "outcomes", "scores", "label_answers", "shown")
    reviews = Reviews(job.table("verdicts"), job.table("votes")) if job.has("verdicts") else None
    people = job.table("people", ["id", "line", "stratum", "people"])
    joined = join_labels(job.config, Records(people, *map(job.table, names)), reviews)
    job.write_table("labels", joined.labels)
    job.write_table("label_coverage", joined.coverage)
    job.write_table("reviewers", describe_reviewers(joined.panel))
    job.write_model("label_summary", joined.summary)
