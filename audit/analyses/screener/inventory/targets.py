"""What a feature or a text might give away: a person's cell in a view, or a proxy's value."""

from dataclasses import dataclass
from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.screener.model.features import kind_of
from audit.cells import Taxonomy, is_unknown, view_name

FEWEST_IN_CLASS: Final = 20
_MOST_CLASSES: Final = 100


@dataclass(frozen=True)
class ProxyTarget:
    view: str | None
    feature: str | None
    classes: pd.DataFrame
    """A row for each class large enough to test: its group labels, or its `feature_value`."""

    codes: np.ndarray
    """Each person's class. Smaller classes share the next code, and an unknown one is -1."""

    @property
    def size(self) -> int:
        return len(self.classes)

    def describe(self, index: int | np.integer) -> dict[str, str | None]:
        return {"view": self.view, "feature": self.feature, **self.classes.iloc[index]}


def group_targets(cells: pd.DataFrame, taxonomy: Taxonomy) -> list[ProxyTarget]:
    """Give a target for each view. Missing and Declined are no identity to predict."""
    targets = []
    for view in taxonomy.views:
        labels = cells[list(view)].astype("str")
        classes, codes = _classify(labels.mask(labels.map(is_unknown).astype(bool)))
        targets.append(ProxyTarget(view_name(view), None, classes, codes))
    return targets


def feature_target(column: pd.Series) -> ProxyTarget:
    """Give a proxy's values as classes. A number with many values is cut into quarters."""
    if kind_of(column) == "number":
        many = column.nunique() > 12
        bands = pd.qcut(column, 4, duplicates="drop") if many else column
        spans = column.groupby(bands, observed=True)
        low, high = (spans.transform(end).map("{:.10g}".format) for end in ("min", "max"))
        column = (
            (low + " to " + high).where(low != high, low).where(column.notna()).rename(column.name)
        )
    return ProxyTarget(
        None, str(column.name), *_classify(column.astype("str").to_frame("feature_value"))
    )


def null_spread(inside: np.ndarray, outside: np.ndarray) -> np.ndarray:
    """Give the standard deviation of the AUC that a score with no information gets."""
    return np.asarray(np.sqrt((inside + outside + 1) / np.maximum(12 * inside * outside, 1)))


def _classify(labels: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    grouped = labels.groupby(list(labels.columns))
    sizes = grouped.size()
    order = np.argsort(-sizes.to_numpy(), kind="stable")[:_MOST_CLASSES]
    order = order[sizes.to_numpy()[order] >= FEWEST_IN_CLASS]
    order = order[sizes.sum() - sizes.to_numpy()[order] >= FEWEST_IN_CLASS]
    code_of = np.append(np.full(len(sizes), len(order)), -1)
    code_of[order] = np.arange(len(order))
    codes = code_of[grouped.ngroup().fillna(-1).to_numpy(dtype=int)]
    return sizes.index[order].to_frame(index=False), codes
