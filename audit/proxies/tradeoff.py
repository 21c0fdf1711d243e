"""Judge each candidate screen by its accuracy and by its worst cell, with paired uncertainty."""

from dataclasses import dataclass
from typing import Final

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtri

from audit.counting.proportions import divide
from audit.proxies.candidates import Candidate, Pool
from audit.proxies.paired import ALPHA

REPLICATES: Final = 300
# The worst of many cells is noisy, so "no worse" allows this much.
_LEEWAY: Final = 0.02


@dataclass(frozen=True)
class Watched:
    """The cells from which a metric's worst is taken."""

    names: list[str]
    views: np.ndarray
    people: np.ndarray
    members: sparse.csr_array
    """A row a cell, and a column for each finest cell that is in it."""

    disparate: np.ndarray
    """Which of them the screen in use is shown to treat worse."""

    can_lead: np.ndarray
    """Which of them can be the impact ratio's reference."""


class Judge:
    """Measures every candidate under the same Bayesian bootstrap. Column 0 is the data as it is."""

    def __init__(self, pool: Pool, selection: Watched, errors: Watched, seed: int) -> None:
        self.pool, self.selection, self.errors = pool, selection, errors
        self.draws = np.random.default_rng(seed).exponential(size=(len(pool.cell), REPLICATES + 1))
        self.draws[:, 0] = 1
        self.decided = self._sums(pool.at_random)
        self.qualified = self._sums(pool.label_weight * pool.qualified)

    def measure(self, passes: np.ndarray) -> tuple[dict[str, np.ndarray], dict[str, object]]:
        """Give each measure in every replicate, and the counts and intervals for the table."""
        pool = self.pool
        selected = self._sums(pool.at_random & passes)
        rate, difference = _against_others(self.selection, selected, self.decided)
        missed = self._sums(pool.label_weight * (pool.qualified & ~passes))
        _, excess = _against_others(self.errors, missed, self.qualified)
        ratios = np.full(rate.shape, np.nan)
        for view in np.unique(self.selection.views[self.selection.can_lead]):
            own = self.selection.views == view
            ratios[own] = divide(rate[own], rate[own & self.selection.can_lead].max(axis=0))
        right = pool.label_weight * (passes == pool.qualified)
        cells, harm = self.errors, excess
        if not cells.disparate.any():
            cells, harm = self.selection, -difference
        measures = {
            "selection_rate": divide(selected.sum(axis=0), self.decided.sum(axis=0)),
            "accuracy": divide(right @ self.draws, pool.label_weight @ self.draws),
            "worst_impact_ratio": -_largest(-ratios),
            "worst_fnr_gap": _largest(excess),
            "disparity": _largest(harm[cells.disparate]),
        }
        labelled, qualified = pool.label_weight > 0, (pool.label_weight > 0) & pool.qualified
        counts: dict[str, object] = {
            "selected": (pool.at_random & passes).sum(),
            "applicants": pool.at_random.sum(),
            "changed": (pool.at_random & (passes != pool.passed)).sum(),
            "correct": (labelled & (passes == pool.qualified)).sum(),
            "labelled": labelled.sum(),
        }
        low, high = _bounds_on_largest(-ratios, self.selection.people)
        counts["worst_impact_ratio_low"] = np.clip(-high, 0, 1)
        counts["worst_impact_ratio_high"] = np.clip(-low, 0, 1)
        low, high = _bounds_on_largest(excess, self.errors.people)
        counts |= {"worst_fnr_gap_low": np.clip(low, -1, 1), "worst_fnr_gap_high": min(high, 1)}
        counts |= self._worst("impact", self.selection, -ratios, pool.at_random, passes)
        return measures, counts | self._worst("fnr", self.errors, excess, qualified, ~passes)

    def _sums(self, amounts: np.ndarray) -> np.ndarray:
        places = self.pool.cell, np.arange(len(amounts))
        return np.asarray(sparse.csr_array((amounts.astype(float), places)) @ self.draws)

    def _worst(
        self, name: str, cells: Watched, harm: np.ndarray, among: np.ndarray, event: np.ndarray
    ) -> dict[str, object]:
        if np.isnan(harm[:, 0]).all():
            return {}
        worst = int(np.nanargmax(harm[:, 0].round(12)))
        inside = among & (cells.members[[worst]].toarray()[0][self.pool.cell] > 0)
        return {
            f"worst_{name}_cell": cells.names[worst],
            f"worst_{name}_numerator": (inside & event).sum(),
            f"worst_{name}_denominator": inside.sum(),
        }


def compare_candidates(candidates: list[Candidate], judge: Judge, margin: float) -> pd.DataFrame:
    """Set each candidate against the first, which is the screen in use."""
    measured = [judge.measure(candidate.passes) for candidate in candidates]
    current, rows = measured[0][0], []
    sure_of_each = -ndtri(ALPHA / max(1, len(candidates) - 1))
    for candidate, (measures, counts) in zip(candidates, measured, strict=True):
        change = {name: values - current[name] for name, values in measures.items()}
        row = {"candidate": candidate.name, "family": candidate.family, **counts}
        changes = {f"{name}_change": change[name] for name in ("accuracy", "disparity")}
        for name, values in (measures | changes).items():
            low, high = np.quantile(values[1:], [ALPHA / 2, 1 - ALPHA / 2])
            row = {name: values[0], f"{name}_low": low, f"{name}_high": high} | row
        accuracy, disparity = change["accuracy"], change["disparity"]
        if candidate is not candidates[0]:
            worsens = change["worst_impact_ratio"][0] < -_LEEWAY
            worsens |= change["worst_fnr_gap"][0] > _LEEWAY
            less = bool(disparity[0] + sure_of_each * disparity[1:].std() < 0 and not worsens)
            as_good = bool(accuracy[0] + ndtri(ALPHA) * accuracy[1:].std() >= -margin)
            row |= {"as_accurate": None if np.isnan(accuracy[0]) else as_good}
            row |= {"less_disparity": None if np.isnan(disparity[0]) else less}
            row |= {"named": as_good and less}
        rows.append(row | {"status": "no labels" if np.isnan(accuracy[0]) else "ok"})
    return lay_out(rows)


def lay_out(rows: list[dict[str, object]]) -> pd.DataFrame:
    def with_interval(*names: str) -> dict[str, str]:
        return {f"{name}{end}": "float64" for name in names for end in ("", "_low", "_high")}

    columns = {"candidate": "str", "family": "str"}
    columns |= dict.fromkeys(["applicants", "selected", "changed", "labelled", "correct"], "Int64")
    columns |= with_interval("selection_rate", "accuracy", "accuracy_change")
    for name, measure in (("impact", "worst_impact_ratio"), ("fnr", "worst_fnr_gap")):
        columns |= with_interval(measure) | {f"worst_{name}_cell": "str"}
        columns |= {f"worst_{name}_{part}": "Int64" for part in ("numerator", "denominator")}
    columns |= {"disparity": "float64"} | with_interval("disparity_change")
    columns |= dict.fromkeys(["as_accurate", "less_disparity", "named"], "boolean")
    return pd.DataFrame(rows, columns=[*columns, "status"]).astype(columns | {"status": "str"})


def _against_others(
    cells: Watched, events: np.ndarray, trials: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Give each cell's rate, and that rate less everyone else's."""
    own_events, own_trials = cells.members @ events, cells.members @ trials
    rate = divide(own_events, own_trials)
    rest = divide(events.sum(axis=0) - own_events, (trials.sum(axis=0) - own_trials).round(6))
    return rate, rate - rest


def _bounds_on_largest(values: np.ndarray, people: np.ndarray) -> tuple[float, float]:
    """Bound the largest of the cells' true values. Resampling the largest itself would overstate
    it, since some cell is always unlucky: the low end must hold for all the cells at once."""
    # Resampling sees no doubt in a cell where everyone fared alike.
    spread = np.hypot(values[:, 1:].std(axis=1), 1.5 / people)
    low = values[:, 0] + ndtri(ALPHA / 2 / max(1, len(values))) * spread
    return float(_largest(low)), float(_largest(values[:, 0] - ndtri(ALPHA / 2) * spread))


def _largest(values: np.ndarray) -> np.ndarray:
    return np.asarray(np.fmax.reduce(values, axis=0, initial=np.nan))
