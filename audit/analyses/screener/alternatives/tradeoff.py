"""Judge each candidate screen by its accuracy and by its worst cell, with paired uncertainty."""

from dataclasses import dataclass
from typing import Final

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtri

from audit.analyses.screener.alternatives.candidates import TrainingRecords
from audit.stats.clustered import centred
from audit.stats.paired import ALPHA
from audit.stats.proportions import divide
from audit.stats.within.tables import Crossing

REPLICATES: Final = 300


@dataclass(frozen=True)
class ComparedCells:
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

    def __init__(
        self, pool: TrainingRecords, selection: ComparedCells, errors: ComparedCells, seed: int
    ) -> None:
        self.pool, self.selection, self.errors = pool, selection, errors
        # A person's applications are resampled together.
        person = pd.factorize(pool.person)[0]
        size = person.max() + 1, REPLICATES + 1
        self.draws = np.random.default_rng(seed).exponential(size=size)[person]
        self.draws[:, 0] = 1
        self.decided = self._sums(pool.at_random)
        self.qualified = self._sums(pool.label_weight * pool.qualified)

    def measure(self, passes: np.ndarray) -> tuple[dict[str, np.ndarray], dict[str, object]]:
        """Give each measure in every replicate, and the counts and intervals for the table."""
        pool = self.pool
        selected = self._sums(pool.at_random & passes)
        rate = divide(self.selection.members @ selected, self.selection.members @ self.decided)
        difference = self._within_jobs(self.selection, passes, pool.at_random, self.decided)
        among = pool.label_weight * pool.qualified
        excess = self._within_jobs(self.errors, ~passes, among, self.qualified)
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
        high = _bounds_on_largest(-ratios, self.selection.people)[1]
        counts["worst_impact_ratio_low"] = np.clip(-high, 0, 1)
        counts["worst_impact_ratio_high"] = _ceiling_on_lowest_ratio(rate, self.selection)
        low, high = _bounds_on_largest(excess, self.errors.people)
        counts |= {"worst_fnr_gap_low": np.clip(low, -1, 1), "worst_fnr_gap_high": min(high, 1)}
        counts |= self._worst("impact", self.selection, -ratios, pool.at_random, passes)
        return measures, counts | self._worst("fnr", self.errors, excess, qualified, ~passes)

    def _within_jobs(
        self, cells: ComparedCells, event: np.ndarray, weights: np.ndarray, trials: np.ndarray
    ) -> np.ndarray:
        """Give each cell's rate less its competitors'. Every replicate keeps the blocks' rates."""
        block, weights = self.pool.block, weights.astype(float)
        events = self._sums(weights * centred(event.astype(float), weights, block))
        own = cells.members @ trials
        others = (trials.sum(axis=0) - own).round(6)
        own_events = cells.members @ events
        gap = divide(own_events, own) - divide(events.sum(axis=0) - own_events, others)
        # That is diluted as far as the cell and the others applied for different jobs.
        crossing = Crossing(block, self.pool.cell, cells.members.T.tocsr(), np.zeros(len(own), int))
        inside = crossing.inside(weights[None])[0]
        shares = np.nan_to_num(divide(inside, np.bincount(block, weights)[crossing.block]))
        overlap = np.bincount(crossing.subject, inside * (1 - shares), len(own)).round(9)
        return np.asarray(gap * divide(divide(own * others, own + others)[:, 0], overlap)[:, None])

    def _sums(self, amounts: np.ndarray) -> np.ndarray:
        places = self.pool.cell, np.arange(len(amounts))
        return np.asarray(sparse.csr_array((amounts.astype(float), places)) @ self.draws)

    def _worst(
        self,
        name: str,
        cells: ComparedCells,
        harm: np.ndarray,
        among: np.ndarray,
        event: np.ndarray,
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


def _bounds_on_largest(values: np.ndarray, people: np.ndarray) -> tuple[float, float]:
    """Bound the largest of the cells' true values. Resampling the largest itself would overstate
    it, since some cell is always unlucky: the low end must hold for all the cells at once."""
    spread = _spread(values, people)
    low = values[:, 0] + ndtri(ALPHA / 2 / max(1, len(values))) * spread
    return float(_largest(low)), float(_largest(values[:, 0] - ndtri(ALPHA / 2) * spread))


def _ceiling_on_lowest_ratio(rates: np.ndarray, cells: ComparedCells) -> float:
    """Allow for the unluckiest cell, and also for the luckiest, which is the ratio's reference."""
    reach = -ndtri(ALPHA / 2 / max(1, len(rates))) * _spread(rates, cells.people)
    highest, lowest, ceilings = rates[:, 0] + reach, rates[:, 0] - reach, [1.0]
    for view in np.unique(cells.views[cells.can_lead]):
        own = cells.views == view
        if (reference := lowest[own & cells.can_lead].max()) > 0:
            ceilings.append(highest[own].min() / reference)
    return min(ceilings) if cells.can_lead.any() else np.nan


def _spread(values: np.ndarray, people: np.ndarray) -> np.ndarray:
    # Resampling sees no doubt in a cell where everyone fared alike.
    return np.asarray(np.hypot(values[:, 1:].std(axis=1), 1.5 / people))


def _largest(values: np.ndarray) -> np.ndarray:
    return np.asarray(np.fmax.reduce(values, axis=0, initial=np.nan))
