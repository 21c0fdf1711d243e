"""Resolve reviews and rulings into one label a case."""

from pathlib import Path

import pandas as pd

from audit.analyses.labels import reviews
from audit.analyses.labels.adjudication import adjudicate, count_votes
from audit.analyses.labels.artifacts import REVIEW_SUMMARY, VERDICTS, VOTES, ReviewSummary
from audit.analyses.labels.review_files import read_files
from audit.config.model import AuditConfig
from audit.engine.job import Job


def run(job: Job) -> None:
    # A step's folder is OUTPUT/work/STEP/HASH.
    cases, votes, summary = resolve(job.config, output=job.folder.parents[2])
    job.write_table(VERDICTS, cases)
    job.write_table(VOTES, votes)
    job.write_model(REVIEW_SUMMARY, summary)


def resolve(config: AuditConfig, output: Path) -> tuple[pd.DataFrame, pd.DataFrame, ReviewSummary]:
    reviews.refuse_if_replaced([*config.review_paths, *config.ruling_paths], output)
    review_files, notes = read_files(config.review_paths, config)
    ruling_files, more = read_files(config.ruling_paths, config)
    given = reviews.gather_reviews(review_files, config, notes)
    cases, summary = adjudicate(given, reviews.gather_rulings(ruling_files, config, more))
    summary = summary.model_copy(update={"notes": list(dict.fromkeys([*notes, *more]))})
    return cases, count_votes(given)[["id", "reviewer", "yes"]], summary
