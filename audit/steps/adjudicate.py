"""Resolve reviews and rulings into one label a case."""

from pathlib import Path

import pandas as pd

from audit.intake.tables import read_table
from audit.labels.adjudication import adjudicate
from audit.labels.reviews import (
    gather_reviews,
    gather_rulings,
    known_headers,
    list_files,
    refuse_if_replaced,
)
from audit.store.job import Job


def run(job: Job) -> None:
    config = job.config
    # A step's folder is OUTPUT/work/STEP/HASH.
    refuse_if_replaced([*config.review_paths, *config.ruling_paths], job.folder.parents[2])

    def read(paths: list[Path]) -> dict[str, pd.DataFrame]:
        headers = known_headers(config.id)
        return {name: read_table(path, [], headers) for name, path in list_files(paths).items()}

    cases, summary = adjudicate(
        gather_reviews(read(config.review_paths), config.id, config.verdict_words),
        gather_rulings(read(config.ruling_paths), config.id, config.verdict_words),
    )
    job.write_table("verdicts", cases)
    job.write_model("review_summary", summary)
