"""Choose the values that take the place of removed features, as the export spells them."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from audit.analyses.screener.model.applications import Applications
from audit.analyses.screener.model.features import kind_of
from audit.analyses.screener.model.removal import MOST_VALUES


@dataclass(frozen=True)
class StandIns:
    lenders: pd.DataFrame
    """For each set of values, the place of the application that lends each feature, or -1."""

    shares: np.ndarray
    is_sample: bool = False
    given: dict[str, str] = field(default_factory=dict)
    """The config's own values, for features that nobody lends."""

    def taken_from(self, features: pd.DataFrame) -> list[dict[str, str | None]]:
        return [
            {
                name: features.at[place, name] if place >= 0 else self.given.get(name) or None
                for name, place in places.items()
            }
            for places in self.lenders.to_dict("records")
        ]


def neutral_stand_in(
    raw: pd.DataFrame, features: pd.DataFrame, neutral: pd.DataFrame, given: dict[str, str]
) -> StandIns:
    def lender(name: str) -> int:
        if name in given or kind_of(features[name]) == "text":
            return -1
        holders = features[name].isin(neutral[name].tolist()).to_numpy()
        spellings = raw[name].reset_index(drop=True)[holders].dropna()
        return int(spellings.idxmin()) if len(spellings) else -1

    return StandIns(pd.DataFrame([{name: lender(name) for name in raw}]), np.ones(1), given=given)


def pool_stand_ins(decided: Applications, removed: list[str]) -> StandIns:
    """Give every set of values that the pool has, or else a few that span its pass rates."""
    order = np.argsort(decided.records["key"].to_numpy())
    pool = decided.raw[removed].iloc[order]
    which = pool.groupby(removed, dropna=False, sort=False).ngroup().to_numpy()
    _, first, counts = np.unique(which, return_index=True, return_counts=True)
    lenders = pd.DataFrame(dict.fromkeys(removed, order[first]))
    if len(first) <= MOST_VALUES:
        return StandIns(lenders, counts / counts.sum())
    ranked = np.argsort(np.bincount(which, decided.records["passed"].iloc[order]) / counts)
    points = (np.arange(MOST_VALUES) + 0.5) / MOST_VALUES * counts.sum()
    chosen, times = np.unique(
        ranked[np.searchsorted(counts[ranked].cumsum(), points)], return_counts=True
    )
    return StandIns(lenders.iloc[chosen], times / MOST_VALUES, is_sample=True)
