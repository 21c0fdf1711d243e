"""The employer's own estimator, given its columns as it was trained on them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Final, Literal, Self

import numpy as np
import pandas as pd
import sklearn
from sklearn.pipeline import Pipeline

from audit.analyses.screener.model.boosters import (
    Categories,
    Trees,
    booster_categories,
    booster_columns,
    find_booster,
    library_of,
    positions,
)
from audit.analyses.screener.model.encoders import Levels, as_learnt, count_unknown, learnt_levels
from audit.analyses.screener.model.features import FeatureKind, Inputs, kind_of
from audit.analyses.screener.model.model_file import load_model, version_advice
from audit.analyses.screener.model.record import matching_cut
from audit.analyses.screener.model.sampling import sample
from audit.cells import fold
from audit.config.intake.settings import Stage
from audit.config.screener import Screener
from audit.errors import AuditError
from audit.reading.values import match_key

type Form = Literal["table", "array", "text"]
"""How a model is handed its columns: by name, by position, or one column alone."""

_ANCHORING_SAMPLE: Final = 20_000
_JUST_SHORT: Final = -1e-12


@dataclass(frozen=True)
class EmployerModel:
    estimator: Any
    file: str
    saved_with: str | None
    names: dict[str, str]
    """Each configured column that the estimator reads, and the estimator's name for it."""

    levels: dict[str, Levels]
    """What its encoders and scalers learnt, by configured column."""

    categories: dict[str, list[object]]
    """The columns that must reach it as pandas categories, with those in their order."""

    passing: np.ndarray
    """Which of its classes mean passing. A regression has none."""

    takes: Form = "table"
    by_own_rule: bool = False
    """Whether its own `predict` decides, at a margin of zero."""

    turning_point: float = 0.0
    """The lead of the passing classes at which its own rule is seen to turn."""

    def encode(self, features: pd.DataFrame) -> Inputs:
        return {
            name: as_learnt(column, self.levels.get(name, frozenset()))
            if kind_of(column) == "category"
            else column.to_numpy(dtype=float if kind_of(column) == "number" else object)
            for name, column in features.items()
            if name in self.names
        }

    def margin(self, inputs: Inputs, keys: np.ndarray) -> np.ndarray:
        if not self.by_own_rule:
            return self._score(inputs)
        # `predict` settles the side. The size only serves to average over several values.
        lead = self._lead(inputs) - self.turning_point
        sides = lead.clip(min=0), lead.clip(max=_JUST_SHORT)
        return np.asarray(np.where(self._passes(inputs), *sides))

    def anchored(self, features: pd.DataFrame, keys: np.ndarray) -> Self:
        """Watch where `predict` turns, wherever in the model a tuned threshold is kept."""
        if not self.by_own_rule:
            return self
        inputs = self.encode(features.iloc[sample(keys, _ANCHORING_SAMPLE)])
        lead, passes = self._lead(inputs), self._passes(inputs)
        if ((lead > 0) == passes).all():
            return self
        return replace(self, turning_point=matching_cut(lead, passes))

    def kinds(self) -> dict[str, FeatureKind]:
        """Read from the pipeline's encoders which columns it knows as codes or numbers."""
        return {name: "category" if levels else "number" for name, levels in self.levels.items()}

    def unknown_values(self, features: pd.DataFrame) -> dict[str, int]:
        """Count, for each column of codes, the people with one that the model never learnt."""
        counts = {
            name: count_unknown(features[name], levels)
            for name, levels in self.levels.items()
            if levels and name in features and kind_of(features[name]) == "category"
        }
        return {name: people for name, people in counts.items() if people}

    def describe(self) -> str:
        if isinstance(self.estimator, Trees):
            return f"{library_of(self.estimator.booster)} booster"
        steps = self.estimator.steps if isinstance(self.estimator, Pipeline) else []
        return " → ".join(type(step).__name__ for _, step in steps or [("", self.estimator)])

    def _passes(self, inputs: Inputs) -> np.ndarray:
        chosen = np.asarray(self.estimator.classes_)[self.passing]
        return np.isin(self._call("predict", inputs).ravel(), chosen)

    def _score(self, inputs: Inputs) -> np.ndarray:
        """Give the output that a threshold is set on."""
        if not len(self.passing):
            return self._numbers("predict", inputs)[:, 0]
        if hasattr(self.estimator, "predict_proba"):
            return np.asarray(self._numbers("predict_proba", inputs)[:, self.passing].sum(axis=1))
        if hasattr(self.estimator, "decision_function"):
            return self._lead(inputs)
        return self._passes(inputs).astype(float)

    def _lead(self, inputs: Inputs) -> np.ndarray:
        """Say how far the best passing class is ahead of the best of the others."""
        methods = (m for m in ("predict_proba", "decision_function") if hasattr(self.estimator, m))
        if not (method := next(methods, None)):
            return np.where(self._passes(inputs), 1.0, -1.0)
        output = self._numbers(method, inputs)
        if output.shape[1] == 1:
            output = np.column_stack([np.zeros(len(output)), output])
        best, best_other = (output[:, side].max(axis=1) for side in (self.passing, ~self.passing))
        return np.asarray(best - best_other)

    def _numbers(self, method: str, inputs: Inputs) -> np.ndarray:
        output = self._call(method, inputs)
        if output.dtype.kind not in "biuf" or not np.isfinite(output).all():
            raise AuditError(self._failure("some scores are not numbers"))
        return output.reshape(len(output), -1).astype(float)

    def _call(self, method: str, inputs: Inputs) -> np.ndarray:
        try:
            return np.asarray(getattr(self.estimator, method)(self._arrange(inputs)))
        except Exception as error:
            raise AuditError(self._failure(f"{type(error).__name__}: {error}")) from error

    def _arrange(self, inputs: Inputs) -> Any:
        if self.takes == "table":
            columns = {own: self._column(name, inputs[name]) for name, own in self.names.items()}
            return pd.DataFrame(columns, copy=False)
        arrays = [inputs[name] for name in self.names]
        return np.column_stack(arrays) if self.takes == "array" else arrays[0]

    def _column(self, name: str, values: np.ndarray) -> pd.Series:
        if name not in self.categories:
            return pd.Series(values, dtype=values.dtype, copy=False)
        known = self.categories[name]
        return pd.Series(pd.Categorical.from_codes(positions(values, known), known))

    def _failure(self, cause: str) -> str:
        expected = getattr(self.estimator, "feature_names_in_", ())
        if absent := [name for name in expected if name not in self.names.values()]:
            return _unlisted(self.file, absent)
        if self.saved_with and self.saved_with != sklearn.__version__:
            return f"{self.file} does not run here ({cause}). {version_advice(self.saved_with)}"
        return (
            f"{self.file} failed on the export's features ({cause}). Check screener.features, "
            "and set screener.types where the model expects another type."
        )


def open_model(path: Path, settings: Screener, stage: Stage, export: pd.DataFrame) -> EmployerModel:
    """`export` has the features, typed or not. They show which categories are whose."""
    estimator, saved_with = load_model(path, settings)
    booster, ordered = find_booster(estimator), dict[str, list[object]]()
    takes: Form
    if booster is not None:
        names, ordered = _booster_inputs(booster, path.name, settings, export)
        takes = "table" if booster_columns(booster)[1] or any(ordered.values()) else "array"
    elif hasattr(estimator, "feature_names_in_"):
        names, takes = _matched(estimator.feature_names_in_, settings), "table"
    elif hasattr(estimator, "n_features_in_"):
        names, takes = {name: name for name in settings.features or settings.columns}, "array"
    else:
        read = [settings.text] if settings.text else settings.features
        names, takes = {name: name for name in read}, "text"
    passing = _passing_classes(estimator, path, settings, stage)
    by_own_rule = not stage.has_threshold and settings.threshold is None
    if by_own_rule and not len(passing):
        raise AuditError(
            f"{path.name} gives scores, and stages.{settings.stage} records only decisions. Set "
            "screener.threshold to the lowest score that passes, or give the stage a top."
        )
    learnt = learnt_levels(estimator, list(names.values()))
    learnt |= {own: frozenset(levels) for own, levels in ordered.items()}
    return EmployerModel(
        *(estimator, path.name, saved_with, names),
        levels={name: learnt[own] for name, own in names.items() if own in learnt},
        categories={name: ordered[own] for name, own in names.items() if ordered.get(own)},
        passing=passing,
        takes=takes,
        by_own_rule=by_own_rule,
    )


def _booster_inputs(
    booster: Any, file: str, settings: Screener, export: pd.DataFrame
) -> tuple[dict[str, str], Categories]:
    """Give a booster's name for each column, in its own order, and the columns' categories."""
    columns, are_named = booster_columns(booster)
    if are_named:
        names = _matched(columns, settings)
        if absent := [own for own in columns if own not in names.values()]:
            raise AuditError(_unlisted(file, absent))
    elif len(columns) == len(settings.features):
        names = dict(zip(settings.features, columns, strict=True))
    else:
        raise AuditError(
            f"{file} reads {len(columns)} columns and has no names for them. List just those "
            "under screener.features, in the order that it was fitted with."
        )
    values = {own: export[name] for name, own in names.items()}
    types = {own: settings.types.get(name, "") for name, own in names.items()}
    return names, booster_categories(booster, values, types, file)


def _matched(own_names: Iterable[str], settings: Screener) -> dict[str, str]:
    # LightGBM writes an underscore for each space.
    configured = {fold(name.replace(" ", "_")): name for name in settings.columns}
    configured |= {fold(name): name for name in settings.columns}
    return {configured[fold(own)]: own for own in own_names if fold(own) in configured}


def _unlisted(file: str, absent: list[str]) -> str:
    return (
        f"{file} reads {', '.join(absent)}, which screener.features does not list. "
        "Add each, unless it is an identity: a model that reads one cannot be re-scored."
    )


def _passing_classes(estimator: Any, path: Path, settings: Screener, stage: Stage) -> np.ndarray:
    classes = list(getattr(estimator, "classes_", []))
    wanted = {match_key(name) for name in settings.selected_class or stage.passed}
    names = [match_key(str(name)) for name in classes]
    passing = np.isin(names, list(wanted))
    is_whole = not settings.selected_class or wanted <= set(names)
    if not classes or (is_whole and passing.any() and not passing.all()):
        return passing
    if not settings.selected_class and classes in ([0, 1], [-1, 1]):
        return np.array([False, True])
    raise AuditError(
        f"{path.name} has the classes {', '.join(map(str, classes))}. Set "
        "screener.selected_class to those that mean passing."
    )
