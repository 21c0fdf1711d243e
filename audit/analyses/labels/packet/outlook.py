"""What the reviews so far have settled, and the precision that more would buy."""

from dataclasses import dataclass
from functools import cached_property
from typing import Final, NamedTuple

import numpy as np
import pandas as pd

from audit.analyses.labels.answer_words import QUALIFIED
from audit.analyses.labels.applicants import Applicants
from audit.cells import cell_name
from audit.stats.codes import examples
from audit.stats.counts import MEASURES, count_cells
from audit.stats.persons import design_effect
from audit.stats.proportions import divide, exact_interval, proportion
from audit.stats.two_rates import Z_95

# Far beyond what a finding needs, so that a run of chance never ends a cell's reviews.
_Z_CLEAR: Final = 4.5
_SMALL_RATIO: Final = 0.25
_SMALL_POINTS: Final = 0.05


class _Modelled(NamedTuple):
    """False-negative rates if the model holds. Row 0 is each cell, and row 1 everyone else."""

    rate: np.ndarray
    likely: np.ndarray
    error: np.ndarray

    @property
    def unit_variance(self) -> np.ndarray:
        return divide(self.error[0] ** 2, self.likely[0] * (1 - self.likely[0]))


@dataclass(frozen=True)
class Outlook:
    applicants: Applicants
    predicted: np.ndarray
    """Each record's chance of being labelled qualified."""

    chance: np.ndarray
    """Each record's chance of having been drawn so far."""

    labels: pd.DataFrame | None = None
    """The labels so far, with their weights and how many people each record stands for."""

    def views(self) -> list[np.ndarray]:
        """Number each record's cell, for all the groups crossed and then for each alone."""
        cells = self.applicants.cells
        alone = [labels.factorize(sort=True)[0] for _, labels in cells.items()]
        return [self.applicants.cell_number, *(alone if len(alone) > 1 else [])]

    def is_open(self, cell: np.ndarray, chance: np.ndarray) -> np.ndarray:
        """Say which cells the next wave should favour."""
        modelled = self._modelled(cell, chance)
        return np.asarray(_verdicts(modelled.rate, modelled.error) == "open")

    def forecast(self, chances: dict[str, np.ndarray]) -> pd.DataFrame:
        """Give a row a cell of every view, with its margin and verdict under each named plan."""
        cells, parts = self.applicants.cells.astype(str), []
        for cell, shown in zip(self.views(), [list(cells), *([g] for g in cells)], strict=False):
            first = cells.iloc[np.unique(cell, return_index=True)[1]][shown]
            part = pd.DataFrame({"cell": [cell_name(labels) for labels in first.to_numpy()]})
            part["people"] = np.bincount(cell, self.applicants.decided).astype(int)
            if len(shown) < len(cells.columns):
                part["cell"] = f"{shown[0].replace('_', ' ')}: " + part["cell"]
            parts.append(part.assign(**self._foreseen(cell, chances)))
        return pd.concat(parts, ignore_index=True)

    def _foreseen(self, cell: np.ndarray, chances: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        """Start from the audit's own interval. The model of the labels is too sure of itself, so
        it says only what share of the error that comes from sampling each plan would leave."""
        sums = self._counts.groupby(cell[examples(self.applicants.cell_number)]).sum()
        now, full = proportion(sums, "false_negative"), self._modelled(cell, np.ones(len(cell)))
        known = now["effective"].to_numpy() > 0
        rate = np.where(known, now["rate"], full.likely[0])
        # Each of these is one over a number of independent labels.
        so_far = divide(1, now["effective"])
        least = np.fmin(design_effect(sums) * full.unit_variance, so_far)
        scale = np.ones(len(sums))
        if known.any():
            sampling = self._modelled(cell, self.chance).unit_variance - full.unit_variance
            scale = np.where(known & (sampling > 1e-12), divide(so_far - least, sampling), 1)
            least = np.where(known & (sampling <= 1e-12), so_far, least)
        columns = {"rate": now["rate"].to_numpy()}
        for name, chance in chances.items():
            modelled = self._modelled(cell, chance)
            size = divide(1, least + scale * (modelled.unit_variance - full.unit_variance))
            low, high = exact_interval(rate * size, size)
            margin = (high - low) / 2
            widened = modelled.error * divide(margin, Z_95 * modelled.error[0])
            is_foreseen = known | (chance > self.chance).any()
            columns[f"{name} margin"] = np.where(is_foreseen, margin, np.nan)
            columns[f"{name} verdict"] = _verdicts(modelled.rate, widened)
        return columns

    @cached_property
    def _counts(self) -> pd.DataFrame:
        """Count each cell of all the groups crossed, as the audit does."""
        applicants = self.applicants
        people = applicants.people.filter(["people", "person"]).assign(stratum="")
        cells = pd.DataFrame({"cell": applicants.cell_number})
        outcomes = applicants.outcome.to_frame("stage")
        return count_cells(people, cells, outcomes, self.labels, "stage")[list(MEASURES)]

    def _modelled(self, cell: np.ndarray, chance: np.ndarray) -> _Modelled:
        rejected = self.applicants.rejected
        expected = self.predicted * self.applicants.decided
        squares = expected**2 + expected * (1 - expected) / chance
        qualified = self.predicted if self.labels is None else self.labels[QUALIFIED].to_numpy()

        def both_sides(amount: np.ndarray) -> np.ndarray:
            own = np.bincount(cell, amount * self.applicants.decided)
            return np.array([own, own.sum() - own])

        size = both_sides(expected)
        rate = divide(both_sides(qualified * rejected), both_sides(qualified)).clip(0, 1)
        likely = divide(both_sides(expected * rejected) + 0.5, size + 1)
        spread = both_sides(squares * rejected) * (1 - likely) ** 2
        error = divide(np.sqrt(spread + both_sides(squares * ~rejected) * likely**2), size)
        # A cell with no rejections has no spread, and its rate is no more certain for that.
        return _Modelled(
            rate, likely, np.maximum(error, np.sqrt(likely * (1 - likely) / (size + 1)))
        )


def _verdicts(rate: np.ndarray, error: np.ndarray) -> np.ndarray:
    gap, gap_error = rate[0] - rate[1], np.hypot(*error)
    small = gap + Z_95 * gap_error < np.maximum(_SMALL_RATIO * rate[1], _SMALL_POINTS)
    return np.select([gap > _Z_CLEAR * gap_error, small], ["behind", "no large gap"], "open")
