"""Recorded decisions that depart from the stated cut-off, in each cell."""

from collections.abc import Iterator
from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.cutoffs.artifacts import LET_THROUGH, TURNED_AWAY
from audit.analyses.cutoffs.scored import Scored, at_like_scores
from audit.cells import View
from audit.stats.counts import tally
from audit.stats.proportions import proportion
from audit.stats.within.means import in_points

_COUNTS: Final = ("numerator", "denominator", "others_numerator", "others_denominator")
_RATE: Final = ["rate", "low", "high"]


def count_overrides(scored: Scored) -> Iterator[pd.DataFrame]:
    met = _meets_cutoff(scored.records)
    counts = scored.count(met.to_numpy(dtype=int), scored.records["selected"] != met)
    for departure, gaps in compare_departures(scored):
        own = counts[counts["stratum"] == (departure == TURNED_AWAY)]
        for view in [(), *scored.views]:
            rates = proportion(tally(own, scored.taxonomy, view), "selection")
            table = gaps[view] if view else rates[["numerator", "denominator"]]
            yield scored.keyed(view, table.join(rates[_RATE]).assign(departure=departure))


def compare_departures(scored: Scored) -> Iterator[tuple[str, dict[View, pd.DataFrame]]]:
    """`z` is negative where a cell is turned away more often, or let through less often."""
    for departure, side in ((TURNED_AWAY, True), (LET_THROUGH, False)):
        records = scored.records[_meets_cutoff(scored.records) == side]
        if records.empty:
            continue
        departed, gaps = records["selected"] != side, {}
        matched = at_like_scores(records, departed)
        totals = scored.total(records, departed, departed | ~departed)
        for view, cells in scored.views.items():
            gap = matched.gaps(cells)
            counts = np.vstack([totals @ cells.members, cells.others(totals)]).astype(int)
            gaps[view] = in_points(gap, "difference").assign(
                **dict(zip(_COUNTS, counts, strict=True)), z=-gap["z"] if side else gap["z"]
            )
        yield departure, gaps


def _meets_cutoff(records: pd.DataFrame) -> pd.Series:
    return records["merit"] >= records["needed"]
