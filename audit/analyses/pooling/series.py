"""The model of places, on a grid of log ratios.

A series is one cell's ratio to its competitors in every place of one kind. Its places share one
gap, which is often none. Each place is then of one kind: the same as that, near it, behind it by
a little, more or much, or ahead. The kinds' weights are the series' own.
"""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Final, NamedTuple

import numpy as np
from scipy.special import logsumexp, ndtr, ndtri, softmax

from audit.analyses.pooling.intervals import QUANTILES
from audit.stats.two_rates import likeliest_other_rate

_STEPS: Final = np.arange(-28, 26)
GRID: Final = 0.3 * np.sinh(0.12 * _STEPS)
_EDGES: Final = 0.3 * np.sinh(0.12 * np.append(_STEPS - 0.5, _STEPS[-1] + 0.5))
_IS_BEHIND: Final = np.log(0.95) > GRID

SHARED: Final = GRID[(np.abs(_STEPS) <= 6) | ((_STEPS % 2 == 0) & (np.abs(_STEPS) <= 24))]
"""The gaps that a series' places may share."""

NO_SHARED_GAP, SHARED_SCALE = 0.5, 0.25
KINDS: Final = ("same", "near", "a little behind", "behind", "far behind", "ahead")
_IS_WORSE: Final = np.array(["behind" in kind for kind in KINDS])
# How far each of the last four lies from the shared gap, and the spread of that as a logarithm.
_DEPTHS: Final = ((-0.35, 0.3), (-0.7, 0.3), (-1.6, 0.5), (0.5, 0.6))
_SAME_SD: Final = 0.015

LOG_WEIGHTS: Final = np.log([1, 0.3, 0.03, 0.04, 0.02, 0.04])
LOADINGS: Final = np.array(
    [
        [0, 0, 0, 0, 0, 0],
        [1.5, 0, 0, 0, 0, 0],
        [0, 1.2, 1, 0, 0, 0],
        [0, 1.2, 0, 1, 0, 0],
        [0, 1.2, 0, 0, 1, 0],
        [0, 0, 0, 0, 0, 1.5],
    ]
)
"""The kinds' log weights are `LOG_WEIGHTS` plus these (a row a kind) times standard normals."""

_BLUR: Final = softmax(np.log(np.diff(_EDGES)) - 0.5 * ((GRID - GRID[:, None]) / 0.3) ** 2, axis=1)
_LATTICE: Final = (1, 39, 27, 53, 45, 19)
_ROWS_AT_ONCE: Final = 8000
_TINY: Final = 1e-30


class Pooled(NamedTuple):
    """Each place's posterior."""

    low: np.ndarray
    ratio: np.ndarray
    high: np.ndarray
    behind: np.ndarray
    """The probability of a ratio under 0.95."""

    worse: np.ndarray
    """The probability of that, and of being behind the gap that all places share."""

    lead: np.ndarray
    """How that is spread over the grid (columns), loosely, for narrower cells there to follow."""


def likelihoods(counts: np.ndarray) -> np.ndarray:
    """Give each place (a row) the likelihood of each ratio, up to a factor.

    Args:
        counts: Four rows of effective counts: the cell's passes and size, and its competitors'.
    """
    k, n, other_k, other_n = counts[:, :, None]
    other = likeliest_other_rate(k, n, other_k, other_n, np.exp(GRID))
    log_chance = sum(
        passes * np.log(rate.clip(min=_TINY)) + (size - passes) * np.log((1 - rate).clip(min=_TINY))
        for passes, size, rate in ((k, n, other * np.exp(GRID)), (other_k, other_n, other))
    )
    # Fitting the competitors' rate uses up one application, which adds up over tiny jobs.
    power = (1 - 1 / (n + other_n)).clip(min=0.5) * np.minimum(coarseness(counts), 1)[:, None] ** 2
    return np.asarray(softmax(power * log_chance, axis=1).clip(min=_TINY), np.float32)


def coarseness(counts: np.ndarray) -> np.ndarray:
    """Give each place's standard error in steps of the grid. Under 1, the grid is too coarse."""
    k, n, other_k, other_n = counts + np.array([0.5, 1, 0.5, 1])[:, None]
    step = np.interp(np.log(k * other_n / (n * other_k)), GRID, np.diff(_EDGES))
    return np.asarray(np.sqrt(1 / k - 1 / n + 1 / other_k - 1 / other_n) / step)


@cache
def kinds_of_place(near: float) -> np.ndarray:
    """Give the chance of each ratio on the grid, by shared gap and by kind."""
    away = np.concatenate([[-np.inf], _EDGES[1:-1], [np.inf]]) - SHARED[:, None]
    below = [ndtr(away / _SAME_SD), ndtr(away / near)]
    for depth, spread in _DEPTHS:
        nearer = ndtr(np.log((away / depth).clip(min=_TINY)) / spread)
        below.append(nearer if depth > 0 else 1 - nearer)
    return np.diff(np.stack(below, axis=1)).astype(np.float32)


def shared_log_prior() -> np.ndarray:
    """Give each shared gap its prior: none at all, or else a Laplace distribution's."""
    density = np.exp(-np.abs(SHARED) / SHARED_SCALE) * np.gradient(SHARED)
    chances = (1 - NO_SHARED_GAP) * density / density.sum() + NO_SHARED_GAP * (SHARED == 0)
    return np.asarray(np.log(chances))


def prior_weights(points: int) -> np.ndarray:
    """Give sets of weights (rows) that cover their prior evenly."""
    # A lattice. Importing SciPy's would take longer than the sums.
    even = (np.outer(np.arange(points), _LATTICE) % points + 0.5) / points
    return np.asarray(softmax(LOG_WEIGHTS + ndtri(even) @ LOADINGS.T, axis=1))


def shared_log_evidence(likelihood: np.ndarray, places: np.ndarray, near: float) -> np.ndarray:
    """Weigh each shared gap in one series, whose rows each stand for some number of places."""
    by_kind = kinds_of_place(near) @ likelihood.T.astype(float)
    fits = [np.log(weights @ by_kind) @ places for weights in prior_weights(128)]
    return np.asarray(logsumexp(fits, axis=0) + shared_log_prior())


def pool_series(
    counts: np.ndarray,
    owner: np.ndarray,
    near: float,
    weights: np.ndarray,
    sampled_with: np.ndarray | None = None,
    lead: np.ndarray | None = None,
) -> Pooled:
    """Give every place's posterior, summing over the shared gap and some sets of weights.

    Args:
        counts: As for `likelihoods`.
        owner: Each place's series. Those of one series are next to each other.
        near: The spread of the places that are near the shared gap.
        weights: Sets of the kinds' weights, which are points of their prior.
        sampled_with: If they are draws from one series' posterior instead, the positions in
            `SHARED` that the sampler summed over.
        lead: For each place, that of a wider cell there, which it follows.
    """
    shared = slice(None) if sampled_with is None else sampled_with
    kinds, log_prior = kinds_of_place(near)[shared], shared_log_prior()[shared]
    every, worse = (
        np.einsum("wk,hkg->whg", each, kinds).reshape(-1, len(GRID)).astype(np.float32)
        for each in (weights, weights * _IS_WORSE)
    )
    parts = []
    for rows in _batches(owner):
        likelihood, series = likelihoods(counts[:, rows]), owner[rows] - owner[rows][0]
        fit = likelihood @ every.T + np.float32(_TINY)
        starts = np.flatnonzero(np.diff(series, prepend=-1))
        evidence = np.add.reduceat(np.log(fit), starts, dtype=float)
        evidence = evidence.reshape(len(starts), len(weights), -1) + log_prior
        # A posterior's draws have already been weighed by the evidence.
        chance = softmax(evidence, axis=(1, 2) if sampled_with is None else 2)
        chance = np.where(chance > 1e-9, chance, 0).reshape(len(starts), -1).astype(np.float32)
        pull = chance[series] / fit
        posterior = (likelihood * (pull @ every)).astype(float)
        total = posterior.sum(axis=1, keepdims=True)
        apart = likelihood * (pull @ worse) * _IS_BEHIND / total
        posterior /= total
        if lead is not None:
            posterior = _following(posterior, likelihood, lead[rows])
        behind, loosely = posterior @ _IS_BEHIND, (apart @ _BLUR).astype(np.float32)
        parts.append([*_quantiles(posterior), behind, apart.sum(axis=1), loosely])
    return Pooled(*map(np.concatenate, zip(*parts, strict=True)))


def _following(posterior: np.ndarray, likelihood: np.ndarray, lead: np.ndarray) -> np.ndarray:
    """Mix in a wider cell's lead.

    Its chance already counts these people. So they can lower it, by faring well, and not raise it.
    """
    chance, led = lead.sum(axis=1, keepdims=True), likelihood * lead.astype(float)
    fit, usual = led.sum(axis=1, keepdims=True), (likelihood * posterior).sum(axis=1, keepdims=True)
    return np.asarray((1 - chance) * posterior + led / np.maximum(fit / (chance + _TINY), usual))


def _batches(owner: np.ndarray) -> Iterator[slice]:
    starts = np.flatnonzero(np.diff(owner, prepend=-1))
    firsts = starts[np.unique(starts // _ROWS_AT_ONCE, return_index=True)[1]]
    return (slice(*ends) for ends in pairwise([*firsts, len(owner)]))


def _quantiles(posterior: np.ndarray) -> Iterator[np.ndarray]:
    posterior = posterior / posterior.sum(axis=1, keepdims=True)
    below, rows = posterior.cumsum(axis=1), np.arange(len(posterior))
    for share in QUANTILES:
        at = (below < share).sum(axis=1)
        beyond = (below[rows, at] - share) / posterior[rows, at]
        yield np.exp(_EDGES[at + 1] - beyond * np.diff(_EDGES)[at])
