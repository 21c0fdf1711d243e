"""Score the record by each kind of model: a surrogate, a model file, or an external system."""

from dataclasses import dataclass
from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.screener.artifacts import ORIGINAL, REPEAT, RESOLUTION, StandInCost
from audit.analyses.screener.model import record
from audit.analyses.screener.model.employer import EmployerModel
from audit.analyses.screener.model.features import Scorer
from audit.analyses.screener.model.preparation import (
    Facts,
    agreement,
    tie_surrogate,
    tie_system,
)
from audit.analyses.screener.model.removal import UNCHANGED, margins
from audit.analyses.screener.model.surrogate import fit_surrogate
from audit.config.intake.settings import Stage
from audit.config.screener import Screener

# The share of the recorded scores' variance that the same system may miss, beyond its randomness.
_MOST_DRIFT: Final = 0.05


@dataclass(frozen=True)
class Scored:
    screened: pd.DataFrame
    facts: Facts
    scorer: Scorer | None = None


def by_surrogate(
    features: pd.DataFrame, screened: pd.DataFrame, settings: Screener, stage: Stage, seed: int
) -> Scored:
    keys = screened["key"].to_numpy()
    surrogate = fit_surrogate(features, record.recorded_results(screened), keys, seed)
    screened = tie_surrogate(screened, margins(surrogate, features, keys, [UNCHANGED])[:, 0], stage)
    facts: Facts = {
        "description": surrogate.describe(),
        "fitted_on": surrogate.fitted_on,
        "reads_text": bool(surrogate.text),
    }
    return Scored(screened, facts | agreement(screened, settings.min_agreement), surrogate)


def by_model_file(
    model: EmployerModel,
    features: pd.DataFrame,
    screened: pd.DataFrame,
    settings: Screener,
    stage: Stage,
) -> Scored:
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
    return Scored(screened, facts, model)


def by_external_system(
    returned: pd.DataFrame, screened: pd.DataFrame, settings: Screener, stage: Stage
) -> Scored:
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
    return Scored(screened, facts)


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
