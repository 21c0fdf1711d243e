"""The part of a group's gap that the model does not reproduce.

A surrogate that lacks the true driver hands its work to any feature that goes with the group, and
can still agree with most decisions. What gives it away is that, among people with the same
features, the group still fares worse than predicted.
"""

from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import splu
from scipy.special import expit

from audit.analyses.screener.model.basis import encode, expand, learn_basis
from audit.analyses.screener.model.sampling import draw_within
from audit.stats.clustered import centred, from_influences
from audit.stats.within.means import gap_within

MOST_TESTED: Final = 50_000
ALPHA: Final = 0.01
MATERIAL_SHARE: Final = 0.2
_LEAST_POINTS: Final = 0.02
_FEWEST: Final = 5
_RIDGE: Final = 1e-3
# Keeps a fit that is sure of everyone from leaving nothing to compare.
_LEAST_CURVATURE: Final = 0.01


class Unexplained(NamedTuple):
    """Differences in selection rate within jobs, the group's less the others'."""

    recorded_gap: float = np.nan
    unexplained: float = np.nan
    unexplained_low: float = np.nan
    unexplained_high: float = np.nan
    is_unexplained: bool = False
    mistakable: float = 0.0
    """The most of the gap that a missing input could have passed off as the features' work."""


@dataclass(frozen=True)
class ModelCheck:
    screened: pd.DataFrame
    features: pd.DataFrame | None
    """What a surrogate was fitted to. A real model borrows nothing, so it has none here."""

    def among(self, rows: np.ndarray, batches: np.ndarray) -> "Residuals":
        """Prepare to test groups among some rows. A large export is sampled within `batches`."""
        weights = self.screened["weight"].to_numpy()[rows]
        if self.features is not None:
            weights = draw_within(batches, self.screened["key"].to_numpy()[rows], MOST_TESTED)
        rows = rows[weights > 0]
        features = None if self.features is None else self.features.iloc[rows]
        return Residuals(rows, self.screened.iloc[rows], weights[weights > 0], features)


class Residuals:
    def __init__(
        self,
        rows: np.ndarray,
        screened: pd.DataFrame,
        weights: np.ndarray,
        features: pd.DataFrame | None,
    ) -> None:
        self.rows, self.weights, self.is_fitted = rows, weights.astype(float), features is not None
        self.jobs, self.person = screened["block"].to_numpy(), screened["person"].to_numpy()
        self.passed, margin = (
            screened["passed"].to_numpy(dtype=float),
            screened["margin"].to_numpy(),
        )
        lead, self.curvature = screened["lead"].to_numpy(), np.ones(len(rows))
        self.lead = lead if self.is_fitted and not np.isnan(lead).any() else None
        if self.lead is not None:
            self.errors = screened["score"].to_numpy() - screened["cut"].to_numpy() - margin
        elif self.is_fitted:
            chance = expit(margin)
            self.errors, self.curvature = self.passed - chance, chance * (1 - chance)
            self.curvature += _LEAST_CURVATURE
        else:
            self.errors = self.passed - (margin >= 0)
        self.information = self.weights * self.curvature
        if features is not None:
            basis = learn_basis(features)
            design = expand(basis, encode(basis, features), len(rows))
            self.design = sparse.hstack([design, np.ones((len(rows), 1))], format="csr")
            squares = self.design.T @ self.design.multiply(self.information[:, None])
            ridge = _RIDGE * sparse.eye_array(squares.shape[0])
            self.solver = splu((squares + ridge).tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0)

    def test(self, inside: np.ndarray) -> Unexplained:
        """`inside` marks the group among `self.rows`."""
        unsure = Unexplained(mistakable=float(self.is_fitted))
        if min(inside.sum(), (~inside).sum()) < _FEWEST:
            return unsure
        gap = gap_within(self.passed, inside, self.weights, self.jobs, self.person).value
        in_job = centred(inside.astype(float), self.information, self.jobs)
        apart = self._apart_from_features(inside) if self.is_fitted else in_job
        if np.isnan(gap) or (spread := self.information @ apart**2) < 1e-6:
            return unsure
        shares = self.weights * apart / spread
        shift = shares @ self.errors
        influences = shares * (self.errors - shift * self.curvature * apart)
        estimate = from_influences(shift, influences, shares, self.person)
        value, low, high = (self._in_points(s, inside) for s in (shift, *estimate.interval()))
        is_material = abs(value) >= max(MATERIAL_SHARE * abs(gap), _LEAST_POINTS)
        absorbed = max(0, 1 - spread / (self.information @ in_job**2)) if self.is_fitted else 0
        mistakable = float(np.nan_to_num(absorbed * np.maximum(0, -low), nan=1))
        return Unexplained(gap, value, low, high, estimate.p < ALPHA and is_material, mistakable)

    def _apart_from_features(self, inside: np.ndarray) -> np.ndarray:
        """Keep the part of membership that the features cannot tell. Testing the errors against
        it finds the whole of a missing driver, and is blind to how the fit shrinks its terms."""
        coefficients = self.solver.solve(self.design.T @ (self.information * inside))
        return np.asarray(inside - self.design @ coefficients)

    def _in_points(self, shift: float, inside: np.ndarray) -> float:
        """Say how far a shift of the group's scores, or log odds, moves its selection rate."""
        weights = self.weights[inside]
        if self.lead is None or np.isnan(shift):
            return float(
                np.clip(shift * np.average(self.curvature[inside], weights=weights), -1, 1)
            )
        moved = self.passed[inside] - (self.lead[inside] >= shift)
        return float(np.average(moved, weights=weights))
