"""The whole-funnel selection rate: the product of the decision stages' rates."""

from fractions import Fraction

import numpy as np
import pandas as pd

from audit.stats.proportions import divide, exact_interval


def funnel_rate(
    selected: np.ndarray, rejected: np.ndarray, repeats: np.ndarray | None = None
) -> pd.DataFrame:
    """Estimate the rate from counts with a row a stage and a column a cell.

    The columns are those of `proportion`, and `exact`, the rate as a fraction. Where people left
    between stages, the rate is not numerator / denominator: it is marked `weighted`, and its
    interval rests on the effective size that Greenwood's variance gives. `repeats` is each count's
    design effect.
    """
    decided = selected + rejected
    exact = [_product(*cell) for cell in zip(selected.T.tolist(), decided.T.tolist(), strict=True)]
    rate = np.array([np.nan if share is None else float(share) for share in exact])
    numerator, denominator = selected[-1], selected[-1] + rejected.sum(axis=0)
    weighted = (decided[1:] != selected[:-1]).any(axis=0)

    retained = np.nan_to_num(divide(decided[1:], selected[:-1]), nan=1.0).prod(axis=0)
    relative_variance = divide(rejected, decided * selected.astype(float))
    greenwood = divide(1 - rate, rate * relative_variance.sum(axis=0))
    effective = np.where(np.isnan(greenwood), decided[0] * retained, greenwood)
    effective = np.where(np.isnan(rate), 0.0, np.where(weighted, effective, denominator))
    events = np.where(weighted, rate * effective, numerator)
    if repeats is not None:
        blended = divide((relative_variance * repeats).sum(axis=0), relative_variance.sum(axis=0))
        blended = np.where(np.isnan(blended), repeats.max(axis=0), blended)
        events, effective = events / blended, effective / blended
    low, high = exact_interval(events, effective)
    columns = {"numerator": numerator, "denominator": denominator, "rate": rate, "low": low}
    return pd.DataFrame(
        columns | {"high": high, "effective": effective, "weighted": weighted, "exact": exact}
    )


def _product(selected: list[int], decided: list[int]) -> Fraction | None:
    top = bottom = 1
    for passed, total in zip(selected, decided, strict=True):
        if total == 0:
            return None
        if passed == 0:
            return Fraction(0)
        top, bottom = top * passed, bottom * total
    return Fraction(top, bottom)
