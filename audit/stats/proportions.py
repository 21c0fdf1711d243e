"""Rates with their counts and exact intervals."""

from typing import Final

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from audit.stats.counts import LABELLED
from audit.stats.persons import design_effect

# Each metric's numerator, and the rest of its denominator, as columns of the counts table.
METRICS: Final[dict[str, tuple[str, ...]]] = {
    "selection": ("selected", "rejected"),
    "advancement": ("selected", "rejected", "pending"),
    "false_negative": ("qualified_rejected", "qualified_selected"),
    "false_positive": ("unqualified_selected", "unqualified_rejected"),
    "positive_predictive": ("qualified_selected", "unqualified_selected"),
    "negative_predictive": ("unqualified_rejected", "qualified_rejected"),
}


def divide(numerator: ArrayLike, denominator: ArrayLike) -> np.ndarray:
    """Divide, giving NaN wherever the denominator is zero."""
    bottom = np.asarray(denominator, float)
    return np.asarray(np.asarray(numerator, float) / np.where(bottom != 0, bottom, np.nan))


def exact_interval(
    events: ArrayLike, trials: ArrayLike, alpha: float = 0.05
) -> tuple[np.ndarray, np.ndarray]:
    """Give the Clopper-Pearson interval. Counts may be effective, and so fractional.

    Args:
        events: How many had the outcome.
        trials: How many could have had it.
        alpha: The chance of missing, over both ends.
    """
    k, n = np.asarray(events, float), np.asarray(trials, float)
    low = np.where(k > 0, betaincinv(k, n - k + 1, alpha / 2), 0.0)
    high = np.where(k < n, betaincinv(k + 1, n - k, 1 - alpha / 2), 1.0)
    return np.where(n > 0, low, np.nan), np.where(n > 0, high, np.nan)


def proportion(cells: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Estimate a metric for each row of a tally.

    `numerator` and `denominator` are always applications counted. Where they were sampled
    unequally, `weighted` is true and `rate` uses the weights. Then, and where people applied more
    than once, the interval is Korn and Graubard's, on `effective` people. Labels of weight zero are
    unusable, and leave the rate undefined.
    """
    event, *others = METRICS[metric]
    numerator, denominator = cells[event], sum((cells[name] for name in others), cells[event])
    rate, effective = divide(numerator, denominator), denominator.to_numpy(dtype=float)
    weighted, repeats = np.zeros(len(cells), dtype=bool), cost_of_repeats(cells, metric)
    if event in LABELLED:
        rate, effective, weighted = _from_sample(cells, event, *others)
    effective = np.where(np.isnan(rate), 0.0, effective / repeats)
    events = np.where(weighted | (repeats > 1), rate * effective, numerator)
    low, high = exact_interval(events, effective)
    columns = {"numerator": numerator, "denominator": denominator, "rate": rate, "low": low}
    return pd.DataFrame(columns | {"high": high, "effective": effective, "weighted": weighted})


def cost_of_repeats(cells: pd.DataFrame, metric: str) -> np.ndarray:
    """Give how many of a metric's applications say as much as one independent one."""
    repeats = design_effect(cells, "pending" in METRICS[metric])
    if METRICS[metric][0] not in LABELLED:
        return repeats
    # Repeats add the same variance whatever was sampled, so a thin sample's own dwarfs it.
    labelled = sum(cells[name].to_numpy() for name in LABELLED)
    decided = (cells["selected"] + cells["rejected"]).to_numpy().clip(min=1)
    people, squares = (sum(cells[name + end] for name in METRICS[metric]) for end in ("_w", "_w2"))
    fullness = np.fmax(labelled / decided, divide(people, squares).clip(max=1))
    return np.asarray(1 + (repeats - 1) * fullness)


def _from_sample(
    cells: pd.DataFrame, event: str, other: str
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give a rate that needs labels, its effective size, and whether it is more than a quotient."""
    counted = (cells[event] + cells[other]).to_numpy(dtype=float)
    events, others = (cells[f"{side}_w"].to_numpy().clip(min=0) for side in (event, other))
    event_squares, other_squares = (cells[f"{side}_w2"].to_numpy() for side in (event, other))
    weight = np.where(counted > 0, events + others, 0)
    equal_weight_size = divide(weight**2, event_squares + other_squares)
    weighted = np.abs(equal_weight_size - counted) > counted * 1e-6
    rate = np.where(weighted | (weight == 0), divide(events, weight), divide(cells[event], counted))
    spread = event_squares * (1 - rate) ** 2 + other_squares * rate**2
    if (outcome := event.split("_")[1]) == other.split("_")[1]:
        spread -= 2 * rate * (1 - rate) * cells[f"both_{outcome}_w2"].to_numpy()
    variance = divide(spread.clip(min=0), weight**2)
    # An estimate can fall on 0% or 100% and still have an error, which would make its size nil.
    margin = np.sqrt(variance).clip(max=0.5)
    inside = rate.clip(margin, 1 - margin)
    size = np.where(variance > 0, divide(inside * (1 - inside), variance), equal_weight_size)
    most = np.maximum(counted, np.minimum(equal_weight_size, weight))
    effective = np.where(weighted, np.minimum(size, most), counted)
    # At 0% or 100% the weights seen say nothing of the people missed, who may each stand for
    # many: none of 20, where a tenth of rejections were reviewed, is worth about none of 2.
    for unseen in (event, other):
        outcome = unseen.split("_")[1]
        size = divide(weight * cells[f"{outcome}_w"], cells[f"{outcome}_w2"])
        thinner = (cells[unseen].to_numpy() == 0) & (size < effective * (1 - 1e-6))
        effective, weighted = np.where(thinner, size, effective), weighted | thinner
    return rate, effective, weighted
