"""Ways to train one logistic screen. Each gives a function of the features alone."""

import warnings
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Final, Self

import numpy as np
import pandas as pd
from fairlearn.reductions import (
    DemographicParity,
    ExponentiatedGradient,
    TruePositiveRateParity,
    UtilityParity,
)
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from audit.cells import SPARSE_BELOW

_MOST_CELLS: Final = 20
_ROUNDS: Final = 6
_SLACK: Final = 0.05
_SAME_WEIGHTS: Final = 0.01

type Scores = Callable[[sparse.csr_array], np.ndarray]


@dataclass(frozen=True)
class Lesson:
    design: sparse.csr_array
    feature_of_column: np.ndarray
    answers: np.ndarray
    weights: np.ndarray
    cell: np.ndarray
    from_labels: bool
    seed: int

    def among(self, learning: np.ndarray) -> Self:
        """Keep the weighted records among some. For training only, small cells count as one."""
        rows = np.flatnonzero(learning & (self.weights > 0))
        sizes = np.bincount(self.cell[rows])
        largest = np.argsort(-sizes, kind="stable")[:_MOST_CELLS]
        cell = np.where(np.isin(self.cell, largest[sizes[largest] >= SPARSE_BELOW]), self.cell, -1)
        return replace(self, cell=cell).rows(rows)

    def rows(self, rows: np.ndarray) -> Self:
        names = ("design", "answers", "weights", "cell")
        return replace(self, **{name: getattr(self, name)[rows] for name in names})


def logistic(lesson: Lesson, start: LogisticRegression | None = None) -> LogisticRegression:
    model = copy(start) or LogisticRegression(
        alpha=3.0, solver="newton-cg", tol=1e-3, warm_start=True
    )
    weights = lesson.weights / lesson.weights.mean()
    return model.fit(lesson.design, lesson.answers, sample_weight=weights)


def plain(lesson: Lesson) -> Scores:
    if len(np.unique(lesson.answers)) < 2:
        return lambda design: np.full(design.shape[0], float(lesson.answers[0]))
    return _scores(logistic(lesson))


def _scores(model: LogisticRegression) -> Scores:
    return lambda design: expit(design @ model.coef_[0] + model.intercept_[0])


def reweighted(lesson: Lesson) -> Scores:
    return plain(replace(lesson, weights=_independent_weights(lesson)))


def resampled(lesson: Lesson) -> Scores:
    return plain(draw(lesson, _independent_weights(lesson)))


def constrained(lesson: Lesson) -> Scores:
    """Fit under equal true-positive rates, or with no labels under equal selection rates.

    Fairlearn decides by lottery among several models. Their weighted mean is used here, so that
    the same application always gets the same answer.
    """
    # Fairlearn takes no weights, and a rate within a cell needs only those that vary in the cell.
    in_cell = pd.Series(lesson.weights).groupby(lesson.cell).transform("mean").to_numpy()
    drawn = draw(lesson, lesson.weights / in_cell)
    parity = _EqualTruePositives if lesson.from_labels else _EqualSelection
    search = ExponentiatedGradient(
        _Learner(drawn), parity(difference_bound=_SLACK), eps=0.1, max_iter=_ROUNDS
    )
    places = np.arange(len(drawn.answers))[:, None]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", category=DeprecationWarning, module="fairlearn")
        search.fit(places, drawn.answers.astype(int), sensitive_features=drawn.cell)
    mixture = [
        (weight, search.predictors_[index].scores)
        for index, weight in search.weights_.items()
        # A model that gives everyone one answer ranks nobody.
        if weight > 0 and isinstance(search.predictors_[index], _Learner)
    ]
    return lambda design: sum(
        (w * scores(design) for w, scores in mixture), np.zeros(design.shape[0])
    )


class _Remembering(UtilityParity):  # type: ignore[misc]
    """Fairlearn asks the same of its constraint many times, and pandas is slow to answer."""

    def load_data(self, *data: Any, **named: Any) -> None:
        super().load_data(*data, **named)
        self._projected: dict[bytes, pd.Series] = {}
        self._violations: dict[bytes, pd.Series] = {}

    def project_lambda(self, lambda_vec: pd.Series) -> pd.Series:
        if (key := lambda_vec.to_numpy().tobytes()) not in self._projected:
            self._projected[key] = super().project_lambda(lambda_vec)
        return self._projected[key].copy()

    def gamma(self, predictor: Callable[[np.ndarray], np.ndarray]) -> pd.Series:
        decisions = np.asarray(predictor(self.X))
        if (key := decisions.tobytes()) not in self._violations:
            self._violations[key] = super().gamma(lambda _: decisions)
        return self._violations[key].copy()


class _EqualTruePositives(_Remembering, TruePositiveRateParity):  # type: ignore[misc]
    pass


class _EqualSelection(_Remembering, DemographicParity):  # type: ignore[misc]
    pass


class _Learner:
    """`plain` as an estimator. Fairlearn needs dense input, so it is handed only row numbers."""

    def __init__(self, lesson: Lesson) -> None:
        self.lesson = lesson
        self.earlier: list[tuple[np.ndarray, LogisticRegression]] = []

    def __deepcopy__(self, memo: object) -> "_Learner":
        return copy(self)

    def fit(self, places: np.ndarray, answers: pd.Series, sample_weight: pd.Series) -> Self:
        """Fairlearn asks for many near or equal fits, so each starts from the nearest before it."""
        given, weights = np.asarray(answers), np.asarray(sample_weight)
        pulls = np.where(given, weights, -weights)
        distances = [np.abs(pulls - before).max() for before, _ in self.earlier]
        model = self.earlier[np.argmin(distances)][1] if distances else None
        if model is None or min(distances) > _SAME_WEIGHTS:
            model = logistic(replace(self.lesson, answers=given, weights=weights), model)
            self.earlier.append((pulls, model))
        self.scores = _scores(model)
        return self

    def predict(self, places: np.ndarray) -> np.ndarray:
        return np.where(self.scores(self.lesson.design)[np.ravel(places)] > 0.5, 1, 0)


def _independent_weights(lesson: Lesson) -> np.ndarray:
    """Weight records so that the answer is independent of the cell (Kamiran and Calders)."""
    weights = pd.Series(lesson.weights)
    by_cell, by_answer, by_both = (
        weights.groupby(keys).transform("sum")
        for keys in (lesson.cell, lesson.answers, [lesson.cell, lesson.answers])
    )
    return np.asarray(weights * by_cell * by_answer / (by_both * weights.sum()))


def draw(lesson: Lesson, weights: np.ndarray) -> Lesson:
    """Resample systematically, which leaves records of equal weight just as they are."""
    size = len(weights)
    points = (np.arange(size) + np.random.default_rng(lesson.seed).uniform(0.01, 0.99)) / size
    drawn = lesson.rows(np.searchsorted(weights.cumsum() / weights.sum(), points))
    return replace(drawn, weights=np.ones(size))
