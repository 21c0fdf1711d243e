"""Rank every feature by how well it predicts each cell, and by how many decisions it moves."""

from collections.abc import Mapping
from typing import Final

import numpy as np
import pandas as pd
from scipy.special import ndtri

from audit.analyses.screener.artifacts import ScreenerSummary
from audit.analyses.screener.inventory.targets import ProxyTarget, group_targets, null_spread
from audit.analyses.screener.model.features import kind_of
from audit.analyses.screener.model.sampling import sample
from audit.cells import Taxonomy, view_groups, view_name
from audit.stats.paired import ALPHA
from audit.stats.proportions import divide

STRONG_AUC: Final = 0.65
MOST_PEOPLE: Final = 100_000
_FOLDS: Final = 5
_BINS: Final = 12
_MOST_LEVELS: Final = 5000
# As many imagined people as this pull each level's mix toward the whole pool's.
_SMOOTHING: Final = 5


def cell_columns(taxonomy: Taxonomy) -> dict[str, str]:
    texts = dict.fromkeys(["feature", "view", *taxonomy.groups], "str")
    return texts | {"people": "int64", "other_people": "int64", "auc": "float64"}


def predict_cells(
    features: pd.DataFrame, cells: pd.DataFrame, keys: np.ndarray, taxonomy: Taxonomy
) -> pd.DataFrame:
    """Give the held-out AUC of each feature but text, for each cell against the other people."""
    rows = sample(keys, MOST_PEOPLE)
    targets, folds = group_targets(cells.iloc[rows], taxonomy), keys[rows] % _FOLDS
    columns = cell_columns(taxonomy)
    parts = [pd.DataFrame(columns=list(columns))]
    for name, column in features.iloc[rows].items():
        if kind_of(column) != "text" and len(rows):
            bins = _bin(column)
            for target in (target for target in targets if target.size):
                scored = _held_out_auc(bins, target, folds)
                parts.append(target.classes.assign(feature=name, view=target.view, **scored))
    return pd.concat(parts, ignore_index=True).astype(columns)


def rank_features(
    by_cell: pd.DataFrame, summary: ScreenerSummary, taxonomy: Taxonomy, facts: Mapping[str, str]
) -> pd.DataFrame:
    """Give a row for each view and feature. `facts` names the feature that a group is cut from."""
    # Folds that learn from one another vary about twice as much as one split would.
    spread = np.sqrt(2) * null_spread(by_cell["people"], by_cell["other_people"])
    surely = by_cell["auc"] + ndtri(ALPHA / max(1, len(by_cell))) * spread
    by_cell = by_cell.assign(
        **{"_surely": surely, "_strong": (by_cell["auc"] >= STRONG_AUC) & (surely > 0.5)}
    ).dropna(subset="auc")
    measured = dict(list(by_cell.groupby(["view", "feature"])))
    rows = []
    for view in map(view_name, taxonomy.views):
        for feature in summary.features:
            if feature.kind == "text" and not summary.reads_text:
                continue
            declared = [name for name, each in summary.proxies.items() if feature.name in each]
            row: dict[str, object] = {"view": view, "feature": feature.name}
            row["declared_as"] = ", ".join(declared) or None
            row["decisions_moved"] = feature.decisions_moved
            if any(facts.get(group) == feature.name for group in view_groups(view)):
                rows.append(row | {"status": "a group is made from this feature"})
            elif (own := measured.get((view, feature.name))) is None:
                rows.append(row | {"status": "too few people to test"})
            else:
                rows.append(row | _sum_up(own, taxonomy, bool(declared)))
    return _ranked(pd.DataFrame(rows), taxonomy)


def _sum_up(cells: pd.DataFrame, taxonomy: Taxonomy, declared: bool) -> dict[str, object]:
    best = cells.sort_values(["_strong", "_surely"], ascending=False, kind="stable").iloc[0]
    return {
        **best[[*taxonomy.groups, "people"]],
        "mean_auc": np.average(cells["auc"], weights=cells["people"]),
        "auc": best["auc"],
        "is_strong": best["_strong"],
        "is_flagged": best["_strong"] and not declared,
        "status": "ok",
    }


def _ranked(table: pd.DataFrame, taxonomy: Taxonomy) -> pd.DataFrame:
    columns = {
        **{"view": "str", "feature": "str", "prediction_rank": "Int64", "mean_auc": "float64"},
        **dict.fromkeys(taxonomy.groups, "str"),
        **{"people": "Int64", "auc": "float64", "influence_rank": "Int64"},
        **{"decisions_moved": "float64", "declared_as": "str"},
        **{"is_strong": "boolean", "is_flagged": "boolean", "status": "str"},
    }
    table = table.reindex(columns=list(columns)).astype(columns)
    by_view = table.groupby("view", sort=False)
    for rank, measure in (("prediction_rank", "mean_auc"), ("influence_rank", "decisions_moved")):
        table[rank] = by_view[measure].rank(ascending=False, method="min").astype("Int64")
    order = np.lexsort((table["prediction_rank"].fillna(len(table)), by_view.ngroup()))
    return table.iloc[order].reset_index(drop=True)


def _bin(column: pd.Series) -> np.ndarray:
    """Number each person's level or band. Missing values are a level."""
    if kind_of(column) == "category":
        codes = column.cat.codes.to_numpy().astype(int) + 1
        places = np.argsort(np.argsort(-np.bincount(codes), kind="stable"))
        return np.asarray(np.minimum(places[codes], _MOST_LEVELS))
    known = column.dropna().to_numpy()
    edges = np.unique(known)
    if len(edges) > 2 * _BINS:
        shares = np.linspace(0, 1, _BINS + 1)
        edges = np.union1d(np.quantile(known, shares), np.quantile(edges, shares[::2]))
    return np.where(column.isna(), 0, 1 + np.searchsorted(edges, column.to_numpy()))


def _held_out_auc(
    bins: np.ndarray, target: ProxyTarget, folds: np.ndarray
) -> dict[str, np.ndarray]:
    """Order the bins by each class's share in the other folds, and count the pairs put right."""
    known, shape = target.codes >= 0, (_FOLDS, bins.max() + 1, target.size + 1)
    slots = np.ravel_multi_index((folds[known], bins[known], target.codes[known]), shape)
    held = np.bincount(slots, minlength=np.prod(shape)).reshape(shape)
    training, people = held.sum(axis=0) - held, held.sum(axis=(0, 1))
    mix = divide(training.sum(axis=1), training.sum(axis=(1, 2))[:, None])[:, None]
    shares = (training + _SMOOTHING * mix) / (training.sum(axis=2, keepdims=True) + _SMOOTHING)
    order = np.argsort(shares, axis=1, kind="stable")
    inside = np.take_along_axis(held, order, axis=1)
    outside = np.take_along_axis(held.sum(axis=2, keepdims=True) - held, order, axis=1)
    right = (inside * (outside.cumsum(axis=1) - outside / 2)).sum(axis=(0, 1))
    auc = divide(right, (inside.sum(axis=1) * outside.sum(axis=1)).sum(axis=0))
    return {"people": people[:-1], "other_people": people.sum() - people[:-1], "auc": auc[:-1]}
