"""List the rejected applications that are owed a fresh human review."""

from audit.analyses.actions.artifacts import RE_REVIEW, RE_REVIEW_TOTALS
from audit.analyses.actions.re_review import list_re_reviews
from audit.analyses.intake.artifacts import OUTCOMES, PEOPLE
from audit.analyses.labels.artifacts import LABELS
from audit.analyses.screener.ablation.artifacts import CHANGED_RECORDS
from audit.analyses.screener.model.artifacts import SCREENER_SUMMARY
from audit.engine.job import Job


def run(job: Job) -> None:
    labelled = rescored = None
    if job.has(LABELS) and (stage := job.config.labelled_stage):
        labelled = stage, job.table(LABELS, ["label"])["label"]
    if job.has(CHANGED_RECORDS):
        screener = job.model(SCREENER_SUMMARY)
        rescored = None if screener.withheld else (screener.stage, job.table(CHANGED_RECORDS))
    listed, totals = list_re_reviews(job.table(PEOPLE), job.table(OUTCOMES), labelled, rescored)
    job.write_table(RE_REVIEW, listed)
    job.write_model(RE_REVIEW_TOTALS, totals)
