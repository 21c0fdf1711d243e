"""Decide everyone again without the proxies. It sees no group and no label."""

import pickle
from pathlib import Path

import pandas as pd

from audit.analyses.intake.artifacts import PEOPLE
from audit.analyses.screener.ablation.artifacts import CHANGED_RECORDS, RESCORED
from audit.analyses.screener.ablation.rescoring import Rescorer, list_changes
from audit.analyses.screener.artifacts import scenario_column
from audit.analyses.screener.external.artifacts import PROBE_SCORES
from audit.analyses.screener.model.artifacts import (
    NEUTRAL_INPUTS,
    SCREENED,
    SCREENER_INPUTS,
    SCREENER_SUMMARY,
    SURROGATE_PICKLE,
)
from audit.analyses.screener.model.employer import open_model
from audit.analyses.screener.model.record import decide_again
from audit.config.screener import BASELINE
from audit.engine.job import Job


def run(job: Job) -> None:
    settings, screened = job.config.screener, job.table(SCREENED)
    assert settings
    if job.model(SCREENER_SUMMARY).withheld:
        after = screened["passed"].to_frame(BASELINE)
    elif job.has(PROBE_SCORES) and settings.removal != "refit":
        after = _from_probes(job, screened)
    else:
        after = open_rescorer(job).decide(settings.scenarios)
    job.write_table(RESCORED, after)
    job.write_table(CHANGED_RECORDS, list_changes(job.table(PEOPLE, ["id"]), screened, after))


def open_rescorer(job: Job) -> Rescorer:
    settings, stage = job.config.screener, job.config.screened_stage
    assert settings
    assert stage
    features, screened, neutral = map(job.table, (SCREENER_INPUTS, SCREENED, NEUTRAL_INPUTS))
    scorer = pickle.loads(job.file(SURROGATE_PICKLE).read_bytes())
    if isinstance(settings.model, Path):
        model = open_model(settings.model, settings, stage, features)
        scorer = model.anchored(features, screened["key"].to_numpy())
    return Rescorer(scorer, features, screened, neutral, stage, settings.removal, job.config.seed)


def _from_probes(job: Job, screened: pd.DataFrame) -> pd.DataFrame:
    settings, stage = job.config.screener, job.config.screened_stage
    assert settings
    assert stage
    scores = stage.sign * job.table(PROBE_SCORES).set_index("place").reindex(screened.index)
    after = {
        name: decide_again(screened, scores[scenario_column(name)].to_numpy(), bool(stage.top))
        for name, removed in settings.scenarios.items()
        if removed
    }
    return pd.DataFrame({BASELINE: screened["passed"], **after})
