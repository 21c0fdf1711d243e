"""A finding's ratio among competitors who are alike in some factors, and each factor's share.

At each stage, the logarithm of the chance of passing is the block's, plus a curve for each factor,
plus the group's. That is Poisson regression with a fixed effect a block, which small blocks do not
bias. With no factor it estimates the finding's own ratio.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Final

import numpy as np
import pandas as pd
from scipy.special import ndtri
from sklearn.linear_model import PoissonRegressor, Ridge
from sklearn.preprocessing import OneHotEncoder, SplineTransformer

from audit.analyses.drivers.artifacts import LEAST_NAMED, Adjusted, Driver
from audit.analyses.drivers.competitors import Competitors
from audit.stats.clustered import centred
from audit.stats.proportions import divide
from audit.stats.two_rates import Z_95

# How far apart the sides are in the factors, in standard deviations. At the first, a factor tells
# one of each side apart 4 times in 5. At the second, a fifth of the two spreads is shared.
_CLOSE_PROXY: Final = 1.2
_HARDLY_OVERLAP: Final = 2.5
_NO_OVERLAP: Final = 15
_PASSES_A_TERM: Final = 15
_MOST_ROUNDS: Final = 12
_ALPHA: Final = 0.025

type Factors = Mapping[str, pd.Series]
"""Each factor's number or category at every decision. Null is a value of its own."""


def adjust(sides: Competitors, factors: Factors) -> tuple[Adjusted, list[Driver]]:
    stages = [_Stage(sides, at, factors) for at in np.unique(sides.stage)]
    names = list(factors)
    distance = max(stage.distance(names) for stage in stages)
    drivers = [
        Driver(
            kind="control",
            column=name,
            share=None,
            close_proxy=max(stage.distance([name]) for stage in stages) >= _CLOSE_PROXY,
            missing=round(sides.people @ (values.isna() & (sides.stage == sides.stage.min()))),
        )
        for name, values in factors.items()
    ]
    hardly_overlap = distance >= _HARDLY_OVERLAP
    if distance >= _NO_OVERLAP or not all(stage.has_enough for stage in stages):
        return Adjusted(hardly_overlap=hardly_overlap), drivers

    fits = [stage.fit(names) for stage in stages]
    if not all(fit.is_identified for fit in fits):
        return Adjusted(hardly_overlap=True), drivers
    whole, plain = _joined(fits), _joined([stage.fit([]) for stage in stages])
    error = max(sides.error(whole.influence), np.sqrt(whole.variance))
    ratio, low, high = np.exp(whole.log_ratio + Z_95 * error * np.array([0, -1, 1]))
    parts = sum(stage.shapley(fit.effects) for stage, fit in zip(stages, fits, strict=True))
    for at, share in enumerate(divide(parts, max(-plain.log_ratio, 0))):
        found: dict[str, object] = {"share": float(share)}
        if share >= LEAST_NAMED:
            alone = whole if len(names) == 1 else _joined([s.fit([names[at]]) for s in stages])
            change = alone.log_ratio - plain.log_ratio
            z = float(divide(change, sides.error(alone.influence - plain.influence)))
            found |= {"z": z, "named": bool(z > -ndtri(_ALPHA / len(names)))}
        drivers[at] = drivers[at].model_copy(update=found)
    return Adjusted(ratio=ratio, low=low, high=high, hardly_overlap=hardly_overlap), drivers


@dataclass(frozen=True)
class _Fit:
    log_ratio: float
    influence: np.ndarray
    """What each of the finding's decisions adds to its error."""

    variance: float
    """As the model has it, which is steadier where few passed."""

    effects: Sequence[np.ndarray] = ()
    """What each factor adds to the logarithm of each application's chance."""

    is_identified: bool = True
    """Whether any of the group who could pass had such a competitor."""


def _joined(fits: Sequence[_Fit]) -> _Fit:
    """The stages' ratios multiply."""
    influence = np.sum([fit.influence for fit in fits], axis=0)
    return _Fit(sum(f.log_ratio for f in fits), influence, sum(f.variance for f in fits))


class _Stage:
    def __init__(self, every: Competitors, stage: int, factors: Factors) -> None:
        # A block in which nobody passed says nothing of a ratio.
        anyone_passed = (np.bincount(every.block, every.passed) > 0)[every.block]
        self._kept = (every.stage == stage) & anyone_passed
        self.sides = sides = every.take(self._kept)
        passes = [sides.people @ (sides.passed & side) for side in (sides.inside, ~sides.inside)]
        most = int(np.clip(sum(passes) // (_PASSES_A_TERM * len(factors)), 1, 30))
        self._terms = {
            name: _terms(values[self._kept], sides.people, most) for name, values in factors.items()
        }
        self._freedom = sum(passes) - sum(terms.shape[1] for terms in self._terms.values())
        self.has_enough = min(passes) > 0 and 2 * self._freedom > sum(passes)

    def distance(self, names: Sequence[str]) -> float:
        """Say how many standard deviations apart some factors put the sides, within blocks."""
        sides = self.sides
        if not len(sides):
            return 0
        rest = self._unexplained(self._design(names), sides.size)
        freedom = sides.people.sum() - sides.block.max() - 1
        left = max(freedom - sum(self._terms[name].shape[1] for name in names), 1) / freedom
        spread = np.average(sides.pull**2, weights=sides.size)
        untold = max(np.average(rest**2, weights=sides.size) / spread / left, 1e-9)
        return float(np.sqrt(max(1 / untold - 1, 0) / spread))

    def fit(self, names: Sequence[str]) -> _Fit:
        sides, design = self.sides, self._design(names)
        terms = np.column_stack([design, sides.inside])
        slopes = np.zeros(terms.shape[1])
        # The blocks' effects have a closed form, so they take turns with the regression. The
        # slight penalty keeps a value at which nobody passes from running off to infinity.
        model = PoissonRegressor(alpha=1e-5, solver="newton-cholesky", tol=1e-6)
        for _ in range(_MOST_ROUNDS):
            chance = self._chances(terms @ slopes)
            weight = sides.size * chance
            model.fit(self._centred(terms, weight), sides.passed / chance, sample_weight=weight)
            slopes += model.coef_
            if abs(model.coef_[-1]) < 1e-4:
                break
        chance = self._chances(terms @ slopes)
        weight = sides.size * chance
        pull = self._unexplained(design, weight)
        information = weight @ pull**2
        # A residual is smaller than the chance behind it, by the application's part in its block.
        leverage = sides.weight * chance / np.bincount(sides.block, weight)[sides.block]
        passes = sides.people @ sides.passed
        unbias = np.sqrt(passes / max(self._freedom, 1) / (1 - leverage).clip(min=0.1))
        influence = np.zeros(len(self._kept))
        influence[self._kept] = pull * (sides.passed - chance) * unbias / information
        spread = sides.weight * weight * (1 - chance).clip(min=0)
        ends = np.cumsum([0, *(self._terms[name].shape[1] for name in names)])
        return _Fit(
            log_ratio=float(slopes[-1]),
            influence=influence,
            variance=float(spread @ pull**2 / information**2),
            effects=[design[:, a:b] @ slopes[a:b] for a, b in pairwise(ends)],
            is_identified=bool(information > 0.5 * np.average(sides.weight)),
        )

    def shapley(self, effects: Sequence[np.ndarray]) -> np.ndarray:
        """Give what each factor adds to the logarithm of the ratio, averaged over their orders."""
        parts, orders = np.zeros(len(effects)), list(_orders(len(effects)))
        for order in orders:
            added = np.cumsum([np.zeros(len(self.sides)), *(effects[at] for at in order)], axis=0)
            parts[order] += np.diff([self._log_ratio(each) for each in added])
        return parts / len(orders)

    def _log_ratio(self, effect: np.ndarray) -> float:
        """Give Mantel and Haenszel's ratio, with applications counted by their chances."""
        sides = self.sides
        pull = centred(sides.inside.astype(float), sides.size * self._chances(effect), sides.block)
        passes = sides.size * np.abs(pull) * sides.passed
        return float(np.log((passes @ sides.inside) / (passes @ ~sides.inside)))

    def _chances(self, effect: np.ndarray) -> np.ndarray:
        sides, odds = self.sides, np.exp((effect - np.median(effect)).clip(-25, 25))
        passes, expected = (np.bincount(sides.block, sides.size * x) for x in (sides.passed, odds))
        return np.asarray(odds * (passes / expected)[sides.block])

    def _design(self, names: Sequence[str]) -> np.ndarray:
        # The column of zeros stands in where there is no factor.
        return np.column_stack([*(self._terms[name] for name in names), np.zeros(len(self.sides))])

    def _centred(self, terms: np.ndarray, weight: np.ndarray) -> np.ndarray:
        return np.column_stack([centred(term, weight, self.sides.block) for term in terms.T])

    def _unexplained(self, design: np.ndarray, weight: np.ndarray) -> np.ndarray:
        """Give being in the group, less what the block and the factors predict of it."""
        terms = self._centred(design, weight)
        inside = centred(self.sides.inside.astype(float), weight, self.sides.block)
        model = Ridge(alpha=1e-6 * weight.sum(), fit_intercept=False).fit(terms, inside, weight)
        return np.asarray(inside - model.predict(terms))


def _terms(values: pd.Series, people: np.ndarray, most: int) -> np.ndarray:
    """Give a term for each category or for each of a few numbers, and otherwise a smooth curve."""
    missing, kinds = values.isna().to_numpy(), values.nunique()
    if not kinds:
        return np.zeros((len(values), 0))
    if values.dtype == "category" or kinds <= max(most, 2):
        codes = pd.factorize(values, sort=True)[0]
        sizes = np.bincount(codes + 1, people)
        # The rarest share a term.
        common = np.argsort(-sizes, kind="stable")[: max(most, 4) + 1]
        codes = np.where(np.isin(codes + 1, common) | missing, codes, -2)
        return np.asarray(
            OneHotEncoder(drop="first", sparse_output=False).fit_transform(codes[:, None])
        )
    # The curve is flat beyond its ends, so that a mistyped number cannot pull on it.
    degree, held = min(most, 2), np.repeat(values[~missing], people[~missing].astype(int))
    knots = np.unique(np.quantile(held, np.linspace(0.002, 0.998, min(most, 10) + 2 - degree)))
    if len(knots) < 2:
        return np.column_stack([values.to_numpy() == knots[0], missing]).astype(float)
    curve = SplineTransformer(knots=knots[:, None], degree=degree, include_bias=False)
    terms = curve.fit_transform(values.fillna(knots[0]).to_numpy()[:, None])
    return np.column_stack([terms, missing]) if missing.any() else np.asarray(terms)


def _orders(factors: int) -> Iterator[np.ndarray]:
    """Give each rotation, forwards and backwards. For up to three that is every order."""
    for start in range(factors):
        yield (order := np.roll(np.arange(factors), start))
        yield order[::-1]
