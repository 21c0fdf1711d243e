"""The gap between a cell and its competitors in the same jobs, and what a scenario does to it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Final, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import logit

from audit.cells import SPARSE_BELOW, Taxonomy, cell_name, view_name
from audit.stats.counts import LABELLED, MEASURES, OUTCOMES
from audit.stats.paired import ALPHA, MATERIAL, PairedChange, gap, paired_change, reverse
from audit.stats.proportions import divide, proportion
from audit.stats.within.standardised import Standardised

_SMALLEST_NEW_GAP: Final = 0.02

type Pair = tuple[pd.DataFrame, pd.DataFrame]
"""The proportions of each cell, and of those it is compared with."""


class Counts(NamedTuple):
    """Counts by block and finest cell, of everyone and of the ties among applications."""

    everyone: pd.DataFrame
    ties: pd.DataFrame


@dataclass(frozen=True)
class Tallies:
    """Tallies of everyone, of those whose decision flips, and of the ties among applications."""

    before: pd.DataFrame
    flipped: pd.DataFrame
    ties: pd.DataFrame

    @cached_property
    def independent(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Shrink the first two to as many independent people as would say as much.

        A person's applications are taken to move as one, which they do if the features are alike.
        """
        decided, tied = (each["selected"] + each["rejected"] for each in (self.before, self.ties))
        scale = np.fmin(divide(decided, tied), 1)
        before, flipped = (
            pd.DataFrame(_sums(each) * scale[:, None], columns=MEASURES)
            for each in (self.before, self.flipped)
        )
        return before, flipped


class ScenarioGaps:
    """One metric's gaps within jobs, as recorded and under any scenario."""

    def __init__(
        self, taxonomy: Taxonomy, cells: pd.DataFrame, counts: Counts, metric: str
    ) -> None:
        """`cells` is the tally of everyone."""
        self._metric, self._groups = metric, cells[list(taxonomy.groups)]
        self._reference = _reference_rows(taxonomy, cells, metric)
        self._competitors = Standardised(counts.everyone, taxonomy, self._reference, metric)
        self._before, self._ties = map(self._competitors.tally, counts)

    def measure(self, flips: pd.DataFrame, scenarios: int) -> dict[str, object]:
        """`flips` counts those whose decision the scenario reverses."""
        sides = zip(self._before, self._competitors.tally(flips), self._ties, strict=True)
        own, others = (Tallies(all_, at_most(flipped, all_), ties) for all_, flipped, ties in sides)
        return _measure(own, others, self._groups, self._reference, self._metric, scenarios)


def at_most(flipped: pd.DataFrame, before: pd.DataFrame) -> pd.DataFrame:
    """A sample's reversals can stand for more people than a small cell holds."""
    counted = [*OUTCOMES, *LABELLED]
    return flipped.assign(**np.minimum(flipped[counted], before[counted]))


def _measure(
    cells: Tallies,
    others: Tallies,
    groups: pd.DataFrame,
    reference: np.ndarray,
    metric: str,
    scenarios: int,
) -> dict[str, object]:
    (before, flipped), (theirs, their_flips) = cells.independent, others.independent
    first, second = (
        (proportion(own, metric), proportion(other, metric))
        for own, other in (
            (before, theirs),
            (reverse(before, flipped), reverse(theirs, their_flips)),
        )
    )
    columns: dict[str, np.ndarray] = {}
    for moment, pair in (("before", first), ("after", second)):
        names = (f"gap_{moment}{ending}" for ending in ("", "_low", "_high"))
        columns |= dict(zip(names, gap(*pair), strict=True))
        passing = (side["rate"] if metric == "selection" else 1 - side["rate"] for side in pair)
        columns[f"ratio_{moment}"] = divide(*passing)
    change = paired_change(before, flipped, metric) - paired_change(theirs, their_flips, metric)
    columns["gap_change_low"], columns["gap_change_high"] = change.interval()

    names_by_row = {row: cell_name(groups.iloc[row].dropna()) for row in np.unique(reference)}
    compared = pd.Series(reference).map(names_by_row | {0: "everyone else"}).astype("str")
    undefined = (reference == np.arange(len(before))) | np.isnan(columns["gap_before"])
    return {
        "compared_with": compared.mask(undefined),
        **{name: np.where(undefined, np.nan, values) for name, values in columns.items()},
        "effect": _effects(first, second, change, metric, scenarios),
    }


def _sums(cells: pd.DataFrame) -> np.ndarray:
    return np.asarray(cells[list(MEASURES)], dtype=float)


def _effects(
    before: Pair, after: Pair, change: PairedChange, metric: str, scenarios: int
) -> pd.Series:
    """Name what happens to each clear gap, allowing for the number of cells and scenarios."""
    # Harm is a higher false-negative rate, or a lower selection rate.
    sign = -1 if metric == "selection" else 1

    def is_harm(low: np.ndarray, high: np.ndarray) -> np.ndarray:
        return np.asarray(np.minimum(sign * low, sign * high) > 0)

    size = np.abs(gap(*before)[0])
    alpha = ALPHA / max(1, int(np.isfinite(size).sum()))
    was, remains = (is_harm(*gap(*pair, alpha)[1:]) for pair in (before, after))
    low, high = change.interval(ALPHA / max(1, int(was.sum()) * scenarios))
    moves = was & (np.abs(change.value) >= MATERIAL * size)
    # Merely passing more people shrinks a gap in points, but not in odds.
    odds_before, odds_after = (sign * _log_odds_ratio(*pair) for pair in (before, after))
    narrows = moves & is_harm(-high, -low) & (odds_after <= (1 - MATERIAL) * odds_before)
    left, *ends = gap(*after)
    halved, still_seen = np.abs(change.value) >= size / 2, is_harm(*ends)
    noticeable = np.abs(left) >= _SMALLEST_NEW_GAP
    effects = {
        "closes": narrows & halved & ~still_seen,
        "narrows": narrows,
        "widens": moves & is_harm(low, high),
        "persists": was,
        "appears": remains & is_harm(*change.interval(alpha)) & noticeable,
    }
    effect = pd.Series(np.select(list(effects.values()), list(effects), ""), dtype="str")
    return effect.mask(effect == "")


def _log_odds_ratio(own: pd.DataFrame, other: pd.DataFrame) -> np.ndarray:
    """Compare the odds, with half an event added in each cell so that none is infinite."""
    size = np.minimum(own["effective"], other["effective"])
    own_odds, other_odds = (logit((r["rate"] * size + 0.5) / (size + 1)) for r in (own, other))
    return np.asarray(own_odds - other_odds)


def _reference_rows(taxonomy: Taxonomy, before: pd.DataFrame, metric: str) -> np.ndarray:
    """Find each row's declared reference. Zero stands for everyone else, which is used where
    there is none, or it is too small to compare with."""
    rows = np.zeros(len(before), dtype=int)
    usable = proportion(before, metric)["denominator"].to_numpy() >= SPARSE_BELOW
    for view in taxonomy.views:
        if declared := taxonomy.reference_cell(view):
            in_view = (before["view"] == view_name(view)).to_numpy()
            matches = in_view & usable & (before[list(view)].to_numpy() == declared).all(axis=1)
            rows[in_view] = matches.argmax()
    return rows
