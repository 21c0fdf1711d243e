"""The bands. Which ladder a figure gets depends on its size alone, never on its outcomes."""

from collections.abc import Iterator
from itertools import count, pairwise
from typing import Final

import numpy as np
from numpy.typing import ArrayLike

from audit.analyses.disclosure.protect.counts import Range
from audit.analyses.disclosure.release import Percent, Rate, Size
from audit.cells import SPARSE_BELOW

TENTHS_FROM: Final = 100
"""Rates come in fifths, and in tenths for this many people."""

_POWER_Z: Final = 0.84
_LEAST_PAST_LINE: Final = 2


def size_band(people: float, smallest: int) -> Size:
    low, high = next(edges for edges in pairwise(_size_edges(smallest)) if people < edges[1])
    return Size(at_least=low, under=high)


def total_band(applications: int, smallest: int) -> Size:
    """Give a large total its first digit, as no rate is taken of it."""
    if applications < max(100, 10 * smallest):
        return size_band(applications, smallest)
    step = 10 ** (len(str(applications)) - 1)
    return Size(at_least=applications // step * step, under=(applications // step + 1) * step)


def rate_band(known: Range, smallest: int) -> Rate:
    """Join as many bands as it takes to hold every value that is left open."""
    least, most = (size_band(int(people), smallest) for people in known[:2])
    return Rate(
        people=Size(at_least=least.at_least, under=most.under),
        percent=percent_band(float(known.low), float(known.high), int(known.people), smallest),
    )


def opened(known: Range, metric: str, is_behind: ArrayLike = True) -> Range:
    """Say nothing of how badly a sparse group that is behind fared.

    Being behind puts a limit on its passes. A band's limit on the other side could leave one count.
    """
    is_open = (known.people < SPARSE_BELOW) & np.asarray(is_behind)
    if metric == "false_negative":
        return known._replace(high=np.where(is_open, 1, known.high))
    return known._replace(low=np.where(is_open, 0, known.low))


def clear_of_the_line(known: Range, metric: str, detectable: np.ndarray) -> Range:
    """Drop a band's edge that lies just past the rate at which a sparse group would be behind.

    Not being behind puts a limit on its passes, and such an edge could leave only one count. The
    line does not depend on how the group fared, so a rate on either side gets both bands.

    Args:
        known: The rates.
        metric: What they are rates of.
        detectable: For those that are not behind, the true rate that would be found 4 times in 5.
    """
    low, high, people = known.low, known.high, known.people.clip(min=1)
    if metric == "false_negative":
        low, high, detectable = 1 - high, 1 - low, 1 - detectable
    line = detectable + _POWER_Z * np.sqrt(detectable * (1 - detectable) / people)
    first, last = np.floor(5 * line) / 5, np.ceil(5 * (line + _LEAST_PAST_LINE / people)) / 5
    is_near = (people < SPARSE_BELOW) & (low < last)
    low = np.where(is_near, np.minimum(low, first + 1e-6), low)
    high = np.where(is_near, np.maximum(high, np.minimum(last, 1) - 1e-6), high)
    if metric == "false_negative":
        low, high = 1 - high, 1 - low
    return known._replace(low=low, high=high)


def percent_band(low: float, high: float, people: int, smallest: int) -> Percent:
    """The end bands are wide enough to hold someone with the other outcome."""
    width = 10 if size_band(people, smallest).at_least >= max(TENTHS_FROM, 2 * smallest) else 20
    first, last = (min(int(round(100 * x, 6) // width) * width, 100 - width) for x in (low, high))
    return Percent(at_least=first, under=last + width)


def _size_edges(smallest: int) -> Iterator[int]:
    """Give 11, 30, 100, 300, 1,000 and so on."""
    yield smallest
    edges = (first * 10**power for power in count(1) for first in (1, 3))
    yield from (edge for edge in edges if edge >= 2 * smallest)
