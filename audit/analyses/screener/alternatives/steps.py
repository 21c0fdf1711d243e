"""Compare other screens with the one in use. Only here may groups inform a model's training."""

from audit.analyses.screener.ablation.artifacts import ABLATION
from audit.analyses.screener.ablation.steps.compare_ablation import read_screened_people
from audit.analyses.screener.alternatives.artifacts import (
    ALTERNATIVES,
    ALTERNATIVES_SUMMARY,
    CANDIDATE_DECISIONS,
)
from audit.analyses.screener.alternatives.search import search
from audit.analyses.screener.model.artifacts import SCREENED, SCREENER_INPUTS, SCREENER_SUMMARY
from audit.engine.job import Job


def alternatives(job: Job) -> None:
    settings, stage = job.config.screener, job.config.screened_stage
    assert settings
    assert stage
    summary, table, decisions = search(
        job.table(SCREENER_INPUTS),
        job.table(SCREENED),
        read_screened_people(job),
        job.table(ABLATION),
        job.model(SCREENER_SUMMARY),
        settings,
        stage,
        job.config.seed,
        job.config.impact_reference == "highest",
    )
    job.write_model(ALTERNATIVES_SUMMARY, summary)
    job.write_table(ALTERNATIVES, table)
    job.write_table(CANDIDATE_DECISIONS, decisions)
