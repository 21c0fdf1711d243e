"""Keep a re-issue from showing what a small correction was.

Counts are carried over, and never statements. Everything is then worked out from them afresh, so
nothing depends on how the few who changed fared, and no verdict outlives its rivals' figures.
"""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from audit.analyses.disclosure.protect.counts import holding
from audit.analyses.disclosure.sources import Earlier, Sources
from audit.cells import Taxonomy
from audit.stats.corrections import HELD_BACK, Correction
from audit.stats.search.results import Description


def carried_over(sources: Sources) -> Sources:
    """Give the sources as the brief may know them.

    Each issue is set beside the counts behind the one before, so small corrections add up.
    """
    if not sources.earlier:
        return sources
    first, *later = (*sources.earlier, Earlier(sources.counts, sources.taxonomy, sources.smallest))
    counts, taxonomy, told = first.counts, first.taxonomy, list(first.told)
    for issue in later:
        # A finding's place has figures of its own, which changes elsewhere do not cover.
        places = [partial(_in_place, one) for one in told if one.is_local]
        then = counts.drop(columns=list(HELD_BACK), errors="ignore"), taxonomy
        counts = Correction((issue.counts, issue.taxonomy), then, issue.smallest, places).carried()
        taxonomy = _describing(counts, issue.taxonomy, taxonomy)
        told += issue.told
    if counts is sources.counts:
        return sources
    within_jobs = sources.scope.within_jobs and counts["stratum"].nunique() > 1
    units = {name: values for name, values in sources.scope.units.items() if name in counts}
    scope = sources.scope.model_copy(update={"within_jobs": within_jobs, "units": units})
    return replace(sources, counts=counts, taxonomy=taxonomy, scope=scope, findings=None)


def _in_place(found: Description, rows: pd.DataFrame) -> np.ndarray:
    unit = {name: value for name, value in found.unit.items() if name in rows}
    flags = holding(rows, Taxonomy(levels={}, views=[]), unit)
    return np.asarray(flags & rows["period"].map(found.holds_period).to_numpy(bool))


def _describing(counts: pd.DataFrame, now: Taxonomy, then: Taxonomy) -> Taxonomy:
    """Add the labels, units and periods that only the carried rows have."""

    def held(known: dict[str, list[str]]) -> dict[str, list[str]]:
        kept = (name for name in known if name in counts)
        return {name: list(dict.fromkeys([*known[name], *counts[name].unique()])) for name in kept}

    levels = held(now.levels)
    members = {
        group: {
            label: [level for level in levels[group] if level in holders]
            for label in [*shown, *then.members.get(group, {})]
            for holders in [shown.get(label, []) + then.members.get(group, {}).get(label, [])]
        }
        for group, shown in now.members.items()
        if group in levels
    }
    views = (tuple(group for group in view if group in levels) for view in now.views)
    return now.model_copy(
        update={
            "levels": levels,
            "members": members,
            "reference": {
                group: now.reference[group] for group in levels if group in now.reference
            },
            "views": [view for view in dict.fromkeys(views) if view] or [tuple(levels)],
            "units": held(now.units),
            "periods": sorted(set(counts["period"]) - {""}),
        }
    )
