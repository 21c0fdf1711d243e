"""Load the employer's model, fit a surrogate or take a system's scores, and check the record."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd

from audit.analyses.intake.artifacts import FEATURES, OUTCOMES, PEOPLE, SCORES, THRESHOLDS
from audit.analyses.screener.artifacts import ScreenerSummary
from audit.analyses.screener.external.artifacts import PROBE_SCORES
from audit.analyses.screener.model import sources
from audit.analyses.screener.model.applications import (
    decided_applications,
    neutral_record,
    typed,
    with_jobs,
)
from audit.analyses.screener.model.artifacts import (
    NEUTRAL_INPUTS,
    SCREENED,
    SCREENER_INPUTS,
    SCREENER_SUMMARY,
    SURROGATE_PICKLE,
)
from audit.analyses.screener.model.employer import EmployerModel, open_model
from audit.analyses.screener.model.features import unify_spellings
from audit.analyses.screener.model.surrogate import can_fit
from audit.config.intake.settings import Stage
from audit.config.screener import Screener
from audit.engine.files import digest
from audit.engine.job import Job


def prepare_screener(job: Job) -> None:
    config = job.config
    settings, stage = config.screener, config.screened_stage
    assert settings
    assert stage
    tables = map(job.table, (PEOPLE, OUTCOMES, FEATURES, SCORES))
    decided = decided_applications(config, *tables)
    file = settings.model
    model = open_model(file, settings, stage, decided.raw) if isinstance(file, Path) else None
    features = typed(config, decided.raw, model.kinds() if model else {})
    if settings.model == "surrogate":
        features = unify_spellings(features)
    features = with_jobs(features, decided.records["job"])
    neutral = neutral_record(settings, features)
    scored = _score(job, model, features, _read_record(job, decided.records, stage))
    facts = _described(settings, stage, model, scored.screened) | scored.facts
    moved = {}
    if scored.scorer and not facts["withheld"]:
        moved = sources.influence(
            scored.scorer, features, scored.screened, stage.sign if model else 1
        )
        facts["influence_sample"] = min(len(features), sources.INFLUENCE_SAMPLE)
    facts["features"] = sources.describe_features(features, neutral, moved)
    job.write_table(SCREENED, scored.screened)
    job.write_table(SCREENER_INPUTS, features)
    job.write_table(NEUTRAL_INPUTS, neutral)
    with job.writing(SURROGATE_PICKLE) as path:
        path.write_bytes(pickle.dumps(None if model else scored.scorer))
    job.write_model(SCREENER_SUMMARY, ScreenerSummary(**facts))


def _read_record(job: Job, records: pd.DataFrame, stage: Stage) -> pd.DataFrame:
    assert job.config.screener
    name = job.config.screener.stage
    scores, thresholds = (
        job.table(table, [name])[name].to_numpy()[records["row"]]
        if stage.score
        else np.full(len(records), np.nan)
        for table in (SCORES, THRESHOLDS)
    )
    return sources.with_scores(records, scores, thresholds, stage)


def _score(
    job: Job, model: EmployerModel | None, features: pd.DataFrame, screened: pd.DataFrame
) -> sources.ModelScores:
    settings, stage = job.config.screener, job.config.screened_stage
    assert settings
    assert stage
    needs_fit = settings.model == "surrogate" or settings.removal == "refit"
    keys, passed = screened["key"].to_numpy(), screened["passed"].to_numpy()
    if screened.empty or (needs_fit and not can_fit(keys, passed)):
        why = "a fit takes 100 decisions, with about 10 passes and 10 rejections"
        return sources.ModelScores(screened, {"withheld": why})
    if model:
        return sources.by_model_file(model, features, screened, settings, stage)
    if job.has(PROBE_SCORES):
        returned = job.table(PROBE_SCORES).set_index("place")
        return sources.by_external_system(returned, screened, settings, stage)
    return sources.by_surrogate(features, screened, settings, stage, job.config.seed)


def _described(
    settings: Screener, stage: Stage, model: EmployerModel | None, screened: pd.DataFrame
) -> sources.Facts:
    facts: sources.Facts = {
        "stage": settings.stage,
        "source": "employer" if model else settings.model,
        "target": "score" if stage.has_threshold and screened["lead"].notna().all() else "decision",
        "description": "No model was fitted",
        "threshold": sources.stage_rule(stage),
        "proxies": settings.proxies,
        "decided": len(screened),
        "selected": int(screened["passed"].sum()),
    }
    if settings.threshold is not None:
        facts["threshold"] = f"The model's output is at least {settings.threshold:g}"
    if model and isinstance(settings.model, Path):
        facts |= {"description": model.describe(), "reads_text": settings.text in model.names}
        facts |= {"file": model.file, "saved_with": model.saved_with}
        facts["sha256"] = digest(settings.model)
    return facts
