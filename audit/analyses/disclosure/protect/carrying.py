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
from audit.stats.counts import MEASURES, OUTCOMES, Counted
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
        # The place of a finding or a question is a cell, which changes elsewhere do not cover.
        asked = [Description(stage="", cell={}, unit=q.where) for q in issue.taxonomy.questions]
        places = [partial(_in_place, one) for one in (*told, *asked) if one.is_local]
        then = counts.drop(columns=list(HELD_BACK), errors="ignore"), taxonomy
        counts = Correction((issue.counts, issue.taxonomy), then, issue.smallest, places).carried()
        taxonomy = _describing(counts, issue.taxonomy, taxonomy)
        told += issue.told
    if counts is sources.counts:
        return sources
    within_jobs = sources.scope.within_jobs and counts["stratum"].nunique() > 1
    units = {name: values for name, values in sources.scope.units.items() if name in counts}
    scope = sources.scope.model_copy(update={"within_jobs": within_jobs, "units": units})
    repeats, breakdown = _untouched(sources, counts)
    return replace(
        sources,
        counts=counts,
        repeats=repeats,
        breakdown=breakdown,
        taxonomy=taxonomy,
        scope=scope,
        findings=None,
    )


def _untouched(today: Sources, carried: pd.DataFrame) -> tuple[pd.DataFrame | None, Counted | None]:
    """Keep today's repeats and breakdown, but for the jobs and cells with changes held back.

    An archive has neither, so there are no earlier ones to carry over.
    """
    keys = [name for name in today.counts if name not in MEASURES]
    if not set(keys) <= set(carried):
        return None, None
    slot = [key for key in keys if key not in ("stage", "attempt", "recency")]
    is_changed = carried.reindex(columns=list(HELD_BACK), fill_value=0).any(axis=1)
    touched = pd.MultiIndex.from_frame(carried.loc[is_changed, slot])

    def untouched(rows: pd.DataFrame) -> pd.DataFrame:
        return rows[~pd.MultiIndex.from_frame(rows[slot]).isin(touched)]

    breakdown = today.breakdown and today.breakdown._replace(
        counts=untouched(today.breakdown.counts)
    )
    if today.repeats is None:
        return None, breakdown
    same = [*keys, *OUTCOMES[:3]]
    kept = untouched(carried)[same].reset_index(names="carried row")
    moved = today.counts[same].reset_index(names="today's row").merge(kept, on=same)
    row = today.repeats["row"].map(moved.set_index("today's row")["carried row"])
    is_whole = row.notna().groupby(today.repeats["person"]).transform("all")
    # A sample's weights depend on everyone's outcomes.
    repeats = today.repeats.assign(row=row, is_qualified=False, qualified=0.0)
    return repeats[is_whole].astype({"row": int}), breakdown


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
            "questions": [
                question
                for question in now.questions
                if {*question.cell, *(question.against or ()), *question.where} <= set(counts)
            ],
            "periods": sorted(set(counts["period"]) - {""}),
        }
    )
