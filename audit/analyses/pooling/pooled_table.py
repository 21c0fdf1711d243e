"""The pooled table, which matches the table of raw rates row for row."""

from collections.abc import Mapping
from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.pooling.artifacts import NUMBERS
from audit.analyses.pooling.intervals import guard
from audit.analyses.pooling.views import (
    Draws,
    average,
    beyond_groups,
    describe,
    membership,
    under_other_priors,
)
from audit.cells import OVERALL, Taxonomy, view_groups

type Subject = tuple[str, str]
"""A stage and a metric."""

type Fitted = Mapping[Subject, Draws]
"""The fits that passed."""

NO_DATA: Final = "no data"
FAILED: Final = "withheld: the sampler failed its checks"
_FLAGS: Final = ("conflict", "prior_sensitive")
_OBSERVED: Final = ("rate", "effective", "overall_rate", "is_reference", "is_highest")


def pool_rows(
    raw: pd.DataFrame,
    taxonomy: Taxonomy,
    cells: pd.DataFrame,
    fitted: Fitted,
) -> pd.DataFrame:
    """Give the pooled numbers and flags for each raw row that has data and a fit."""
    columns = {name: np.full(len(raw), np.nan) for name in (*NUMBERS, *_FLAGS)}
    defined = raw.reset_index(drop=True).dropna(subset="rate")
    for subject, block in defined.groupby(["stage", "metric"], sort=False):
        if not all(part in fitted for part in parts_of(subject, raw)):
            continue
        stages = [fitted[part] for part in parts_of(subject, raw)]
        everyone = average(membership(cells, block, taxonomy, ()), stages)[0]
        for name, rows in block.groupby("view", sort=False):
            view = view_groups(name)
            draws = average(membership(cells, rows, taxonomy, view), stages)
            observed = {column: rows[column].to_numpy() for column in _OBSERVED}
            guarded = guard(draws, observed["rate"], observed["effective"])
            described = describe(guarded, observed, everyone if view else None)
            described |= under_other_priors(draws, stages, described, observed, subject[1])
            if len(view) > 1:
                described |= beyond_groups(guarded, rows, view)
            for column, values in described.items():
                columns[column][rows.index] = values
    # The last digits of a sum depend on how many threads added it up.
    return pd.DataFrame(columns, index=raw.index).round(8).astype(dict.fromkeys(_FLAGS, "boolean"))


def parts_of(subject: Subject, raw: pd.DataFrame) -> list[Subject]:
    """Name the fits behind a rate. The whole funnel's is the product of the stages' own."""
    if subject[0] != OVERALL:
        return [subject]
    return [(stage, "selection") for stage in raw["stage"].unique() if stage != OVERALL]


def assemble(
    raw: pd.DataFrame,
    taxonomy: Taxonomy,
    pooled: pd.DataFrame,
    unfitted: Mapping[Subject, str],
) -> pd.DataFrame:
    """Add the keys, and the reason for each missing estimate."""
    table = pd.concat([raw[["stage", "metric", "view", *taxonomy.groups]], pooled], axis=1)
    status = pd.Series("ok", raw.index)
    for subject, rows in raw.groupby(["stage", "metric"], sort=False).groups.items():
        for part in parts_of(subject, raw):
            if part in unfitted:
                status[rows] = unfitted[part]
    return table.assign(pooled_status=status.mask(raw["rate"].isna(), NO_DATA))
