"""Judge a target for a rate, a gap or a ratio by its 95% interval, within jobs."""

from typing import Literal

import numpy as np

from audit.stats.proportions import divide, exact_interval
from audit.stats.two_rates import difference_interval
from audit.stats.within.estimates import Gaps
from audit.stats.within.ledger import Ledger
from audit.stats.within.observed import observed_rates, sum_by_stage
from audit.stats.within.tables import tables_of

type Result = Literal["met", "not met", "not enough data"]

RELATIVE = ("gap_under", "ratio_at_least")


def measure(
    ledger: Ledger, own: np.ndarray, others: np.ndarray, stage: str, metric: str, target: str
) -> tuple[float, float, float]:
    """Give what a target is about, and the ends of its interval. They may be undefined."""
    ledger = ledger.only(own | others)
    if target not in RELATIVE:
        rate = observed_rates(sum_by_stage(ledger, own), stage, metric).iloc[0]
        return rate["rate"], rate["low"], rate["high"]
    tables = tables_of(ledger.trials(stage, metric), own, others)
    if not len(tables.row):
        return np.nan, np.nan, np.nan
    gaps = Gaps(tables)
    figures = _gap(gaps) if target == "gap_under" else (gaps.ratio, *gaps.interval)
    value, low, high = (float(x[0]) for x in figures)
    return value, low, high


def judge(target: str, limit: float, low: float, high: float) -> Result:
    """Met if the whole interval is on the right side of the limit, not met if none of it is."""
    if not (limit <= low or high < limit):
        return "not enough data"
    return "met" if (high < limit) == target.endswith("_under") else "not met"


def _gap(gaps: Gaps) -> tuple[np.ndarray, ...]:
    """Give the others' rate of passing less the cell's, within jobs, and its interval."""
    sides = []
    for rate, side in ((gaps.other_rate, gaps.other), (gaps.rate, gaps.own)):
        # Of those who enter a funnel, each stage sees the share that passed the ones before.
        reaching = np.vstack([np.ones(1), side.rate[:-1]]).cumprod(axis=0)
        size = np.fmin.reduce(divide(side.effective, reaching))
        sides.append((rate, *exact_interval(rate * size, size)))
    return difference_interval(*sides)
