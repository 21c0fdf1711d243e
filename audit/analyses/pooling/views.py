"""Turn draws for the finest cells into the pooled columns of any view."""

from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from audit.analyses.pooling.intervals import Guarded, from_logit, quantiles, safe_logit, summarise
from audit.cells import Taxonomy, View
from audit.stats.four_fifths import FOUR_FIFTHS
from audit.stats.membership import member_matrix

type Columns = dict[str, np.ndarray]

_SAMPLING_NOISE: Final = 0.015


class Draws(NamedTuple):
    """One fit's draws for the finest cells."""

    rates: np.ndarray
    people: np.ndarray
    doubling: np.ndarray | None = None
    """The logarithm of each draw's weight, were the priors' spreads doubled."""


def membership(
    cells: pd.DataFrame, rows: pd.DataFrame, taxonomy: Taxonomy, view: View
) -> sparse.csr_array:
    """Mark which of the finest cells (columns) each row of a view covers."""
    if not view:
        return sparse.csr_array(np.ones((1, len(cells))))
    return member_matrix(cells, rows, taxonomy, view).T.tocsr()


def average(members: sparse.csr_array, stages: Sequence[Draws]) -> np.ndarray:
    """Average each stage's rates over a row's cells, and multiply the stages."""
    draws = np.ones((members.shape[0], 1))
    for rates, people, _ in stages:
        # A cell that nobody reached a later stage from keeps the mix that it started with.
        weights = members.multiply(people + 1e-9 * stages[0].people).tocsr()
        staged = (weights @ rates) / weights.sum(axis=1)[:, None]
        # A fit that was repeated has more draws than the others.
        kept = min(staged.shape[1], draws.shape[1]) if draws.shape[1] > 1 else staged.shape[1]
        draws = draws[:, :kept] * staged[:, :kept]
    return draws


def describe(guarded: Guarded, rows: Columns, everyone: np.ndarray | None) -> Columns:
    """Summarise the draws of a view's cells, against the same comparators as the raw rates."""
    rates = guarded.draws
    columns = summarise("pooled", rates) | {"conflict": guarded.conflict}
    columns["pooled_shift"] = columns["pooled"] - rows["rate"]
    comparators = {} if everyone is None else {"overall": (everyone, rows["overall_rate"][0])}
    for at in np.flatnonzero(rows["is_reference"]):
        comparators["reference"] = rates[at], rows["rate"][at]
    for name, (other, observed) in comparators.items():
        columns |= summarise(f"pooled_{name}_difference", rates - other)
        if observed > 0:
            columns |= summarise(f"pooled_{name}_ratio", rates / other)
    for at in np.flatnonzero(rows["is_highest"]):
        ratio = rates / rates[at]
        columns |= summarise("pooled_impact_ratio", ratio)
        columns["probability_below_four_fifths"] = np.where(
            guarded.conflict, np.nan, (ratio < FOUR_FIFTHS).mean(axis=1)
        )
    return columns


def under_other_priors(
    draws: np.ndarray, stages: Sequence[Draws], described: Columns, rows: Columns, metric: str
) -> Columns:
    """Say where the estimates would be with the spreads halved and doubled, to first order.

    A quantity moves by its covariance with the draws' log weights, so nothing is fitted again.
    """
    weights = [one.doubling[: draws.shape[1]] for one in stages if one.doubling is not None]
    if not weights:
        return {}
    tilt, log_odds = sum(one - one.mean() for one in weights) / draws.shape[1], safe_logit(draws)
    away = log_odds - log_odds.mean(axis=1, keepdims=True)
    shift = (away * tilt).sum(axis=1)
    widening = ((away**2 * tilt).sum(axis=1) / (2 * away.var(axis=1) + 1e-12)).clip(-0.7, 0.7)

    pooled, sign = described["pooled"], 1 if metric == "selection" else -1
    missing = np.full(len(pooled), np.nan)
    difference = described.get("pooled_overall_difference", missing)
    end = described.get(f"pooled_overall_difference_{'high' if sign > 0 else 'low'}", missing)
    impact = described.get("pooled_impact_ratio", missing)
    # These are negative for clearly behind everyone, and for below four-fifths.
    before = np.array([sign * end, impact - FOUR_FIFTHS])
    columns = {"prior_sensitive": np.zeros(len(pooled), bool)}
    for name, direction in (("pooled_tighter", -1), ("pooled_looser", 1)):
        columns[name] = moved = expit(safe_logit(pooled) + direction * shift)
        own_end = difference + moved - pooled + (end - difference) * np.exp(direction * widening)
        growth = moved / pooled / (moved / pooled)[rows["is_highest"].argmax()]
        after = np.array([sign * own_end, impact * growth - FOUR_FIFTHS])
        differs = (before * after < 0) & (np.abs(before - after) > _SAMPLING_NOISE)
        columns["prior_sensitive"] |= differs.any(axis=0)
    return columns


def beyond_groups(guarded: Guarded, rows: pd.DataFrame, view: View) -> Columns:
    """Set each cell against the rate that its labels would give if their log odds just added up.

    That rate comes from a weighted least-squares fit to the other cells, in each draw. It is
    undefined for a cell that alone decides one of its labels' effects.
    """
    effective, rates = rows["effective"].to_numpy(), guarded.draws
    middle = quantiles(rates)[1]
    root = np.sqrt(effective * middle * (1 - middle))[:, None]
    labels = np.hstack([np.eye(len(x))[at] for at, x in (rows[g].factorize() for g in view)])
    basis, singular, _ = np.linalg.svd(labels * root, full_matrices=False)
    basis = basis[:, singular > singular[0] * 1e-10]
    log_odds, leverage = safe_logit(rates), (basis**2).sum(axis=1, keepdims=True)
    alone = leverage[:, 0] > 1 - 1e-10
    residual = log_odds - basis @ (basis.T @ (log_odds * root)) / root
    # Dividing by this gives the residual from a fit that leaves the cell out.
    expected = from_logit(log_odds - residual / (1 - leverage).clip(min=1e-10))
    columns = summarise("excess", rates - expected)
    columns["expected_from_groups"] = quantiles(expected)[1]
    # Not the median of the differences, so that the three figures subtract.
    columns["excess"] = middle - columns["expected_from_groups"]
    return {name: np.where(alone, np.nan, values) for name, values in columns.items()}
