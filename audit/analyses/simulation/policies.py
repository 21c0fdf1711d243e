"""Compare no bounds, single-group bounds and intersectional bounds by their utility ratios."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Final

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from audit.analyses.simulation.applicants import ApplicantPool
from audit.analyses.simulation.choice import GroupBoundedChoice, choose_best, choose_by_intersection
from audit.cells import view_groups
from audit.config.measures import Bias, Simulation, Utility

_NORMAL_SPREAD: Final = 0.2
_POWER_LAW_TOP: Final = 10
_ITEMS: Final = 200
_FEWEST_SLICES: Final = 6
_ROUGH_STEPS: Final = (1 / 12, 1 / 30)
_FINE_STEPS: Final = (1 / 48, 1 / 500)
_TIE: Final = 2e-4
"""Of peaks that are this close in utility, the one with the lower bounds is taken."""

type Outcome = tuple[float, np.ndarray]
POLICIES: Final = ("none", "single_group", "intersectional")
_COLUMNS: Final = (
    *("hypothetical", "utility", "bias", "factor", "policy", "utility_ratio", "standard_error"),
    *("bounds", "pool", "chosen", "trials", "status"),
)
# Chance moves a ratio less in a larger pool, so fewer trials give the same precision.
_PEOPLE_DRAWN: Final = 48_000


def utility_at(distribution: Utility, quantile: np.ndarray) -> np.ndarray:
    """Give the true utility at each quantile.

    `uniform` and `normal` (mean 0.5) lie between 0 and 1. `power_law` lies between 1 and 10, with
    a density that falls as the inverse square.
    """
    match distribution:
        case "uniform":
            return quantile
        case "normal":
            cut = ndtr(-0.5 / _NORMAL_SPREAD)
            return np.asarray(0.5 + _NORMAL_SPREAD * ndtri(cut + quantile * (1 - 2 * cut)))
        case "power_law":
            return np.asarray(1 / (1 - quantile * (1 - 1 / _POWER_LAW_TOP)))


def bias_powers(pool: ApplicantPool, bias: Bias, intersections: Mapping[str, float]) -> np.ndarray:
    """Give the power of the bias factor that scales each intersection's utility."""
    memberships: np.ndarray = pool.membership.sum(axis=1)
    if bias == "product":
        return memberships.astype(float)
    if not intersections:
        return np.where(memberships == memberships.max(initial=1), 1.0, 0.0)
    powers = {_groups(name): power for name, power in intersections.items()}
    return np.array([powers.get(_groups(name), 0.0) for name in pool.names])


def _groups(name: str) -> frozenset[str]:
    return frozenset(group.strip() for group in view_groups(name))


class BoundSearch:
    def __init__(self, pool: ApplicantPool) -> None:
        """Cut each intersection into slices of people of like rank, to stand for a typical pool."""
        weight = np.sqrt(pool.sizes) / np.sqrt(pool.sizes).sum()
        slices = np.minimum(np.maximum(_ITEMS * weight, _FEWEST_SLICES).astype(int), pool.sizes)
        edges = [
            np.unique(np.rint(np.linspace(0, size, count + 1)))
            for size, count in zip(pool.sizes, slices, strict=True)
        ]
        self._intersection = np.repeat(np.arange(len(edges)), [len(cuts) - 1 for cuts in edges])
        self._quantile = np.concatenate(
            [1 - (cuts[:-1] + cuts[1:] + 1) / 2 / (cuts[-1] + 1) for cuts in edges]
        )
        self._membership = pool.membership[self._intersection]
        capacity = np.concatenate([np.diff(cuts) for cuts in edges])
        self._choice = GroupBoundedChoice(self._membership, capacity, pool.chosen)
        self._proportional = pool.sizes @ pool.membership * pool.chosen / pool.sizes.sum()
        self._chosen = pool.chosen
        groups = len(pool.groups)
        scales = np.random.default_rng(0).uniform(0.3, 1.5, (20 * groups, groups))
        self._scattered = scales * self._proportional
        axes = np.unique(np.vstack([np.eye(groups), np.ones(groups)]), axis=0)
        self._directions = np.vstack([axes, -axes])

    def best_bounds(self, distribution: Utility, factors: np.ndarray) -> np.ndarray:
        """Climb from the best of many bounds, since the utility has several peaks."""
        self._true = utility_at(distribution, self._quantile)
        self._choice.see(self._true * factors[self._intersection])
        scan = [self.outcome(scale * self._proportional) for scale in np.linspace(0, 1.6, 17)]
        heights = np.array([-np.inf, *(utility for utility, _ in scan), -np.inf])
        peaks = np.flatnonzero((heights[1:-1] > heights[:-2]) & (heights[1:-1] >= heights[2:]))
        scattered = [self.outcome(bounds) for bounds in self._scattered]
        rough = [self._climb(*start, *_ROUGH_STEPS) for start in _best(scattered, 4)]
        even = [self._climb(*start, *_ROUGH_STEPS) for start in _best([scan[i] for i in peaks], 2)]
        tops = [self._climb(*start, *_FINE_STEPS) for start in (*even, *_best(rough, 1))]
        good_enough = max(utility for utility, _ in tops) * (1 - _TIE)
        reached = min((bounds for utility, bounds in tops if utility >= good_enough), key=np.sum)
        bounds: np.ndarray = np.rint(reached).astype(int)
        while self._choice.exact(bounds) is None:
            bounds = np.maximum(bounds - 1, 0)
        return bounds

    def outcome(self, bounds: np.ndarray) -> Outcome:
        """Give the true utility chosen, and how many are chosen in each group.

        Those numbers are bounds that lead to the same choice and all bind, so any step matters.
        """
        amounts = self._choice.relaxed(bounds)
        if amounts is None:
            return -np.inf, bounds
        return float(self._true @ amounts), amounts @ self._membership

    def _climb(self, utility: float, bounds: np.ndarray, first: float, last: float) -> Outcome:
        """Search by compass, in steps that halve from one share of the chosen to another."""
        step = max(first * self._chosen, 1)
        while step >= max(last * self._chosen, 0.5):
            before, start = utility, bounds
            for direction in self._directions:
                tried = self.outcome(bounds + step * direction)
                if tried[0] > utility * (1 + 1e-5):
                    utility, bounds = tried
            # Going on the way that the round went follows a ridge that lies along no axis.
            while utility > before and (tried := self.outcome(2 * bounds - start))[0] > utility:
                utility, bounds = tried
            if utility == before:
                step /= 2
        return utility, bounds


def _best(outcomes: list[Outcome], number: int) -> list[Outcome]:
    possible = [outcome for outcome in outcomes if outcome[0] > -np.inf]
    return sorted(possible, key=lambda outcome: -outcome[0])[:number]


def compare_policies(pool: ApplicantPool, settings: Simulation, seed: int) -> pd.DataFrame:
    """Give a row for each utility distribution, kind of bias, factor and policy.

    The utility ratio is the true utility chosen over that of the unbiased choice, averaged over
    trials. All rows use the same random pools, so their differences are not noise between draws.
    """
    people = int(pool.sizes.sum())
    shared = {"hypothetical": True, "pool": people, "chosen": pool.chosen, "status": "ok"}
    if pool.chosen == 0 or not pool.membership.any():
        why = "nobody was selected" if pool.chosen == 0 else "nobody is in an affected group"
        return pd.DataFrame([shared | {"status": why}], columns=_COLUMNS)
    trials = settings.trials or int(np.clip(_PEOPLE_DRAWN // people, 8, 100))
    rows = [shared | {"trials": trials} | row for row in _simulate(pool, settings, trials, seed)]
    return pd.DataFrame(rows, columns=_COLUMNS)


def describe_pool(
    audited: ApplicantPool, pool: ApplicantPool, settings: Simulation
) -> pd.DataFrame:
    """Give a row for each intersection."""
    return pd.DataFrame(
        {
            "intersection": [name or "none" for name in pool.names],
            "applicants": audited.sizes,
            "simulated": pool.sizes,
            "proportional_bound": pool.proportional_bounds,
            **{
                f"{bias}_power": bias_powers(pool, bias, settings.intersections)
                for bias in settings.bias
            },
        }
    )


def _simulate(
    pool: ApplicantPool, settings: Simulation, trials: int, seed: int
) -> Iterator[dict[str, object]]:
    intersection = pool.intersection_of
    draws = np.random.default_rng(seed).random((trials, len(intersection)))
    quantiles = np.array([draw[np.lexsort((-draw, intersection))] for draw in draws])
    search = BoundSearch(pool)
    choice = GroupBoundedChoice(
        pool.membership[intersection], np.ones(len(intersection)), pool.chosen
    )
    for utility, bias, factor in product(
        dict.fromkeys(settings.utilities), dict.fromkeys(settings.bias), sorted({*settings.factors})
    ):
        factors = factor ** bias_powers(pool, bias, settings.intersections)
        bounds = search.best_bounds(utility, factors)
        ratios = np.array(
            [
                _trial(pool, choice, bounds, true, true * factors[intersection])
                for true in utility_at(utility, quantiles)
            ]
        )
        # Bounds of zero are single-group bounds too, so the best cannot do worse than none.
        if ratios[:, 1].mean() <= ratios[:, 0].mean():
            ratios[:, 1], bounds = ratios[:, 0], 0 * bounds
        named = "; ".join(f"{g}: {least}" for g, least in zip(pool.groups, bounds, strict=True))
        for policy, ratio, shown in zip(
            POLICIES, ratios.T, (None, named, "proportional"), strict=True
        ):
            yield {
                **{"utility": utility, "bias": bias, "factor": factor, "policy": policy},
                "utility_ratio": ratio.mean(),
                "standard_error": ratio.std(ddof=1) / np.sqrt(trials),
                "bounds": shown,
            }


def _trial(
    pool: ApplicantPool,
    choice: GroupBoundedChoice,
    bounds: np.ndarray,
    true: np.ndarray,
    seen: np.ndarray,
) -> np.ndarray:
    choice.see(seen)
    amounts = choice.exact(bounds)
    assert amounts is not None
    # Bias keeps the order within an intersection, even where the solver cannot tell values apart.
    taken = np.bincount(pool.intersection_of, amounts)
    choices = (
        choose_best(seen, pool.chosen),
        choose_by_intersection(pool, seen, taken),
        choose_by_intersection(pool, seen, pool.proportional_bounds),
        choose_best(true, pool.chosen),
    )
    totals = np.array([true[np.sort(chosen)].sum() for chosen in choices])
    return np.asarray(totals[:-1] / totals[-1])
