"""Judge a target for a rate, a gap or a ratio by its 95% interval, within jobs."""

from typing import Final, Literal

import numpy as np

from audit.stats.proportions import divide, exact_interval
from audit.stats.two_rates import Z_95, difference_interval
from audit.stats.within.estimates import Gaps
from audit.stats.within.ledger import Ledger
from audit.stats.within.observed import observed_rates, sum_by_stage
from audit.stats.within.tables import tables_of

type Result = Literal["met", "not met", "not enough data"]

RELATIVE: Final = ("gap_under", "ratio_at_least")
_Z_80: Final = 0.8416


def measure(
    ledger: Ledger, own: np.ndarray, others: np.ndarray, stage: str, metric: str, target: str
) -> tuple[float, float, float]:
    """Give what a target is about, and the ends of its interval. They may be undefined."""
    if target not in RELATIVE:
        sums = sum_by_stage(ledger.only(own | others), own)
        rate = observed_rates(sums, stage, metric).iloc[0]
        return rate["rate"], rate["low"], rate["high"]
    if not (gaps := gaps_between(ledger, own, others, stage, metric)):
        return np.nan, np.nan, np.nan
    figures = _gap(gaps) if target == "gap_under" else (gaps.ratio, *gaps.interval)
    value, low, high = (float(x[0]) for x in figures)
    return value, low, high


def gaps_between(
    ledger: Ledger, own: np.ndarray, others: np.ndarray, stage: str, metric: str
) -> Gaps | None:
    """Compare two sets of rows as an audit of their own. None if they never competed.

    Args:
        ledger: The whole audit's counts.
        own: Flags for the rows that are judged.
        others: Flags for the rows that they are set against.
        stage: A stage, or the whole funnel.
        metric: The rate that is compared.
    """
    if not (own.any() and others.any()):
        return None
    tables = tables_of(ledger.only(own | others).trials(stage, metric), own, others)
    return Gaps(tables) if len(tables.row) else None


def judge(target: str, limit: float, low: float, high: float) -> Result:
    """Met if the whole interval is on the right side of the limit, not met if none of it is."""
    if not (limit <= low or high < limit):
        return "not enough data"
    return "met" if (high < limit) == target.endswith("_under") else "not met"


def more_needed(
    ledger: Ledger,
    own: np.ndarray,
    others: np.ndarray,
    stage: str,
    metric: str,
    target: str,
    limit: float,
    seen: int,
    value: float,
) -> int | None:
    """Give how many more of a cell's applications would meet a target 4 times in 5.

    It is a planning figure, to two digits. The new ones are taken to fare as the others' do, and to
    have the same mix of jobs and competitors as the rows given. None if that would not meet it.

    Args:
        ledger: The counts.
        own: Flags for all of the cell's rows, whether or not the test reads them.
        others: The same for its competitors.
        stage: The stage of the rate.
        metric: The rate.
        target: The kind of target.
        limit: Its limit.
        seen: How many of the cell's applications the test has read so far.
        value: What it measured in them.
    """
    gaps = gaps_between(ledger, own, others, stage, metric)
    if not gaps or not 0 < (rate := float(gaps.other_rate[0])) < 1:
        return None
    pull = {"ratio_at_least": limit, "gap_under": 1}.get(target, 0)
    sizes = divide(1, gaps.own.effective) + divide(pull**2, gaps.other.effective)
    size = observed_rates(sum_by_stage(ledger, own), stage, metric)["denominator"].iloc[0]
    # One application's standard deviation, as a share of the others' rate.
    spread = np.sqrt(size * np.nansum(divide(1 - gaps.other.rate, gaps.other.rate) * sizes))
    spread *= 1 if target == "ratio_at_least" else rate
    as_others = 1 - rate if metric == "false_negative" else rate
    even = {"ratio_at_least": 1, "gap_under": 0}.get(target, as_others)
    sign = -1 if target.endswith("_under") else 1
    if sign * (even - limit) <= 0:
        return None
    more = np.geomspace(10, 1e8, 700)
    margin = sign * (seen * (value - limit) + more * (even - limit))
    enough = more[margin >= spread * (Z_95 * np.sqrt(seen + more) + _Z_80 * np.sqrt(more))]
    return int(float(f"{enough[0]:.2g}")) if len(enough) else None


def _gap(gaps: Gaps) -> tuple[np.ndarray, ...]:
    """Give the others' rate of passing less the cell's, within jobs, and its interval."""
    sides = []
    for rate, side in ((gaps.other_rate, gaps.other), (gaps.rate, gaps.own)):
        # Of those who enter a funnel, each stage sees the share that passed the ones before.
        reaching = np.vstack([np.ones(1), side.rate[:-1]]).cumprod(axis=0)
        size = np.fmin.reduce(divide(side.effective, reaching))
        sides.append((rate, *exact_interval(rate * size, size)))
    return difference_interval(*sides)
