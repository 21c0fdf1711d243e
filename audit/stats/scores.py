"""Cut points of a score, where a row may stand for several people."""

import numpy as np
import pandas as pd


def quantiles(scores: pd.Series, people: pd.Series, shares: list[float]) -> np.ndarray:
    """Give the lowest score at or below which each share of the people lie.

    Args:
        scores: One for each row.
        people: How many people each row stands for.
        shares: From 0 to 1.
    """
    return np.asarray(np.quantile(scores, shares, weights=people, method="inverted_cdf"))


def middle_scores(scores: pd.Series, people: pd.Series) -> tuple[float, float]:
    """Give the two scores whose mean is the median. With an odd number of people they are one."""
    lower, upper = quantiles(scores, people, [0.5])[0], -quantiles(-scores, people, [0.5])[0]
    return float(lower), float(upper)
