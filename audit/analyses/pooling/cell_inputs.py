"""What the model of cells is given: the data, the priors, and a guess at what the data say."""

from dataclasses import dataclass
from itertools import combinations
from typing import Final, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import logit

from audit.analyses.pooling.layout import Layout
from audit.analyses.pooling.priors import APART_SD, BASELINE_SD, LEAST_SD, SPREAD_LOG_SD, Priors
from audit.analyses.pooling.sample import Sample
from audit.analyses.pooling.sampler import Problem

MANY_CELLS: Final = 200
"""Past so many, the sampler moves over the own effects of only the cells that say most."""

_USUAL_CELL_SD: Final = 0.15
# About 30 people of whom a fifth pass.
_TELLING: Final = 5


class _Normal(NamedTuple):
    """A normal approximation to what each cell's data say of its log odds."""

    information: np.ndarray
    score: np.ndarray

    @property
    def precision(self) -> np.ndarray:
        """The information that is left for the effects that it shares with other cells."""
        return np.asarray(self.information / (1 + self.information * _USUAL_CELL_SD**2))

    @property
    def pull(self) -> np.ndarray:
        """The score that is left for them."""
        return np.asarray(self.score / (1 + self.information * _USUAL_CELL_SD**2))

    @property
    def share(self) -> np.ndarray:
        return np.asarray(self.precision / self.precision.sum())


@dataclass(frozen=True, kw_only=True)
class CellProblem(Problem):
    known: _Normal
    small: np.ndarray
    """The cells whose own effects the sampler leaves out."""


def cell_problem(layout: Layout, sample: Sample, priors: Priors) -> CellProblem:
    cells, medians, known = len(layout.cells), priors.medians(layout), _normal(sample)
    is_own = (known.information >= _TELLING) | (cells <= MANY_CELLS)
    # A cell with nobody in it adds nothing to the density.
    held, own = np.flatnonzero(is_own | (sample.trials > 0)), is_own.sum()
    labels, (pairs, inputs) = layout.main.design, _pairs_and_apart(layout, known)
    shared, level = sparse.hstack([pairs, labels], "csr"), known.pull.sum() / known.precision.sum()
    inputs |= {
        "events": sample.events[held],
        "trials": sample.trials[held],
        "other_odds": np.exp(-sample.offset - sample.job_mix)[held],
        "prior": np.array([BASELINE_SD, SPREAD_LOG_SD, LEAST_SD, priors.tail]),
        "log_median": np.log(medians),
        "sizes": np.array([len(medians), own, pairs.shape[1], labels.shape[1], 1, own]),
        "level": np.array([level, (known.precision.sum() + BASELINE_SD**-2) ** -0.5]),
        "own_cell": np.flatnonzero(is_own[held]),
        "own_information": known.information[is_own],
        "own_score": known.score[is_own],
        "label_term": layout.main.term,
        "label_precision": known.precision @ labels,
        "label_share": known.share @ labels,
        "label_score": (known.pull - known.precision * level) @ labels,
        "pair_share": known.share @ pairs,
        **_arrays("design", shared[held]),
        **_arrays("overlap", sparse.csr_array((labels.T * known.precision) @ pairs)),
    }
    each = sparse.eye_array(cells, format="csr")[:, is_own]
    design = sparse.hstack([shared, sparse.csr_array(np.ones((cells, 1))), each], "csr")
    small = np.flatnonzero(~is_own)
    return CellProblem("cells", inputs, design, sample.job_mix, known=known, small=small)


def with_small_cells(
    problem: CellProblem, log_odds: np.ndarray, spread: np.ndarray, seed: int
) -> np.ndarray:
    """Add the own effects that the sampler left out, which say next to nothing of the others.

    Each comes from its prior, and the normal approximation to the cell's data.

    Args:
        problem: What the sampler was given.
        log_odds: Its draws, with the cells along the first axis.
        spread: Its draws of the cells' spread.
        seed: For the new draws.
    """
    small, rng, tail = problem.small, np.random.default_rng(seed), problem.inputs["prior"][3]
    mix, information, score = (x[small, None] for x in (problem.job_mix, *problem.known))
    whole = log_odds.reshape(problem.cells, -1).copy()
    multiplier, noise = rng.standard_normal((2, len(small), spread.size))
    variance = LEAST_SD**2 + (spread.ravel() * np.exp(tail * multiplier)) ** 2
    variance /= 1 + variance * information
    whole[small] += variance * (score - information * (whole[small] - mix)) + variance**0.5 * noise
    return whole.reshape(log_odds.shape)


def _arrays(name: str, matrix: sparse.csr_array) -> dict[str, np.ndarray]:
    whole = {f"{name}_{x}": getattr(matrix, x).astype(np.int64) for x in ("indices", "indptr")}
    return whole | {f"{name}_data": matrix.data}


def _pairs_and_apart(
    layout: Layout, known: _Normal
) -> tuple[sparse.csr_array, dict[str, np.ndarray]]:
    """Widen the prior of the effect that each set of people has, or give them one among the pairs.

    A second effect on the same cells would leave the sampler a ridge between the two.
    """
    main, pairs = layout.main, layout.pairs
    label, pair, added = np.zeros(len(main.term)), np.zeros(len(pairs.term)), []
    for flags in layout.apart:
        if (at := main.matching(flags)) is not None:
            label[at] = APART_SD
        elif (at := pairs.matching(flags)) is not None:
            pair[at] = APART_SD
        else:
            added.append(flags)
    held = np.array(added, bool).reshape(len(added), len(layout.cells))
    design = sparse.hstack([pairs.design, sparse.csr_array(held.T, dtype=float)], "csr")

    # The data say little of a label that nearly everyone holds: it passes for the baseline.
    outside, distinct = 1 - known.share @ main.design, np.ones(len(pair))
    for index, (one, other) in zip(pairs.index, combinations(main.index, 2), strict=False):
        distinct[index] = outside[one] * outside[other]
    # The labels take up much of what the data say of a set that holds most of their people.
    alone = [np.prod(1 - _share_of_labels(flags, known.share, layout)) for flags in held]
    return design, {
        "pair_term": np.append(len(main.terms) + pairs.term, np.full(len(held), -1)),
        "pair_precision": known.precision @ design * np.append(distinct, alone),
        "pair_apart": np.append(pair, np.full(len(held), APART_SD)),
        "pair_has_spread": np.append(np.ones(len(pair)), np.zeros(len(held))),
        "label_apart": label,
    }


def _share_of_labels(flags: np.ndarray, share: np.ndarray, layout: Layout) -> np.ndarray:
    """Give the part of each label that some cells make up, for the labels that all of them hold."""
    labels = layout.main.index[:, flags]
    common = labels[(labels == labels[:, :1]).all(axis=1), 0]
    return np.asarray(share[flags].sum() / (share @ layout.main.design)[common].clip(min=1e-12))


def _normal(sample: Sample) -> _Normal:
    events, trials = sample.events, sample.trials
    everyone = (events.sum() + 0.5) / (trials.sum() + 1)
    borrowed = 1 / min(everyone, 1 - everyone)
    rate = (events + borrowed * everyone) / (trials + borrowed)
    information = trials * rate * (1 - rate)
    score = information * (logit(rate) - sample.offset - sample.job_mix) + events - trials * rate
    return _Normal(information, score)
