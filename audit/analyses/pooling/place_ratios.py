"""Pool each cell's ratio to its competitors over jobs, units, breakdown values and periods.

A series that is ranked is sampled in PyMC. The others are thousands, and only describe, so the
same model is summed over a few points of its prior for them.
"""

import json
import zlib
from collections.abc import Sequence
from typing import Final

import numpy as np
import pandas as pd
from scipy.special import logit

from audit import progress
from audit.analyses.pooling import series
from audit.analyses.pooling.artifacts import RankingFit
from audit.analyses.pooling.intervals import guard_low_end
from audit.analyses.units.artifacts import EFFECTIVE, GAP_COLUMNS, POOLED_RATIOS, PROBABILITIES
from audit.cells import View, view_groups
from audit.config.pooling import Pooling
from audit.stats.codes import combine, renumber

_PRIOR_POINTS: Final = 16
_FOLLOWING: Final = 0.9
# Draws are used up to so many sums over places and shared gaps, and never fewer than a hundred.
_MOST_SUMS: Final = 200_000
_FEWEST_DRAWS: Final = 100
# A shared gap that is less likely than the best by this logarithm is left out of the sampling.
_UNLIKELY: Final = 10
_MOST_LIKELIHOODS: Final = 8000
_FEWEST_GAPS: Final = 6


def pool_places(gaps: pd.DataFrame, groups: View, settings: Pooling) -> pd.DataFrame:
    """Give the pooled ratio for each row of `place_gaps` in which anyone passed on either side."""
    keys, table = ["stage", "metric", "breakdown", "view", *groups], []
    weights, near = series.prior_weights(_PRIOR_POINTS), settings.place_spread
    labels, owner = _in_series(gaps[gaps["view"].isin(groups)], keys, settings)
    lead = np.zeros((0, len(series.GRID)), np.float32)
    if len(labels):
        pooled = series.pool_series(_counts(labels), owner, near, weights)
        table, lead = [_columns(pooled, labels)], pooled.lead
    rows, owner = _in_series(gaps[~gaps["view"].isin(groups)], keys, settings)
    if len(rows):
        lead = _lead_of_labels(rows, labels, lead, groups)
        pooled = series.pool_series(_counts(rows), owner, near, weights, lead=lead)
        table.append(_columns(pooled, rows))
    whole = pd.concat(table) if table else pd.DataFrame(dtype=float)
    return whole.reindex(index=gaps.index, columns=list(POOLED_RATIOS)).astype(float)


def _lead_of_labels(
    rows: pd.DataFrame, labels: pd.DataFrame, lead: np.ndarray, groups: View
) -> np.ndarray:
    """Expect an intersection to be behind wherever one of its labels stands out.

    Three Black women at a site say too little to show a harm to all its women.
    """
    place = list(rows.columns.difference([*GAP_COLUMNS, "view", *groups]))
    total = np.zeros((len(rows), lead.shape[1]), np.float32)
    for group in groups:
        alone = labels[[*place, group]].assign(_at=np.arange(len(labels))).dropna(subset=group)
        at = rows[[*place, group]].merge(alone, "left", [*place, group])["_at"].to_numpy()
        total[at >= 0] += lead[at[at >= 0].astype(int)]
    return np.asarray(_FOLLOWING * total / total.sum(axis=1, keepdims=True).clip(min=1))


def rank_places(
    gaps: pd.DataFrame, groups: View, settings: Pooling, seed: int, threads: int = 1
) -> tuple[pd.DataFrame, list[RankingFit]]:
    """Give pooled ratios and probabilities for the rows of `ranked_gaps`, and how each fit went."""
    rows, owner = _in_series(gaps, ["stage", "metric", "column", "view", *groups], settings)
    table, fits = pd.DataFrame(np.nan, gaps.index, [*POOLED_RATIOS, *PROBABILITIES]), []
    for _, own in progress.counted(list(rows.groupby(owner)), "ranking"):
        first = own.iloc[0]
        about = first[["stage", "metric", "column"]].to_dict()
        about["cell"] = {group: first[group] for group in view_groups(first["view"])}
        # Seeded by name, so that another finding leaves this ranking as it was.
        own_seed = zlib.crc32(json.dumps([seed, about]).encode())
        pooled, fit = _sample(_counts(own), settings, own_seed, threads)
        fits.append(RankingFit(**about, **fit))
        if pooled:
            table.loc[own.index] = _columns(pooled, own)
    return table, fits


def _in_series(
    gaps: pd.DataFrame, keys: Sequence[str], settings: Pooling
) -> tuple[pd.DataFrame, np.ndarray]:
    rows = gaps[(gaps["k"] + gaps["other_k"] > 0) & settings.enabled]
    owner = rows.groupby(list(keys), dropna=False, sort=False).ngroup().sort_values(kind="stable")
    return rows.loc[owner.index], owner.to_numpy()


def _counts(rows: pd.DataFrame) -> np.ndarray:
    return np.asarray(rows[list(EFFECTIVE)].to_numpy(float).T)


def _columns(pooled: series.Pooled, rows: pd.DataFrame) -> pd.DataFrame:
    """A place that is known more finely than the grid has nothing to gain, and keeps its own."""
    low = guard_low_end(pooled.low, pooled.ratio, _counts(rows), rows["ratio_low"].to_numpy())
    figures = pooled.ratio, low, pooled.high, pooled.behind, pooled.worse
    table = pd.DataFrame(np.transpose(figures), rows.index, [*POOLED_RATIOS, *PROBABILITIES])
    is_fine = series.coarseness(_counts(rows)) < 1
    own = rows.loc[is_fine, ["ratio", "ratio_low", "ratio_high"]]
    table.loc[is_fine, list(POOLED_RATIOS)] = own.to_numpy()
    return table.round(4)


def _sample(
    counts: np.ndarray, settings: Pooling, seed: int, threads: int
) -> tuple[series.Pooled | None, dict[str, object]]:
    from audit.analyses.pooling.sampler import Problem, fit_model

    near, alike = settings.place_spread, _alike(counts)
    places = np.bincount(alike).astype(float)
    likelihood = series.likelihoods(np.array([np.bincount(alike, x) / places for x in counts]))
    evidence = series.shared_log_evidence(likelihood, places, near)
    likeliest = np.argsort(-evidence)[: max(_MOST_LIKELIHOODS // len(places), _FEWEST_GAPS)]
    gaps = np.sort(likeliest[evidence[likeliest] > evidence.max() - _UNLIKELY])
    by_kind = series.kinds_of_place(near)[gaps].swapaxes(0, 1) @ likelihood.T.astype(float)
    inputs = {
        "likelihood": by_kind.ravel(),
        "places": places,
        "shared_log_prior": series.shared_log_prior()[gaps],
        "log_median": series.LOG_WEIGHTS,
        "loadings": series.LOADINGS.ravel(),
        "shape": np.array(by_kind.shape),
        "sizes": np.array(series.LOADINGS.shape[1:]),
    }
    fit = fit_model(Problem("places", inputs), settings.draws, seed, threads)
    if not fit.passed:
        return None, {"attempts": fit.attempts}
    weights = fit.spread.reshape(len(series.KINDS), -1).T
    kinds = dict(zip(series.KINDS, weights.mean(axis=0).round(4), strict=True))
    wanted = max(_MOST_SUMS // (len(alike) * len(gaps)), _FEWEST_DRAWS)
    used = weights[:: max(len(weights) // wanted, 1)]
    pooled = series.pool_series(counts, np.zeros_like(alike), near, used, gaps)
    return pooled, {"attempts": fit.attempts, "kinds": kinds}


def _alike(counts: np.ndarray) -> np.ndarray:
    """Number the places whose counts say nearly the same, as many small jobs' do."""
    k, n, other_k, other_n = counts
    share, rate = n / (n + other_n), (k + other_k) / (n + other_n)
    rounded = np.round([2 * k, 2 * other_k, logit(share) / 0.15, rate / 0.1]).astype(int)
    return combine(map(renumber, rounded))
