"""A row for each cell that holds enough people: its bands, verdict and side of four-fifths."""

from collections.abc import Iterator
from typing import Final

import numpy as np

from audit.analyses.disclosure.protect.bands import opened, rate_band
from audit.analyses.disclosure.protect.counts import ProtectedCounts, Range
from audit.analyses.disclosure.protect.ranges import PublicCounts
from audit.analyses.disclosure.release import Metric, Obstacle, PublicRow, PublicTable, Side
from audit.analyses.disclosure.sources import Sources
from audit.cells import SPARSE_BELOW, View, is_unknown
from audit.stats.four_fifths import estimate_is_below
from audit.stats.proportions import divide
from audit.stats.reference import can_be_reference
from audit.stats.search.clearing import IN_SOME_UNITS, LEFT, NEVER_MET, THROUGH_A_COLUMN, UNANSWERED

MOST_ROWS: Final = 400
"""At any one stage. The views that would go past it have no table."""

# Between this ratio and four-fifths, what is set aside reverses the side about a third of the time.
_PROBABLY_UNDER: Final = 0.7
_OBSTACLES: Final[dict[str, Obstacle]] = {
    IN_SOME_UNITS: "in_some_units",
    LEFT: "left",
    NEVER_MET: "never_met",
    THROUGH_A_COLUMN: "through_a_column",
    UNANSWERED: "unanswered",
}


def tabulated_views(protected: ProtectedCounts) -> list[View]:
    large = protected.sizes(protected.stages[0]) >= protected.smallest
    held = [tuple(cell) for cell, is_large in zip(protected.cells, large, strict=True) if is_large]
    views = sorted(protected.taxonomy.views, key=len)
    totals = np.cumsum([held.count(view) for view in views])
    return [view for view, rows in zip(views, totals, strict=True) if rows <= MOST_ROWS]


def public_tables(
    sources: Sources, protected: PublicCounts, views: list[View]
) -> Iterator[PublicTable]:
    """`protected` has the verdicts."""
    cells, smallest = protected.cells, protected.smallest
    for stage, metric, full, is_told in _measures(sources, protected):
        plain, own = protected.unwidened(stage, metric), protected.judged(stage, metric)
        is_shown = is_told & (full.people >= smallest) & (plain.high - plain.low < 0.6)
        said = [row.get("verdict", "cannot_tell") for row in own]
        known = opened(full, metric, [verdict == "behind" for verdict in said])
        lows = np.nan_to_num([row.get("ratio_low", 0) for row in own])
        ratio_low = lows * protected.rivals_at_worst(stage, metric)
        for view in [(), *views]:
            every = [n for n, cell in enumerate(cells) if tuple(cell) == view]
            shown = [n for n in every if is_shown[n] and sources.may_name(cells[n])]
            ranked = shown if view and metric == "selection" else []
            sides = _sides(protected, known, every, ranked)
            rows, may_clear = [], may_be_cleared(full, metric, ratio_low, shown)
            for n in shown:
                verdict = (
                    "cannot_tell" if said[n] == "no_large_gap" and not may_clear[n] else said[n]
                )
                rate = rate_band(known.at(n), smallest)
                # The obstacle says that the group would otherwise be cleared.
                why = (
                    _OBSTACLES.get(own[n].get("not_cleared_because", "")) if may_clear[n] else None
                )
                side = None if any(map(is_unknown, cells[n].values())) else sides.get(n)
                rows.append(
                    PublicRow(cell=cells[n], rate=rate, verdict=verdict, side=side, obstacle=why)
                )
            yield PublicTable(stage=stage, metric=metric, groups=list(view), rows=rows)


def may_be_cleared(
    known: Range, metric: str, ratio_low: np.ndarray, shown: list[int]
) -> np.ndarray:
    """No large gap must hold even if all of a cell who are set aside failed.

    Nor is it said where it would narrow down a count: of a sparse cell, or where it could turn on
    whether all of a rival passed or all but one.
    """
    low, rate, high = known.low, known.rate, known.high
    if metric == "false_negative":
        low, rate, high = 1 - high, 1 - rate, 1 - low
    trails = (high[shown] == 1).any() & estimate_is_below(low)
    holds = ~estimate_is_below(ratio_low * np.nan_to_num(divide(low, rate)))
    return np.asarray(holds & ~trails & (known.people >= SPARSE_BELOW))


def _measures(
    sources: Sources, protected: ProtectedCounts
) -> Iterator[tuple[str, Metric, Range, bool]]:
    for stage in protected.stages:
        decided, reached = (protected.ranges(stage, one) for one in ("selection", "advancement"))
        yield stage, "selection", decided, True
        # With few left waiting, it would only repeat the rate before it.
        waiting = reached.people[0] - decided.people[0]
        yield (
            stage,
            "advancement",
            reached,
            waiting >= max(protected.smallest, reached.people[0] / 10),
        )
        if stage == sources.labelled_stage:
            usable = bool(sources.labels and sources.labels.usable)
            yield stage, "false_negative", protected.ranges(stage, "false_negative"), usable


def _sides(
    protected: ProtectedCounts, known: Range, every: list[int], shown: list[int]
) -> dict[int, Side]:
    """Give a side of four-fifths wherever every value that is left open agrees on it."""
    answered = [not any(map(is_unknown, protected.cells[n].values())) for n in every]
    sizes, most = known.applications[every], known.most_applications[every]
    # Those who are set aside count towards the size that a top cell must have.
    may_lead = np.append(np.isin(every, shown) & answered, False)
    eligible = can_be_reference(np.append(sizes, (most - sizes).sum()), may_lead, False)[:-1]
    # The appendix may set them against a cell that has no row here.
    possible = eligible | can_be_reference(most, answered, False)
    bands = np.array([known.low, known.high])
    for n in (n for n in shown if known.people[n] < SPARSE_BELOW):
        band = rate_band(known.at(n), protected.smallest).percent
        bands[:, n] = band.at_least / 100, band.under / 100 - 1e-9 * (band.under < 100)
    # A cell that is too small to be the appendix's top can still be plainly ahead in the table.
    ahead = bands[0, np.compress(may_lead[:-1], every)].max(initial=0)
    sides: dict[int, Side] = {}
    for n in shown if len(shown) > 1 else []:
        rivals, others = (np.setdiff1d(np.compress(f, every), [n]) for f in (eligible, possible))
        # With few people, sides in several tables could close in on a count. Bands cannot.
        is_sparse = known.people[n] < SPARSE_BELOW
        low, high = bands if is_sparse else (known.low, known.high)
        if estimate_is_below(divide(high[n], low[rivals].max(initial=0))):
            sides[n] = "under"
        elif not is_sparse and known.rate[n] < _PROBABLY_UNDER * known.rate[rivals].max(initial=0):
            sides[n] = "probably_under"
        elif not estimate_is_below(divide(low[n], high[others].max(initial=ahead))):
            sides[n] = "not_under"
    return sides
