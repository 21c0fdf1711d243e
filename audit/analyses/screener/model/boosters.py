"""LightGBM and XGBoost, which know a column and a category by its position."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Final

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.pipeline import Pipeline

from audit.analyses.screener.model.encoders import WRAPPED, as_learnt
from audit.errors import AuditError

type Categories = dict[str, list[object]]
"""Each column's categories, in the order learnt. A number has none."""

# The objectives whose output is the probability of a class. Any other gives a score.
_OF_TWO_CLASSES: Final = ("binary", "cross_entropy", "binary:logistic")
_OF_MANY_CLASSES: Final = ("multiclass", "multiclassova", "multi:softprob", "multi:softmax")


@dataclass(frozen=True)
class Trees:
    """A bare booster that gives scores, with the methods of a scikit-learn estimator."""

    booster: Any

    def predict(self, columns: Any) -> np.ndarray:
        return self._output(columns)

    def _output(self, columns: Any) -> np.ndarray:
        if library_of(self.booster) == "LightGBM":
            return np.asarray(self.booster.predict(columns))
        if _objective(self.booster)[0] == "multi:softmax":
            margins = self.booster.inplace_predict(columns, predict_type="margin")
            return np.asarray(softmax(margins, axis=1))
        return np.asarray(self.booster.inplace_predict(columns))


@dataclass(frozen=True)
class ClassifyingTrees(Trees):
    classes_: np.ndarray
    """A booster keeps no names for its classes, which are numbered from 0."""

    def predict(self, columns: Any) -> np.ndarray:
        return np.asarray(self.predict_proba(columns).argmax(axis=1))

    def predict_proba(self, columns: Any) -> np.ndarray:
        chance = self._output(columns)
        return np.column_stack([1 - chance, chance]) if chance.ndim == 1 else chance


def library_of(model: Any) -> str | None:
    """Name the library of a bare booster, without importing either."""
    kind = f"{type(model).__module__}.{type(model).__name__}"
    return {"lightgbm.basic.Booster": "LightGBM", "xgboost.core.Booster": "XGBoost"}.get(kind)


def as_estimator(booster: Any) -> Trees:
    objective, classes = _objective(booster)
    if objective in _OF_TWO_CLASSES:
        return ClassifyingTrees(booster, np.arange(2))
    if objective in _OF_MANY_CLASSES:
        return ClassifyingTrees(booster, np.arange(classes))
    return Trees(booster)


def find_booster(step: Any) -> Any:
    """Look for a booster that is handed the columns as they are."""
    if isinstance(step, Trees):
        return step.booster
    if hasattr(step, "booster_"):
        return step.booster_
    if hasattr(step, "get_booster"):
        return step.get_booster()
    if isinstance(step, Pipeline):
        inner = [step[0]]
    else:
        # A search also keeps the unfitted model that it started from, after the fitted one.
        parts = (getattr(step, name, None) for name in WRAPPED)
        inner = next(([part] for part in parts if part is not None), [])
    if inner and isinstance(inner[0], list):
        inner = inner[0]
    return next(filter(library_of, map(find_booster, inner)), None)


def booster_columns(booster: Any) -> tuple[list[str], bool]:
    """Give a booster's columns in order, and say whether they have names of their own."""
    if library_of(booster) == "LightGBM":
        names = booster.feature_name()
    else:
        names = booster.feature_names or [str(at) for at in range(booster.num_features())]
    return names, any(name not in (str(at), f"Column_{at}") for at, name in enumerate(names))


def booster_categories(
    booster: Any, export: Mapping[str, pd.Series], types: Mapping[str, str], file: str
) -> Categories:
    """`export` and `types` have each column's values and configured type, by the booster's name."""
    if library_of(booster) == "LightGBM":
        return _of_lightgbm(booster, export, types, file)
    return _of_xgboost(booster, export, file)


def _objective(booster: Any) -> tuple[str, int]:
    if library_of(booster) == "LightGBM":
        model = booster.dump_model(num_iteration=1)
        return model.get("objective", "").partition(" ")[0], model["num_class"]
    learner = json.loads(booster.save_config())["learner"]
    return learner["objective"]["name"], int(learner["learner_model_param"]["num_class"])


def _of_xgboost(booster: Any, export: Mapping[str, pd.Series], file: str) -> Categories:
    names = booster_columns(booster)[0]
    found: Categories = {name: [] for name in names}
    coded = [n for n, kind in zip(names, booster.feature_types or (), strict=False) if kind == "c"]
    if coded and not (stored := booster.get_categories(export_to_arrow=True)).empty():
        pairs = zip(names, stored.to_arrow(), strict=True)
        return {name: levels.to_pylist() if levels else [] for name, (_, levels) in pairs}
    for name in coded:
        if np.isnan(_as_learnt(export[name], [0])).mean() > 0.5:
            raise AuditError(
                f"{file} knows the categories of {name} only by number. XGBoost keeps their names "
                "from version 3.1. Ask for the model to be fitted with that version, or set "
                "screener.model to external and have the probes scored where it runs."
            )
    return found


def _of_lightgbm(
    booster: Any, export: Mapping[str, pd.Series], types: Mapping[str, str], file: str
) -> Categories:
    """LightGBM lists the categories of each pandas category column in turn, without its name.

    `categorical_feature` does not say which those are: it may also name plain whole numbers, and
    leaves out ordered categories. So the lists go, in order, where they best fit the export.
    """
    names = booster.feature_name()
    lists: list[list[object]] = booster.pandas_categorical or []
    found: Categories = {name: [] for name in names}
    if not lists:
        return found
    seen = booster.dump_model(num_iteration=1)["feature_infos"]
    gains = np.array([_gains(export[n], seen.get(n), lists, types.get(n)) for n in names])
    earliest = _best_places(gains)
    latest = [len(names) - 1 - at for at in reversed(_best_places(gains[::-1, ::-1]))]
    for levels, first, last in zip(lists, earliest, latest, strict=True):
        # Categories that are their own positions are read alike wherever they go.
        if first != last and levels != list(range(len(levels))):
            one, other = export[names[first]].name, export[names[last]].name
            raise AuditError(
                f"{file} does not record whether its categories "
                f"{', '.join(map(str, levels[:5]))} belong to {one} or to {other}. Ask which was "
                f"a pandas category, and say so under screener.types, as `{one}: category`."
            )
        found[names[first]] = levels
    return found


def _gains(
    column: pd.Series, seen: Mapping[str, Any] | None, lists: list[list[object]], kind: str | None
) -> list[float]:
    """Say how much more of a column the model knows through each list than as plain numbers."""
    # A column that never varied has no range.
    low, high = (seen["min_value"], seen["max_value"]) if seen else (-np.inf, np.inf)
    read = partial(_as_learnt, column)
    numbers = read([0])
    plain = np.mean((low <= numbers) & (numbers <= high)) - np.isnan(numbers).mean()
    hint = 0.001 * bool(seen and seen["values"]) + 0.01 * (
        (kind == "category") - (kind == "number")
    )

    def gain(levels: list[object]) -> float:
        # The model saw positions in the list, and -1 for a blank.
        if seen and not {low, high} <= set(range(-1, len(levels))):
            return -100
        codes = positions(read(levels), levels)
        return float(np.mean((max(low, 0) <= codes) & (codes <= high)) - plain + hint)

    return [round(gain(levels) * 1e6) for levels in lists]


def _best_places(gains: np.ndarray) -> list[int]:
    """Give each list (a column of `gains`) a later row than the last, for the most gain in all."""
    rows, lists = gains.shape
    best = np.full((rows + 1, lists + 1), -np.inf)
    best[:, lists] = 0
    for row in reversed(range(rows)):
        best[row, :-1] = np.maximum(best[row + 1, :-1], gains[row] + best[row + 1, 1:])
    places: list[int] = []
    for row in range(rows):
        if (at := len(places)) < lists and gains[row, at] + best[row + 1, at + 1] == best[row, at]:
            places.append(row)
    return places


def positions(values: np.ndarray, levels: list[object]) -> np.ndarray:
    """Give the place of each value among a column's categories, or -1."""
    known = pd.Index(
        [int(level) if isinstance(level, bool | np.bool_) else level for level in levels]
    )
    return np.asarray(known.get_indexer(values))


def _as_learnt(column: pd.Series, levels: list[object]) -> np.ndarray:
    """Spell a column's distinct values as `levels` are. A column of blanks gives one blank."""
    distinct = pd.Series(column.dropna().unique()).astype(str)
    return as_learnt(
        distinct.reindex(range(len(distinct) or 1)).astype("category"), frozenset(levels)
    )
