"""Tie a model to the recorded decisions, so that every scenario starts from what happened.

A model's score less the `cut` is its `margin`, and zero just passes. Each person also gets a `bar`:
the margin that the model must give them for them to pass. With nothing removed, everyone's margin
is on the side of their bar that the record shows.
"""

from typing import Final

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from audit.stats.agreement import cohens_kappa

_SURE: Final = 0.99
_LUCKIEST: Final = 3.0
LEAST_KAPPA: Final = 0.6


def recorded_lead(scores: np.ndarray, cuts: np.ndarray, passed: np.ndarray) -> np.ndarray | None:
    """Say how far each recorded score is from passing, if the scores decided the stage."""
    lead = scores - cuts
    if np.isnan(lead).any() or ((lead >= 0) != passed).any():
        return None
    if passed.all() or not passed.any():
        return np.asarray(lead)
    # Scores are rounded. Someone exactly on the cutoff is half a step clear of it, and does not
    # fail on the smallest change.
    steps = np.diff(np.unique(scores))
    half_step = steps.min() / 2 if len(steps) else 0
    lowest, highest = lead[~passed].max() + half_step, lead[passed].min() - half_step
    return np.asarray(lead - min(max(0, lowest), highest))


def recorded_results(screened: pd.DataFrame) -> np.ndarray:
    """Give what a model of the screen learns from: recorded scores, or else the decisions."""
    return np.asarray(screened["passed" if screened["lead"].isna().any() else "score"])


def matching_cut(
    scores: np.ndarray, passed: np.ndarray, weights: np.ndarray | None = None
) -> float:
    """Find the cut that passes as many as `passed` does, midway between two scores."""
    weights = np.ones(len(scores)) if weights is None else weights
    values, which = np.unique(scores, return_inverse=True)
    at_or_above = np.append(np.bincount(which, weights)[::-1].cumsum()[::-1], 0)
    cuts = [values[0], *(values[:-1] + values[1:]) / 2, np.nextafter(values[-1], np.inf)]
    return float(cuts[np.abs(at_or_above - weights @ passed).argmin()])


def best_of_each(scores: np.ndarray, jobs: np.ndarray, passed: np.ndarray) -> np.ndarray:
    """Pass as many in each job as the record does. A tie goes to someone who did pass."""
    order = np.lexsort((~passed, -scores, jobs))
    place = np.empty(len(order), dtype=int)
    place[order] = np.arange(len(order)) - np.searchsorted(jobs[order], jobs[order])
    return np.asarray(place < np.bincount(jobs, passed)[jobs])


def cuts_by_job(scores: np.ndarray, jobs: np.ndarray, passed: np.ndarray) -> np.ndarray:
    """Give each record the score between its job's last place and the first who misses one."""
    placed, by_score = best_of_each(scores, jobs, passed), pd.Series(scores)
    last = by_score.where(placed).groupby(jobs).transform("min")
    next_best = by_score.mask(placed).groupby(jobs).transform("max")
    # In a job where all or none pass, no change of score matters.
    beyond = np.ptp(scores) + 1
    middle = ((last + next_best) / 2).fillna(last - beyond)
    return np.asarray(middle.fillna(next_best + beyond))


def decide_again(screened: pd.DataFrame, scores: np.ndarray, by_rank: bool) -> np.ndarray:
    """Say who passes on a model's new scores. Someone with no new score keeps their decision."""
    passed = screened["passed"].to_numpy()
    standing = scores - screened["cut"].to_numpy() - screened["bar"].to_numpy()
    if by_rank:
        return best_of_each(standing, screened["pool"].to_numpy(), passed)
    return np.asarray(np.where(np.isnan(standing), passed, standing >= 0))


def bars_from_scores(margin: np.ndarray, lead: np.ndarray) -> np.ndarray:
    """Move the recorded score by as much as the surrogate's moves."""
    return np.asarray(margin - lead)


def bars_from_decisions(margin: np.ndarray, passed: np.ndarray) -> np.ndarray:
    """Reverse a decision when, given that it went as it did, a reversal is likelier than not."""
    chance = expit(margin).clip(1e-12, 1 - 1e-12)
    bars = logit(np.where(passed, chance, 1 + chance) / 2)
    unexplained = np.where(passed, 1 - chance, chance) > _SURE
    return np.where(unexplained, _immovable(passed), bars)


def bars_from_model(margin: np.ndarray, passed: np.ndarray, noise: float) -> np.ndarray:
    """Use the real threshold. A decision that the model did not make is not its to reverse.

    One within reach of the system's own randomness may well be its work. Fixing those too would
    pull every group's rate towards a half, and so narrow a gap whatever was removed.
    """
    made = ((margin >= 0) == passed) | (np.abs(margin) < _LUCKIEST * noise)
    return np.where(made, 0.0, _immovable(passed))


def kappa(predicted: np.ndarray, passed: np.ndarray) -> float | None:
    value = cohens_kappa((predicted == passed).mean(), predicted.mean(), passed.mean())
    return None if np.isnan(value) else value


def why_withheld(predicted: np.ndarray, passed: np.ndarray, least: float) -> str | None:
    agreed, beyond_chance = int((predicted == passed).sum()), kappa(predicted, passed)
    counted = f"it reproduces {agreed:,} of {len(passed):,} recorded decisions"
    if agreed < least * len(passed):
        return f"{counted}, short of the {100 * least:g}% required"
    if beyond_chance is not None and beyond_chance < LEAST_KAPPA:
        return f"{counted}, which is too near what guessing would (kappa is under {LEAST_KAPPA})"
    return None


def _immovable(passed: np.ndarray) -> np.ndarray:
    return np.where(passed, -np.inf, np.inf)
