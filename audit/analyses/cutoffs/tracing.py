"""Whether a finding comes from the score or from departures, and what another cut-off would do."""

from collections.abc import Iterator
from typing import Final

import pandas as pd
from scipy.special import ndtri

from audit.analyses.cutoffs.artifacts import Cutoff, Departures, ScoreTrace
from audit.analyses.cutoffs.differences import score_differences
from audit.analyses.cutoffs.overrides import compare_departures
from audit.analyses.cutoffs.scored import Scored
from audit.analyses.cutoffs.sweep import ladders, passing, ratio_within_jobs
from audit.stats.four_fifths import estimate_is_below
from audit.stats.rate_rows import records

# A finding's group was picked for doing badly, so its departures are held to a strict level.
_CLEAR_Z: Final = float(ndtri(0.001))


def trace(sides: Scored) -> ScoreTrace:
    """`sides` has two cells: the finding's people, and those whom they are set against."""
    gap = next(score_differences(sides)).iloc[0]
    ends = gap[["standardised_difference", "low", "high"]]
    has_cutoff = sides.records["needed"].notna().all()
    in_use, relief = _cutoffs(sides) if has_cutoff else (None, None)
    return ScoreTrace(
        stage=sides.stage,
        scored=gap["scored"],
        difference=tuple(ends) if ends.notna().all() else None,
        departures=list(_departures(sides)) if has_cutoff else [],
        in_use=in_use,
        relief=relief,
    )


def _departures(sides: Scored) -> Iterator[Departures]:
    for departure, gaps in compare_departures(sides):
        (table,) = gaps.values()
        if table["z"].iloc[0] < _CLEAR_Z:
            yield Departures(departure=departure, **records(table)[0])


def _cutoffs(sides: Scored) -> tuple[Cutoff | None, Cutoff | None]:
    (cells,), (*_, ladder) = sides.views.values(), ladders(sides)
    by_band = ladder.by_band(sides, cells, pd.Series(1, sides.records.index))
    steps = ladder.steps.assign(
        numerator=passing(by_band)[:, 0],
        denominator=by_band[:, 0].sum(),
        everyone=passing(by_band).sum(axis=1) / by_band.sum(),
        ratio_within_jobs=ratio_within_jobs(sides, cells, ladder)[:, 0],
    )
    easier = steps.loc[: steps["in_use"].idxmax()]
    if pd.isna(easier["ratio_within_jobs"].iloc[-1]):
        return None, None
    below = estimate_is_below(easier["ratio_within_jobs"].fillna(0))
    relieved = easier[(below.cumsum() == 0) & (easier["everyone"] < 1)]
    return _hardest(easier), _hardest(relieved) if below[-1] and len(relieved) else None


def _hardest(steps: pd.DataFrame) -> Cutoff:
    row = steps.astype(object).iloc[-1]
    return Cutoff.model_validate(row.where(row.notna(), None).to_dict())
