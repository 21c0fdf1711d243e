"""Set a model's scores against the record, and say whether it is good enough to conclude from."""

from collections.abc import Mapping
from typing import Any, Final

import numpy as np
import pandas as pd

from audit.analyses.screener.artifacts import FeatureSummary
from audit.analyses.screener.model import record
from audit.analyses.screener.model.applications import JOB
from audit.analyses.screener.model.features import Scorer, kind_of
from audit.analyses.screener.model.removal import by_average, margins
from audit.analyses.screener.model.sampling import sample
from audit.config.intake.settings import Stage

INFLUENCE_SAMPLE: Final = 3000

type Facts = dict[str, Any]
"""Fields of a `ScreenerSummary`."""


def with_scores(
    records: pd.DataFrame, scores: np.ndarray, thresholds: np.ndarray, stage: Stage
) -> pd.DataFrame:
    """Add the recorded scores, turned so that higher is better, and each one's lead and cut."""
    scores, thresholds = stage.sign * scores, stage.sign * thresholds
    lead = record.recorded_lead(scores, thresholds, records["passed"].to_numpy())
    unscored = dict.fromkeys(["margin", "bar"], np.nan)
    return records.assign(
        score=scores, lead=np.nan if lead is None else lead, cut=thresholds, weight=1, **unscored
    )


def tie_surrogate(screened: pd.DataFrame, scores: np.ndarray, stage: Stage) -> pd.DataFrame:
    passed, lead = screened["passed"].to_numpy(), screened["lead"].to_numpy()
    if np.isnan(lead).any():
        return screened.assign(
            cut=0.0, margin=scores, bar=record.bars_from_decisions(scores, passed)
        )
    cut = screened["score"].to_numpy() - lead
    if stage.top:
        cut = record.cuts_by_job(scores, screened["pool"].to_numpy(), passed)
    bars = record.bars_from_scores(scores - cut, lead)
    return screened.assign(cut=cut, margin=scores - cut, bar=bars)


def tie_system(
    screened: pd.DataFrame, scores: np.ndarray, stage: Stage, own_cut: float, noise: float = 0
) -> pd.DataFrame:
    """Take the real model's scores. `own_cut` serves where the stage has no threshold."""
    scores = stage.sign * scores
    passed, cut = screened["passed"].to_numpy(), screened["cut"].fillna(own_cut).to_numpy()
    if stage.top:
        cut = record.cuts_by_job(scores, screened["pool"].to_numpy(), passed)
    bars = record.bars_from_model(scores - cut, passed, noise)
    return screened.assign(cut=cut, margin=scores - cut, bar=bars)


def stage_rule(stage: Stage) -> str:
    if stage.top:
        return f"The best {stage.top:,} by {stage.score} in each job"
    if not stage.has_threshold:
        return "Not recorded; inferred from the decisions"
    cutoff = "its job's cut-off" if stage.cutoff is None else f"{stage.cutoff:g}"
    return f"{stage.score} is at {'least' if stage.higher_passes else 'most'} {cutoff}"


def agreement(screened: pd.DataFrame, least: float) -> Facts:
    tested = screened[screened["weight"] > 0]
    predicted, passed = tested["margin"].to_numpy() >= 0, tested["passed"].to_numpy()
    facts: Facts = {
        "rescored": len(tested),
        "agreed": int((predicted == passed).sum()),
        "kappa": record.kappa(predicted, passed),
        "withheld": record.why_withheld(predicted, passed, least),
    }
    if tested["lead"].notna().all() and (spread := tested["score"].var(ddof=0)):
        errors = tested["score"] - tested["margin"] - tested["cut"]
        facts["score_r2"] = round(1 - np.mean(errors**2) / spread, 9)
    return facts


def influence(
    scorer: Scorer, features: pd.DataFrame, screened: pd.DataFrame, sign: int
) -> dict[str, float]:
    """Give the share of decisions that averaging out each feature reverses, at fixed cuts."""
    rows = sample(screened["key"].to_numpy(), INFLUENCE_SAMPLE)
    features, screened = features.iloc[rows], screened.iloc[rows]
    keys, names = screened["key"].to_numpy(), [name for name in features if name != JOB]
    changes = [by_average(scorer, features, keys, [name]) for name in names]
    return {
        name: float(
            (record.decide_again(screened, sign * scores, False) != screened["passed"]).mean()
        )
        for name, scores in zip(names, margins(scorer, features, keys, changes).T, strict=True)
    }


def describe_features(
    features: pd.DataFrame, neutral: pd.DataFrame, moved: Mapping[str, float]
) -> list[FeatureSummary]:
    return [
        FeatureSummary(
            name=name,
            kind=kind_of(column),
            levels=column.nunique(),
            missing=int((column == "" if kind_of(column) == "text" else column.isna()).sum()),
            neutral=None if pd.isna(value := neutral[name][0]) else str(value).removesuffix(".0"),
            decisions_moved=moved.get(name),
        )
        for name, column in features.items()
        if name != JOB
    ]
