"""A stand-in for a screener, cross-fitted: no record is scored by a fit that has seen it."""

from dataclasses import dataclass, field, replace
from typing import Any, Final

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit, ndtri
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, Ridge

from audit.analyses.screener.model.basis import Basis, Steps, encode, expand, learn_basis
from audit.analyses.screener.model.features import Inputs, kind_of, take
from audit.analyses.screener.model.sampling import sample
from audit.analyses.screener.model.words import find_terms, mark_terms

_MOST_TERMS: Final = 300
FOLDS: Final = 5
MOST_FITTED: Final = 50_000
_PENALTIES: Final = (0.02, 0.3, 5.0)


@dataclass(frozen=True)
class Recipe:
    penalty: float
    trees: bool = False
    text: bool = False


@dataclass(frozen=True)
class Examples:
    """Records to learn from. `target` is a margin, or true for those who passed."""

    inputs: Inputs
    terms: sparse.csr_array
    target: np.ndarray

    @property
    def are_decisions(self) -> bool:
        return bool(self.target.dtype == bool)

    def rows(self, chosen: np.ndarray) -> "Examples":
        return Examples(take(self.inputs, chosen), self.terms[chosen], self.target[chosen])


@dataclass(frozen=True)
class Imitation:
    basis: Basis
    weights: dict[str, np.ndarray]
    intercept: float
    term_weights: np.ndarray = field(repr=False)
    trees: Any = None

    def margin(self, inputs: Inputs, from_text: np.ndarray) -> np.ndarray:
        columns = self.tree_columns(inputs, from_text)
        if self.trees is None:
            return columns[:, 0]
        if isinstance(self.trees, HistGradientBoostingClassifier):
            return np.asarray(self.trees.decision_function(columns))
        return np.asarray(columns[:, 0] + self.trees.predict(columns))

    def tree_columns(self, inputs: Inputs, from_text: np.ndarray) -> np.ndarray:
        """Give the additive margin, then each feature. A category goes by its own effect, which
        puts thousands of levels in an order that trees can split."""
        total, columns = self.intercept + from_text, [from_text]
        for name, part in self.basis.items():
            effect = part.effect(inputs[name], self.weights[name])
            total = total + effect
            columns.append(effect if isinstance(part, Steps) else inputs[name])
        return np.column_stack([total, *columns])

    def predict(self, examples: Examples) -> np.ndarray:
        return self.margin(examples.inputs, examples.terms @ self.term_weights)

    def losses(self, examples: Examples) -> np.ndarray:
        margin = self.predict(examples)
        if examples.are_decisions:
            return np.asarray(np.logaddexp(0, np.where(examples.target, -margin, margin)))
        return np.asarray((examples.target - margin) ** 2)


def imitate(basis: Basis, examples: Examples, recipe: Recipe, seed: int) -> Imitation:
    """Fit the features first. Only terms that explain what they leave over are then added, so
    that a place name in the text does not take the blame for the postal code."""
    fitted = _fit(basis, examples, recipe, np.zeros(0, dtype=int), seed)
    if recipe.text and len(chosen := telling_terms(fitted, examples)):
        return _fit(basis, examples, recipe, chosen, seed)
    return fitted


def telling_terms(fitted: Imitation, examples: Examples) -> np.ndarray:
    """Find the terms that go with the fit's errors, by more than chance allows among so many."""
    margin, terms = fitted.predict(examples), examples.terms
    errors = examples.target - (expit(margin) if examples.are_decisions else margin)
    errors -= errors.mean()
    share = terms.mean(axis=0)
    variance = (terms.T @ errors**2) * (1 - 2 * share) + share**2 * (errors @ errors)
    evidence = np.abs(terms.T @ errors) / np.sqrt(np.maximum(variance, 1e-12))
    strongest = np.argsort(-evidence, kind="stable")[:_MOST_TERMS]
    return np.asarray(strongest[evidence[strongest] > -ndtri(0.25 / max(terms.shape[1], 1))])


def _fit(
    basis: Basis, examples: Examples, recipe: Recipe, terms: np.ndarray, seed: int
) -> Imitation:
    target = examples.target
    design = expand(basis, examples.inputs, len(target))
    design = sparse.hstack([design, examples.terms[:, terms]], format="csr")
    if examples.are_decisions:
        model = LogisticRegression(alpha=recipe.penalty, solver="newton-cg", max_iter=200)
    else:
        model = Ridge(alpha=recipe.penalty, solver="sparse_cg", tol=1e-7)
    coefficients = np.ravel(model.fit(design, target).coef_)
    *parts, rest = np.split(coefficients, np.cumsum([p.width for p in basis.values()], dtype=int))
    term_weights = np.zeros(examples.terms.shape[1])
    term_weights[terms] = rest[1:]
    intercept = float(np.ravel(model.intercept_)[0])
    additive = Imitation(basis, dict(zip(basis, parts, strict=True)), intercept, term_weights)
    if not recipe.trees:
        return additive
    columns = additive.tree_columns(examples.inputs, examples.terms @ term_weights)
    # scikit-learn cannot bin a column that has no value at all.
    columns[:, np.isnan(columns).all(axis=0)] = 0
    shape = {"max_iter": 60, "learning_rate": 0.2, "max_leaf_nodes": 12, "min_samples_leaf": 10}
    shape |= {"l2_regularization": 1, "early_stopping": False, "random_state": seed}
    if examples.are_decisions:
        trees = HistGradientBoostingClassifier(**shape).fit(columns, target)
    else:
        trees = HistGradientBoostingRegressor(**shape).fit(columns, target - columns[:, 0])
    return replace(additive, trees=trees)


@dataclass(frozen=True)
class Surrogate:
    basis: Basis
    recipe: Recipe
    folds: list[Imitation]
    fitted_on: int
    text: str | None
    terms: list[str]
    term_weights: np.ndarray
    """A row a term, and a column a fold."""

    def encode(self, features: pd.DataFrame) -> Inputs:
        inputs = encode(self.basis, features)
        if self.text and self.text in features:
            inputs[self.text] = mark_terms(features[self.text], self.terms) @ self.term_weights
        return inputs

    def margin(self, inputs: Inputs, keys: np.ndarray) -> np.ndarray:
        margins, folds = np.empty(len(keys)), keys % FOLDS
        for fold, fitted in enumerate(self.folds):
            if len(rows := np.flatnonzero(folds == fold)):
                own = take(inputs, rows)
                from_text = own[self.text][:, fold] if self.text else np.zeros(len(rows))
                margins[rows] = fitted.margin(own, from_text)
        return margins

    def describe(self) -> str:
        trees = " with boosted trees for interactions" if self.recipe.trees else ""
        return f"An additive model{trees}, cross-fitted in {FOLDS} folds"


def fitting_sample(keys: np.ndarray) -> np.ndarray:
    return sample(keys, MOST_FITTED)


def can_fit(keys: np.ndarray, passed: np.ndarray) -> bool:
    """Whether every fold has records of its own, and both outcomes to learn from in the others."""
    rows = fitting_sample(keys)
    counts = np.bincount(keys[rows] % FOLDS * 2 + passed[rows], minlength=FOLDS * 2).reshape(-1, 2)
    return bool(len(rows) >= 100 and counts.sum(1).all() and (counts.sum(0) - counts).min() >= 5)


def fit_surrogate(
    features: pd.DataFrame,
    target: np.ndarray,
    keys: np.ndarray,
    seed: int,
    recipe: Recipe | None = None,
) -> Surrogate:
    """Fit to margins or to decisions. With no recipe, the first fold chooses one."""
    rows = fitting_sample(keys)
    features, folds = features.iloc[rows], keys[rows] % FOLDS
    basis = learn_basis(features)
    text = next((name for name, column in features.items() if kind_of(column) == "text"), None)
    terms: list[str] = []
    presence = sparse.csr_array((len(rows), 0))
    if text and (recipe is None or recipe.text):
        terms, presence = find_terms(features[text])
    examples = Examples(encode(basis, features), presence, target[rows])
    training = [examples.rows(np.flatnonzero(folds != fold)) for fold in range(FOLDS)]
    if recipe is None:
        recipe, first = _choose(basis, training[0], examples.rows(np.flatnonzero(folds == 0)), seed)
    else:
        first = imitate(basis, training[0], recipe, seed)
    fits = [first, *(imitate(basis, part, recipe, seed) for part in training[1:])]
    weights = np.column_stack([fitted.term_weights for fitted in fits])
    used = np.flatnonzero(weights.any(axis=1))
    terms = [terms[index] for index in used]
    return Surrogate(basis, recipe, fits, len(rows), text if terms else None, terms, weights[used])


def _choose(
    basis: Basis, training: Examples, held_out: Examples, seed: int
) -> tuple[Recipe, Imitation]:
    """Add trees, and then the text, only where they clearly help on held-out records."""
    additive = {Recipe(p): imitate(basis, training, Recipe(p), seed) for p in _PENALTIES}
    recipe = min(additive, key=lambda tried: additive[tried].losses(held_out).mean())
    best = additive[recipe]

    def consider(richer: Recipe) -> None:
        nonlocal recipe, best
        fitted = imitate(basis, training, richer, seed)
        gain = best.losses(held_out) - fitted.losses(held_out)
        if gain.mean() > gain.std() / np.sqrt(len(gain)):
            recipe, best = richer, fitted

    consider(replace(recipe, trees=True))
    if len(telling_terms(best, training)):
        for trees in (False, True):
            consider(replace(recipe, text=True, trees=trees))
    return recipe, best
