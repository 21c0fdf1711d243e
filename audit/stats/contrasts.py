"""Set each cell's mean of some value against everyone else's in the same strata.

A person's applications share one vote, and variances allow for any correlation between them: with
shares that sum to 1, the square of their weighted mean is at most their weighted mean square.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Final, Self

import numpy as np
import pandas as pd
from scipy import sparse

from audit.cells import Taxonomy, View, is_unknown
from audit.stats.counts import LABELS
from audit.stats.membership import member_matrix
from audit.stats.proportions import divide
from audit.stats.two_rates import Z_95

WEIGHTS: Final = ["n", "nn", "q"]
# With fewer people than this on a side, a skewed value puts the normal curve far off in the tail.
_FEWEST_TESTED: Final = 10


@dataclass(frozen=True)
class ViewCells:
    """The cells of a view, in the order of `tally`, and the finest cells that each one holds."""

    labels: pd.DataFrame
    members: sparse.csr_array
    """A row a finest cell, and a column a cell of the view."""

    known: np.ndarray
    """For each finest cell, whether it has an answer in every group of the view."""

    @classmethod
    def of(cls, finest: pd.DataFrame, taxonomy: Taxonomy, view: View) -> Self:
        labels = pd.DataFrame(list(product(*map(taxonomy.shown, view))), columns=list(view))
        unknown = finest[list(view)].map(is_unknown).to_numpy(dtype=bool).any(axis=1)
        return cls(labels, member_matrix(finest, labels, taxonomy, view), ~unknown)

    def others(self, totals: np.ndarray) -> np.ndarray:
        """From rows of totals by finest cell, give those of the known people outside each cell."""
        known = totals * self.known
        return np.asarray(known.sum(axis=1, keepdims=True) - known @ self.members)


def number_records(
    people: pd.DataFrame, cells: pd.DataFrame, places: Sequence[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Give records whose stratum is a job in one place and period, and their finest cells."""
    by_cell = cells.groupby(list(cells.columns), observed=True)
    by_place = people.groupby(["stratum", "period", *places], observed=True, dropna=False)
    records = people[["person", "people"]].assign(
        stratum=by_place.ngroup(), finest=by_cell.ngroup(), weight=1.0
    )
    return records, by_cell.size().index.to_frame(index=False).astype(str)


def with_labels(records: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    """Keep the records that have a usable label, with `qualified` and its sampling weight."""
    label, weight = (labels.loc[records.index, name] for name in ("label", "weight"))
    usable = label.isin(LABELS[:2]) & (weight > 0)
    return records.assign(qualified=label == LABELS[0], weight=weight)[usable]


def vote_shares(person: pd.Series) -> np.ndarray:
    """Give each record one over the number of records that its person has."""
    return np.asarray(1 / np.bincount(person)[person])


def weigh(records: pd.DataFrame) -> pd.DataFrame:
    """Add each record's weight `n`, its square `nn`, and `q`, the bound on a person's square."""
    share, weight = vote_shares(records["person"]), records["weight"]
    n = records["people"] * share * weight
    return records.assign(n=n, nn=n * share * weight, q=n * weight)


def sum_values(weighed: pd.DataFrame, value: pd.Series) -> pd.DataFrame:
    """Sum a value and its square, under both weights, by stratum and finest cell."""
    x, n, q = value.to_numpy(dtype=float), weighed["n"], weighed["q"]
    # Large values with a small spread would lose it in their squares.
    x = x - x[:1]
    sums = weighed[WEIGHTS].assign(x=n * x, xx=n * x**2, qx=q * x, qxx=q * x**2)
    return sums.groupby([weighed["stratum"], weighed["finest"]]).sum().reset_index()


def compare_means(sums: pd.DataFrame, cells: ViewCells) -> pd.DataFrame:
    """Give each cell's `difference`, its standard `error`, the pooled `deviation`, and `z`.

    Strata are weighted as by Mantel and Haenszel. People with an unknown label are on neither side.
    The variance is the larger of the one that the sides would share and the one that they show.
    """
    sums = sums[cells.known[sums["finest"]]]
    strata = _about_the_mean(sums.drop(columns="finest").groupby("stratum").sum())
    inside = _by_cell(sums, cells)
    cell, whole = inside["cell"].to_numpy(), strata.loc[inside["stratum"]].set_axis(inside.index)
    inside = _centred(inside, whole["mean"])

    def total(values: pd.Series) -> np.ndarray:
        return np.bincount(cell, values, len(cells.labels))

    share = (inside["n"] / whole["n"]).round(12)
    information = total(inside["n"] * (1 - share))
    difference = divide(total(inside["x"] * (share < 1)), information)
    outside = whole[["q", "qx", "qxx"]] - inside[["q", "qx", "qxx"]]
    shared = shown = pd.Series(0.0, index=inside.index)
    for side, pull in ((inside, 1 - share), (outside, -share)):
        fitted = pull * np.nan_to_num(difference)[cell]
        shared = shared + pull**2 * side["q"] * whole["xx"] / whole["n"]
        shown = shown + pull**2 * (side["qxx"] - 2 * fitted * side["qx"] + fitted**2 * side["q"])
    variance = np.maximum(total(shared * whole["unbias"]), total(shown * whole["unbias"]))
    error = divide(np.sqrt(np.where(variance > 1e-18, variance, np.nan)), information)
    sizes = (
        divide(total(n * (share < 1)) ** 2, total(q * (share < 1)))
        for n, q in ((inside["n"], inside["q"]), (whole["n"] - inside["n"], outside["q"]))
    )
    squares = (strata["xx"].sum() - difference**2 * information).clip(min=0)
    freedom = (strata["n"] - strata["nn"] / strata["n"]).sum() - 1
    return pd.DataFrame(
        {
            "difference": difference,
            "error": error,
            "deviation": np.sqrt(divide(squares, max(freedom, 0))),
            "z": np.where(np.minimum(*sizes) >= _FEWEST_TESTED - 1e-9, difference / error, np.nan),
        }
    )


def in_points(gap: pd.DataFrame, name: str) -> pd.DataFrame:
    """Name a difference of two shares, and the ends of its 95% interval."""
    ends = {"": 0, "_low": -Z_95 * gap["error"], "_high": Z_95 * gap["error"]}
    return pd.DataFrame({name + end: gap["difference"] + by for end, by in ends.items()}).clip(
        -1, 1
    )


def _by_cell(sums: pd.DataFrame, cells: ViewCells) -> pd.DataFrame:
    pairs = pd.DataFrame(dict(zip(("finest", "cell"), cells.members.nonzero(), strict=True)))
    return sums.merge(pairs).drop(columns="finest").groupby(["stratum", "cell"]).sum().reset_index()


def _about_the_mean(strata: pd.DataFrame) -> pd.DataFrame:
    """`unbias` makes up for the spread that a stratum's own mean takes out of it."""
    mean, squared = strata["x"] / strata["n"], strata["n"] ** 2
    unbias = divide(squared, (squared - strata["nn"]).round(12))
    return _centred(strata, mean).assign(mean=mean, unbias=np.nan_to_num(unbias))


def _centred(sums: pd.DataFrame, mean: pd.Series) -> pd.DataFrame:
    moved = {}
    for weight, first, second in (("n", "x", "xx"), ("q", "qx", "qxx")):
        moved[first] = sums[first] - mean * sums[weight]
        moved[second] = sums[second] - mean * (sums[first] + moved[first])
    return sums.assign(**moved)
