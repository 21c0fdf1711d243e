"""The applications that have both a score and a decision at one stage."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final, Self

import numpy as np
import pandas as pd
from scipy import sparse

from audit.cells import Taxonomy, View, view_name
from audit.stats.codes import combine, ordered_codes
from audit.stats.counts import OUTCOMES, count_cells
from audit.stats.membership import ViewCells
from audit.stats.proportions import divide
from audit.stats.within.means import Means, number_records, with_labels

_SET_SIZE: Final = 6
_MOST_SETS: Final = 20


@dataclass(frozen=True)
class Scored:
    stage: str
    sign: int
    """1 where higher scores pass, and -1 where lower ones do."""

    records: pd.DataFrame
    """`merit` and `needed` are the score and its cut-off, times `sign`. `block` numbers the sets of
    competitors and `finest` the cells. It also has `selected`, `person`, `people` and `weight`."""

    finest: pd.DataFrame
    labels: pd.DataFrame | None
    """Indexed like `records`, if this is the labelled stage."""

    taxonomy: Taxonomy

    @cached_property
    def views(self) -> dict[View, ViewCells]:
        return {
            view: ViewCells.of(self.finest, self.taxonomy, view) for view in self.taxonomy.views
        }

    def cells(self, view: View) -> ViewCells:
        """Give one of the views or, for the empty one, everyone."""
        return self.views.get(view) or ViewCells.of(self.finest, self.taxonomy, view)

    def two_sided(self, inside: np.ndarray, others: np.ndarray) -> Self:
        """Keep two sets of records, flagged over the whole audit, as the two cells of one view."""
        inside, others = inside[self.records.index], others[self.records.index]
        records = self.records.assign(finest=others.astype(int))[inside | others]
        levels = {"side": ["inside", "others"]}
        taxonomy = Taxonomy(levels=levels, views=[("side",)])
        return replace(self, records=records, finest=pd.DataFrame(levels), taxonomy=taxonomy)

    def keyed(self, view: View, table: pd.DataFrame) -> pd.DataFrame:
        """Name the cells of a table that has the view's cells in order, once or over and over."""
        labels = self.cells(view).labels
        keys = labels.iloc[np.arange(len(table)) % len(labels)].reset_index(drop=True)
        keys = keys.assign(stage=self.stage, view=view_name(view))
        return pd.concat([keys, table.reset_index(drop=True)], axis=1)

    def count(self, band: np.ndarray, event: pd.Series) -> pd.DataFrame:
        """Make a counts table whose strata are numbered bands, and whose selections are events."""
        records = self.records
        cells = self.finest.astype("category").iloc[records["finest"]].set_axis(records.index)
        outcome = pd.Categorical.from_codes((~event).astype(int), list(OUTCOMES))
        counts = count_cells(
            records.assign(stratum=band),
            cells,
            pd.DataFrame({self.stage: outcome}, index=records.index),
            None if self.labels is None else self.labels.loc[records.index],
            self.stage,
        )
        return counts.astype({"stratum": int}).sort_values("stratum")

    def total(self, records: pd.DataFrame, *values: pd.Series) -> np.ndarray:
        """Sum each value over the people of each finest cell."""
        amounts = (records["people"] * value for value in values)
        return np.array([np.bincount(records["finest"], one, len(self.finest)) for one in amounts])

    def spread(self, row: np.ndarray, records: pd.DataFrame, values: pd.Series) -> sparse.csr_array:
        """Sum values into a matrix with the given rows, and a column for each finest cell."""
        shape = (row.max(initial=0) + 1, len(self.finest))
        return sparse.csr_array((values.to_numpy(float), (row, records["finest"])), shape=shape)

    def labelled(self) -> pd.DataFrame:
        assert self.labels is not None
        return with_labels(self.records, self.labels)


def gather_scored(
    people: pd.DataFrame,
    cells: pd.DataFrame,
    results: pd.DataFrame,
    labels: pd.DataFrame | None,
    taxonomy: Taxonomy,
    stage: str,
    higher_passes: bool,
) -> Scored:
    """`results` has the stage's `outcome`, `score` and `threshold`."""
    sign = 1 if higher_passes else -1
    kept = results["score"].notna() & results["outcome"].isin(OUTCOMES[:2]) & (people["people"] > 0)
    records, finest = number_records(people, cells, results["outcome"], taxonomy.unit_names)
    records, results = records[kept], results[kept]
    # Applicants who faced different cut-offs did not compete, whatever the strata say.
    cutoffs = ordered_codes(results["threshold"]) + 1
    records = records.assign(
        block=combine([records["block"].to_numpy(), cutoffs]),
        merit=sign * results["score"],
        needed=sign * results["threshold"],
        selected=results["outcome"] == OUTCOMES[0],
    )
    return Scored(stage, sign, records, finest, labels, taxonomy)


def standing(records: pd.DataFrame) -> pd.Series:
    """Give the share of each record's job that scored worse, with ties counted as half."""
    by_score = records.groupby(["block", "merit"])
    tied = by_score["people"].sum()
    by_job = tied.groupby(level="block")
    share = (by_job.cumsum() - tied / 2) / by_job.transform("sum")
    return pd.Series(share.to_numpy()[by_score.ngroup()], index=records.index)


def at_like_scores(records: pd.DataFrame, value: pd.Series) -> Means:
    """Sum a value in sets of like scores within each job, less the trend that is left in them."""
    size = records.groupby("block")["people"].transform("sum")
    band = standing(records) * (size // _SET_SIZE).clip(1, _MOST_SETS) // 1
    sets = records["block"] * _MOST_SETS + band.astype(int)
    weight = records["people"] * records["weight"]
    mean = (weight * records["merit"]).groupby(sets).transform("sum")
    above = records["merit"] - mean / weight.groupby(sets).transform("sum")
    above = above.where(records["merit"].groupby(sets).transform("nunique") > 1, 0)
    slope = np.nan_to_num(divide((weight * above * value).sum(), (weight * above**2).sum()))
    return Means(records.assign(block=sets), value - slope * above)
