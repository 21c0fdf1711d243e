"""Measure each swap's effect, from the employer's model or from the scores that came back."""

from pathlib import Path
from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.intake.artifacts import FEATURES
from audit.analyses.screener.artifacts import ORIGINAL
from audit.analyses.screener.external.artifacts import PROBE_SCORES
from audit.analyses.screener.model.artifacts import SCREENED, SCREENER_INPUTS
from audit.analyses.screener.model.employer import open_model
from audit.analyses.screener.model.sampling import sample
from audit.analyses.screener.swaps.artifacts import SWAPS
from audit.analyses.screener.swaps.effects import Experiment, swap_effects
from audit.analyses.screener.swaps.scoring import score_arms
from audit.engine.job import Job
from audit.stats.clustered import centred

MOST_SWAPPED: Final = 20_000


def swaps(job: Job) -> None:
    settings, stage = job.config.screener, job.config.screened_stage
    assert settings
    assert stage
    screened = job.table(SCREENED)
    if screened["margin"].isna().all():
        job.write_table(SWAPS, pd.DataFrame(columns=SWAPS.fixed_names))
        return
    if job.has(PROBE_SCORES):
        scores = job.table(PROBE_SCORES).set_index("place").drop(columns=["weight", "masked"])
    else:
        scores = _by_model_file(job, screened)
    records = screened.iloc[scores.index]
    # Each version meets the cut that the application met, with everyone else as they were.
    passes = (stage.sign * scores).ge(records["cut"], axis=0)
    experiment = Experiment(scores, passes, records, _spread(scores[ORIGINAL], records))
    job.write_table(SWAPS, swap_effects(experiment, settings, SWAPS.fixed_names))


def _spread(scores: pd.Series, records: pd.DataFrame) -> float:
    """Measure within jobs, where people compete, unless nobody there has a rival."""
    weights, jobs = records["weight"].to_numpy(dtype=float), records["job"].to_numpy()
    if not pd.Series(jobs).duplicated().any():
        jobs = np.zeros_like(jobs)
    squares = centred(scores.to_numpy(), weights, jobs) ** 2
    return float(np.sqrt(np.average(squares, weights=weights)))


def _by_model_file(job: Job, screened: pd.DataFrame) -> pd.DataFrame:
    settings, stage = job.config.screener, job.config.screened_stage
    assert settings
    assert stage
    assert isinstance(settings.model, Path)
    keys, features = screened["key"].to_numpy(), job.table(SCREENER_INPUTS)
    model = open_model(settings.model, settings, stage, features).anchored(features, keys)
    records = screened.iloc[sample(keys, MOST_SWAPPED)]
    raw = job.table(FEATURES).iloc[records["row"]].set_axis(records.index)
    return score_arms(model, raw, features.loc[records.index], records, settings)
