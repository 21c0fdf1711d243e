"""How well the score predicts the label in each cell, overall and in each band."""

from collections.abc import Iterator
from typing import Final

import numpy as np
import pandas as pd
from scipy import sparse

from audit.analyses.cutoffs.scored import Scored, at_like_scores, standing
from audit.cells import SPARSE_BELOW
from audit.stats.counts import tally
from audit.stats.proportions import exact_interval, proportion
from audit.stats.rate_status import describe
from audit.stats.scores import quantiles
from audit.stats.within.means import in_points

_MOST_BANDS: Final = 10
_TEN_BANDS_FROM: Final = 2000


def score_prediction(scored: Scored) -> Iterator[pd.DataFrame]:
    """`understated` is the share qualified, less that of others in the job with like scores."""
    records = scored.labelled()
    if records.empty:
        return
    in_job = _ranked(scored, records, standing(scored.records)[records.index])
    in_all = _ranked(scored, records, records["merit"])
    matched = at_like_scores(records, records["qualified"])
    counted = scored.total(records, records["qualified"], ~records["qualified"])
    for view, cells in scored.views.items():
        qualified, unqualified = (counted @ cells.members).astype(int)
        auc, size = _areas(in_job, cells.members)
        low, high = exact_interval(auc * size, size)
        gap = matched.gaps(cells)
        table = {
            **{"qualified": qualified, "unqualified": unqualified},
            **{"auc": auc, "low": low, "high": high},
            "across_jobs": _areas(in_all, cells.members)[0],
            **in_points(gap, "understated"),
            "sparse": np.minimum(qualified, unqualified) < SPARSE_BELOW,
            "z": -gap["z"],
        }
        yield scored.keyed(view, pd.DataFrame(table))


def _ranked(scored: Scored, records: pd.DataFrame, score: pd.Series) -> list[sparse.csr_array]:
    """Sum the weights and their squares by rank and cell, for the qualified and then the rest."""
    rank = np.unique(score, return_inverse=True)[1]
    weight = records["weight"]
    # A person's applications have one label and like scores, so their squares are taken together.
    theirs = weight.groupby(records["person"]).transform("sum")
    return [
        scored.spread(rank, records, records["people"] * side * amount)
        for side in (records["qualified"], ~records["qualified"])
        for amount in (weight, weight * theirs)
    ]


def _areas(ranked: list[sparse.csr_array], members: sparse.csr_array) -> np.ndarray:
    """Give each cell's area under the ROC curve, and the size of a proportion as precise as it."""
    sums = [sparse.csc_array(matrix @ members) for matrix in ranked]
    held = sparse.csc_array(sums[0] + sums[2]).sorted_indices()
    cell = np.repeat(np.arange(held.shape[1]), np.diff(held.indptr))
    by_rank = np.array([matrix[held.indices, cell] for matrix in sums])
    return np.array([_area(*own) for own in np.split(by_rank, held.indptr[1:-1], axis=1)]).T


def _area(
    yes: np.ndarray, yes_squares: np.ndarray, no: np.ndarray, no_squares: np.ndarray
) -> tuple[float, float]:
    if not (yes.any() and no.any()):
        return np.nan, 0
    beaten = (no.cumsum() - no / 2) / no.sum()
    beaten_by = 1 - (yes.cumsum() - yes / 2) / yes.sum()
    area = float(np.clip(yes @ beaten / yes.sum(), 0, 1))
    sides = ((yes, yes_squares, beaten), (no, no_squares, beaten_by))
    fewer = min(weights.sum() ** 2 / squares.sum() for weights, squares, _ in sides)
    variance = sum(squares @ (wins - area) ** 2 / w.sum() ** 2 for w, squares, wins in sides)
    # DeLong's variance is too small in a small sample, where the largest possible one stands in.
    if fewer < SPARSE_BELOW or variance < 1e-15:
        return area, fewer
    return area, area * (1 - area) / variance


def calibrate(scored: Scored) -> Iterator[pd.DataFrame]:
    """`difference` is the cell's share less everyone's in that band, with all jobs together."""
    labelled, score = scored.labelled(), scored.sign * scored.records["merit"]
    if labelled.empty:
        return
    seen = score[labelled.index]
    edges = _upper_edges(seen, labelled["people"])
    # People with no label count too, through the estimate of how many of them are qualified.
    band = pd.Series(np.searchsorted(edges, score).clip(max=len(edges) - 1) + 1, score.index)
    ranges = seen.groupby(band).agg(score_from="min", score_to="max").rename_axis("band")
    # The share qualified is the predictive value of selecting everyone.
    counts = scored.count(band.to_numpy(), pd.Series(True, score.index))
    everyone = None
    for view in [(), *scored.views]:
        cells = tally(counts, scored.taxonomy, view, by=("stratum",))
        rates = describe(proportion(cells, "positive_predictive"), "nobody labelled")
        rates = rates.assign(band=cells["stratum"]).join(ranges, on="band")
        everyone = rates.set_index("band")["rate"] if everyone is None else everyone
        rates["difference"] = rates["rate"] - rates["band"].map(everyone)
        yield scored.keyed(view, rates)


def _upper_edges(scores: pd.Series, people: pd.Series) -> np.ndarray:
    """Cut into fifths or tenths of the labelled, unless the score has only a few values."""
    if scores.nunique() <= _MOST_BANDS:
        return np.unique(scores)
    bands = _MOST_BANDS if people.sum() >= _TEN_BANDS_FROM else _MOST_BANDS // 2
    return np.unique(quantiles(scores, people, [edge / bands for edge in range(1, bands + 1)]))
