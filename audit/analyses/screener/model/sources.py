"""Score the record by each kind of model: a surrogate, a model file, or an external system."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Final

import numpy as np
import pandas as pd

from audit.analyses.screener.artifacts import (
    ORIGINAL,
    REPEAT,
    RESOLUTION,
    FeatureSummary,
    StandInCost,
)
from audit.analyses.screener.model import record
from audit.analyses.screener.model.applications import JOB
from audit.analyses.screener.model.employer import EmployerModel
from audit.analyses.screener.model.features import Scorer, kind_of
from audit.analyses.screener.model.removal import UNCHANGED, by_average, margins
from audit.analyses.screener.model.sampling import sample
from audit.analyses.screener.model.surrogate import fit_surrogate
from audit.config.intake.settings import Stage
from audit.config.screener import Screener

INFLUENCE_SAMPLE: Final = 3000

type Facts = dict[str, Any]
"""Fields of a `ScreenerSummary`."""
# The share of the recorded scores' variance that the same system may miss, beyond its randomness.
_MOST_DRIFT: Final = 0.05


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


@dataclass(frozen=True)
class ModelScores:
    screened: pd.DataFrame
    facts: Facts
    scorer: Scorer | None = None


def by_surrogate(
    features: pd.DataFrame, screened: pd.DataFrame, settings: Screener, stage: Stage, seed: int
) -> ModelScores:
    keys = screened["key"].to_numpy()
    surrogate = fit_surrogate(features, record.recorded_results(screened), keys, seed)
    screened = tie_surrogate(screened, margins(surrogate, features, keys, [UNCHANGED])[:, 0], stage)
    facts: Facts = {
        "description": surrogate.describe(),
        "fitted_on": surrogate.fitted_on,
        "reads_text": bool(surrogate.text),
    }
    return ModelScores(screened, facts | agreement(screened, settings.min_agreement), surrogate)


def by_model_file(
    model: EmployerModel,
    features: pd.DataFrame,
    screened: pd.DataFrame,
    settings: Screener,
    stage: Stage,
) -> ModelScores:
    keys = screened["key"].to_numpy()
    model = model.anchored(features, keys)
    scores = margins(model, features, keys, [UNCHANGED])[:, 0]
    screened = tie_system(screened, scores, stage, settings.threshold or 0)
    facts = agreement(screened, settings.min_agreement)
    facts["unknown_values"] = unknown = model.unknown_values(features)
    unread = [name for name, people in unknown.items() if people == features[name].count()]
    if unread and facts["agreed"] < len(screened):
        facts["withheld"] = f"it knows none of the export's values of {', '.join(unread)}"
    if model.by_own_rule:
        facts["threshold"] = "The model's own decision rule"
    return ModelScores(screened, facts, model)


def by_external_system(
    returned: pd.DataFrame, screened: pd.DataFrame, settings: Screener, stage: Stage
) -> ModelScores:
    """`returned` has the system's scores for the sampled applications, indexed by their place."""
    sampled = screened.iloc[returned.index]
    weights, passed = returned["weight"].to_numpy(), sampled["passed"].to_numpy()
    first, again = returned[ORIGINAL], returned[REPEAT]
    noise = float(np.sqrt(((first - again) ** 2).mean() / 2))
    noise *= float(noise > RESOLUTION * first.std(ddof=0))
    cut = settings.threshold
    if cut is None:
        cut = record.matching_cut(first.to_numpy(), passed, weights)
    screened = screened.assign(weight=returned["weight"].reindex(screened.index, fill_value=0))
    screened = tie_system(screened, first.reindex(screened.index).to_numpy(), stage, cut, noise)
    first, again, cuts = stage.sign * first, stage.sign * again, screened["cut"].iloc[first.index]
    facts = agreement(screened, settings.min_agreement) | {
        "description": "The vendor’s own system, which scored the probes",
        "reads_text": bool(settings.text),
        "repeated": int(again.notna().sum()),
        "repeats_reversed": int((((first >= cuts) != (again >= cuts)) & again.notna()).sum()),
        "noise": noise,
    }
    if not stage.has_threshold and settings.threshold is None:
        facts["threshold"] = f"A score of {cut:.4g}, which passes as many as the record does"
    # Under `top` only the order counts, and the record may hold ranks.
    same_scale = stage.has_threshold and not stage.top
    if same_scale and not facts["withheld"]:
        facts["withheld"] = _drift(first, sampled["score"], noise)
    if (masked := returned["masked"].to_numpy()).any():
        moved = (first - sampled["score"])[masked].abs().mean()
        facts["stand_ins"] = StandInCost(
            sent=masked.sum(),
            agreed=((screened["margin"].iloc[first.index] >= 0) == passed)[masked].sum(),
            score_moved=moved if same_scale and np.isfinite(moved) else None,
        )
    return ModelScores(screened, facts)


def _drift(returned: pd.Series, recorded: pd.Series, noise: float) -> str | None:
    """Say so if the scores stray from those recorded by more than rounding and chance allow."""
    steps = np.diff(np.unique(recorded.dropna()))
    if not len(steps):
        return None
    strayed = ((returned - recorded) ** 2).mean()
    # Both scores hold the noise, which few repeats measure only roughly.
    allowed = 4 * noise**2 + steps.min() ** 2 / 3 + _MOST_DRIFT * recorded.var()
    if strayed <= allowed:
        return None
    return (
        f"its scores differ from the recorded ones by about {np.sqrt(strayed):.2g}, which is more "
        "than rounding and its own randomness explain"
    )
