"""What the model of cells is given: the data, the priors, and a guess at what the data say."""

from itertools import combinations
from typing import Final

import numpy as np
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


def cell_problem(layout: Layout, sample: Sample, priors: Priors) -> Problem:
    cells, medians = len(layout.cells), priors.medians(layout)
    labels, pairs, approximation = layout.main, layout.pairs, _approximation(layout, sample)
    own = np.flatnonzero((approximation["information"] >= _TELLING) | (cells <= MANY_CELLS))
    inputs = {
        "events": sample.events,
        "trials": sample.trials,
        "offset": sample.offset,
        "job_mix": sample.job_mix,
        "prior": np.array([BASELINE_SD, SPREAD_LOG_SD, LEAST_SD, priors.tail]),
        "log_median": np.log(medians),
        "sizes": np.array([len(medians), len(own), len(pairs.term), len(labels.term), 1, len(own)]),
        "own_cell": own,
        "label_term": labels.term,
        "label_index": labels.index.ravel(),
        "label_cell": np.tile(np.arange(cells), len(labels.terms)),
        "pair_term": len(labels.terms) + pairs.term,
        "pair_index": pairs.index.ravel(),
        "pair_cell": np.tile(np.arange(cells), len(pairs.terms)),
    }
    inputs = _with_apart(inputs | approximation, layout)
    return Problem("cells", inputs, effects=cells)


def with_small_cells(
    problem: Problem, log_odds: np.ndarray, spread: np.ndarray, seed: int
) -> np.ndarray:
    """Add the own effects that the sampler left out, which say next to nothing of the others.

    Each comes from its prior, and the normal approximation to the cell's data.

    Args:
        problem: What the sampler was given.
        log_odds: Its draws, with the cells along the first axis.
        spread: Its draws of the cells' spread.
        seed: For the new draws.
    """
    given, rng = problem.inputs, np.random.default_rng(seed)
    small = np.setdiff1d(np.arange(problem.effects), given["own_cell"])
    mix, score, information = (given[x][small, None] for x in ("job_mix", "score", "information"))
    whole = log_odds.reshape(problem.effects, -1).copy()
    multiplier, noise = rng.standard_normal((2, len(small), spread.size))
    variance = LEAST_SD**2 + (spread.ravel() * np.exp(given["prior"][3] * multiplier)) ** 2
    variance /= 1 + variance * information
    whole[small] += variance * (score - information * (whole[small] - mix)) + variance**0.5 * noise
    return whole.reshape(log_odds.shape)


def _with_apart(inputs: dict[str, np.ndarray], layout: Layout) -> dict[str, np.ndarray]:
    """Widen the prior of the effect that each set of people has, or give them one among the pairs.

    A second effect on the same cells would leave the sampler a ridge between the two.
    """
    label, pair, added = np.zeros(len(layout.main.term)), np.zeros(len(layout.pairs.term)), []
    for flags in layout.apart:
        if (at := layout.main.matching(flags)) is not None:
            label[at] = APART_SD
        elif (at := layout.pairs.matching(flags)) is not None:
            pair[at] = APART_SD
        else:
            added.append(flags)
    held = np.array(added, bool).reshape(len(added), len(layout.cells))
    effect, cell = np.nonzero(held)
    # The labels take up much of what the data say of a set that holds most of their people.
    alone = [np.prod(1 - _share_of_labels(flags, inputs["share"], layout)) for flags in held]
    more = {
        "pair_term": np.full(len(held), -1),
        "pair_index": len(pair) + effect,
        "pair_cell": cell,
        "pair_precision": held @ inputs["precision"] * alone,
    }
    return inputs | {
        **{name: np.append(inputs[name], values) for name, values in more.items()},
        "sizes": inputs["sizes"] + np.array([0, 0, len(held), 0, 0, 0]),
        "label_apart": label,
        "pair_apart": np.append(pair, np.full(len(held), APART_SD)),
        "pair_shares": np.append(np.ones(len(pair)), np.zeros(len(held))),
    }


def _share_of_labels(flags: np.ndarray, share: np.ndarray, layout: Layout) -> np.ndarray:
    """Give the part of each label that some cells make up, for the labels that all of them hold."""
    labels = layout.main.index[:, flags]
    common = labels[(labels == labels[:, :1]).all(axis=1), 0]
    return np.asarray(share[flags].sum() / layout.main.total(share)[common].clip(min=1e-12))


def _approximation(layout: Layout, sample: Sample) -> dict[str, np.ndarray]:
    """Give a normal approximation to what the data say of each effect."""
    events, trials, main = sample.events, sample.trials, layout.main
    everyone = (events.sum() + 0.5) / (trials.sum() + 1)
    borrowed = 1 / min(everyone, 1 - everyone)
    rate = (events + borrowed * everyone) / (trials + borrowed)
    information = trials * rate * (1 - rate)
    score = information * (logit(rate) - sample.offset - sample.job_mix) + events - trials * rate

    precision = information / (1 + information * _USUAL_CELL_SD**2)
    share = precision / precision.sum()
    level = (score / (1 + information * _USUAL_CELL_SD**2)).sum() / precision.sum()
    # The data say little of a label that nearly everyone holds: it passes for the baseline.
    outside = 1 - main.total(share)
    distinct = np.ones(len(layout.pairs.term))
    for index, (one, other) in zip(layout.pairs.index, combinations(main.index, 2), strict=False):
        distinct[index] = outside[one] * outside[other]
    return {
        "information": information,
        "score": score,
        "precision": precision,
        "share": share,
        "level": np.array([level, (precision.sum() + BASELINE_SD**-2) ** -0.5]),
        "label_precision": main.total(precision),
        "label_share": main.total(share),
        "label_score": main.total(
            score / (1 + information * _USUAL_CELL_SD**2) - precision * level
        ),
        "pair_precision": layout.pairs.total(precision) * distinct,
    }
