"""Other screens to try. Groups may shape a fit, but deciding takes only features and one cutoff."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Final

import numpy as np
import pandas as pd
from scipy import sparse

from audit.analyses.screener.alternatives.on_request import adversarial, represented
from audit.analyses.screener.alternatives.training import (
    Lesson,
    Scores,
    constrained,
    plain,
    resampled,
    reweighted,
)
from audit.analyses.screener.artifacts import WHOLE_REFIT
from audit.analyses.screener.model.applications import JOB
from audit.analyses.screener.model.basis import encode, expand, learn_basis
from audit.analyses.screener.model.features import kind_of
from audit.analyses.screener.model.record import best_of_each
from audit.analyses.screener.model.surrogate import Examples, Recipe, imitate
from audit.analyses.screener.model.words import find_terms
from audit.analyses.screener.text.embedding import embed_terms
from audit.progress import counted

FOLDS: Final = 3
_RATE_STEPS: Final = (-0.1, -0.05, 0.05, 0.1)
_TEXT_DIMENSIONS: Final = 40
_PENALTY: Final = 0.3
_FEWEST_OF_A_KIND: Final = 10
_ON_REQUEST: Final = {
    "adversarial": ("Adversarially debiased", adversarial),
    "representation": ("Fair-representation", represented),
}


@dataclass(frozen=True)
class CandidateScreen:
    name: str
    family: str
    passes: np.ndarray


@dataclass(frozen=True)
class TrainingRecords:
    """The records that candidates learn from and are judged on, each in its turn."""

    features: pd.DataFrame
    passed: np.ndarray
    results: np.ndarray
    """The recorded scores, or where scores did not decide, the decisions."""

    folds: np.ndarray
    person: np.ndarray
    block: np.ndarray
    quotas: np.ndarray | None
    """Each record's job, where each job passes as many as it did."""

    cell: np.ndarray
    """A number for each person's finest cell."""

    at_random: np.ndarray
    """Who is in the plain random sample. The others are there for their labels."""

    qualified: np.ndarray
    label_weight: np.ndarray
    """Zero for a person with no usable label."""

    @property
    def rate(self) -> float:
        return float(self.passed[self.at_random].mean())

    @cached_property
    def terms(self) -> tuple[str | None, sparse.csr_array]:
        """The text's column, if the screen reads it, and which record has which term."""
        for name, column in self.features.items():
            if kind_of(column) == "text":
                return name, find_terms(column)[1]
        return None, sparse.csr_array((len(self.passed), 0))

    def can_learn(self, answers: np.ndarray, weights: np.ndarray) -> bool:
        return all(
            ((weights > 0) & (answers == answer) & (self.folds != fold)).sum() >= _FEWEST_OF_A_KIND
            for fold in range(FOLDS)
            for answer in (False, True)
        )


def other_thresholds(
    pool: TrainingRecords, ranking: np.ndarray, name: Callable[[float, float], str]
) -> Iterator[CandidateScreen]:
    """Move the one cutoff to select 5 and 10 points more and fewer."""
    seen = [pool.passed]
    for step in _RATE_STEPS:
        if 0 < pool.rate + step < 1:
            cutoff = _cutoff_for(ranking[pool.at_random], pool.rate + step)
            passes = ranking >= cutoff
            if not any((passes == earlier).all() for earlier in seen):
                seen.append(passes)
                yield CandidateScreen(
                    name(cutoff, passes[pool.at_random].mean()), "threshold", passes
                )


def refits(
    pool: TrainingRecords, removals: Mapping[str, list[str]], seed: int
) -> Iterator[CandidateScreen]:
    """Refit the screen's own results with every feature, and then without each proxy. The first
    shows what is owed to refitting, which blurs a screen, and not to any removal."""
    basis, (text, presence) = learn_basis(pool.features), pool.terms
    examples = Examples(encode(basis, pool.features), presence, pool.results)

    def scores(removed: list[str], learning: np.ndarray) -> np.ndarray:
        kept = {name: part for name, part in basis.items() if name not in removed}
        recipe = Recipe(_PENALTY, trees=True, text=text is not None and text not in removed)
        taught = examples.rows(np.flatnonzero(learning & pool.at_random))
        return imitate(kept, taught, recipe, seed).predict(examples)

    if removals:
        yield CandidateScreen(WHOLE_REFIT, "refit", _held_out(pool, partial(scores, [])))
    for name, removed in removals.items():
        yield CandidateScreen(
            f"Refit without {name}", "refit", _held_out(pool, partial(scores, removed))
        )


def new_fits(
    pool: TrainingRecords, proxies: list[str], also_try: Collection[str], seed: int
) -> Iterator[CandidateScreen]:
    """Train an additive screen in each way: on the labels if there are enough, and otherwise on
    the decisions. The plain fit shows how much is gained with no regard to groups."""
    blocks = _design_blocks(pool, seed)
    from_labels = pool.can_learn(pool.qualified, pool.label_weight)
    answers = pool.qualified if from_labels else pool.passed
    weights = pool.label_weight if from_labels else pool.at_random.astype(float)

    def scores(lesson: Lesson, train: Callable[[Lesson], Scores], among: np.ndarray) -> np.ndarray:
        return train(lesson.among(among))(lesson.design)

    taught = f"fit to the {'labels' if from_labels else 'decisions'}"
    ways: list[tuple[str, str, Callable[[Lesson], Scores], list[str]]] = [
        (f"Plain {taught}", "plain", plain, []),
        (f"Reweighted {taught}", "reweighting", reweighted, []),
        (f"Resampled {taught}", "resampling", resampled, []),
        (f"Constrained {taught}", "constraint", constrained, []),
    ]
    if proxies and from_labels:
        ways.insert(1, (f"Plain {taught} without any proxy", "plain", plain, proxies))
    ways += [
        (f"{name} {taught}", family, train, [])
        for family, (name, train) in _ON_REQUEST.items()
        if family in also_try
    ]
    for name, family, train, removed in counted(ways, "new screen"):
        kept = [block for feature, block in blocks.items() if feature not in (*removed, JOB)]
        kept.append(sparse.csr_array((len(answers), 1)))
        owners = np.repeat(np.arange(len(kept)), [block.shape[1] for block in kept])
        lesson = Lesson(
            sparse.hstack(kept, format="csr"),
            owners,
            answers,
            weights,
            pool.cell,
            from_labels,
            seed,
        )
        yield CandidateScreen(name, family, _held_out(pool, partial(scores, lesson, train)))


def _held_out(pool: TrainingRecords, fit: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """Decide each fold by a fit to the others, cut so as to select as many as the screen does."""
    leads = np.zeros(len(pool.passed))
    for fold in range(FOLDS):
        learning = pool.folds != fold
        scores = fit(learning).round(10)
        cutoff = _cutoff_for(scores[learning & pool.at_random], pool.rate)
        leads[~learning] = scores[~learning] - cutoff
    return leads >= 0 if pool.quotas is None else best_of_each(leads, pool.quotas, pool.passed)


def _cutoff_for(scores: np.ndarray, rate: float) -> float:
    """Find the score at or above which the share is nearest the rate. Ties stay together."""
    values, counts = np.unique(scores, return_counts=True)
    at_or_above = counts[::-1].cumsum()[::-1] / len(scores)
    return float(values[np.abs(at_or_above - rate).argmin()])


def _design_blocks(pool: TrainingRecords, seed: int) -> dict[str, sparse.csr_array]:
    basis, (text, presence) = learn_basis(pool.features), pool.terms
    inputs = encode(basis, pool.features)
    blocks = {name: expand({name: part}, inputs, len(pool.passed)) for name, part in basis.items()}
    if text:
        vectors = embed_terms(presence, seed, _TEXT_DIMENSIONS)
        blocks[text] = sparse.csr_array(vectors / (2 * vectors.std() or 1))
    return blocks
