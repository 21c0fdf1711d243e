"""The classical tests over strata, and each cell's result in each one."""

from dataclasses import dataclass
from typing import Final, Self

import numpy as np
import pandas as pd
from scipy.special import ndtr

from audit.analyses.findings.artifacts import BETWEEN_STRATA
from audit.cells import OVERALL, SPARSE_BELOW, Taxonomy, View
from audit.stats import four_fifths
from audit.stats import mantel_haenszel as mh
from audit.stats.codes import combine, examples, ordered_codes
from audit.stats.four_fifths import estimate_is_below
from audit.stats.hypergeometric import fisher_p
from audit.stats.membership import ViewCells, are_known
from audit.stats.proportions import divide, exact_interval
from audit.stats.rate_rows import (
    cell_keys,
    cell_names,
    reference_position,
    selection_rates,
)
from audit.stats.reference import can_be_reference, highest
from audit.stats.two_rates import holm
from audit.stats.within.tables import Crossing

JUDGED: Final = ("basis", "verdict", "ratio", "totals_ratio")
"""What the search adds to the raw rates here."""

_COLUMNS: Final = (
    *("reference", "numerator", "denominator", "strata", "crude_odds_ratio", "odds_ratio"),
    *("odds_ratio_low", "odds_ratio_high", "p", "homogeneity_p", "homogeneity_strata", "against"),
    *("crude_rate_ratio", "rate_ratio", "rate_ratio_low", "rate_ratio_high", "share_compared"),
    *("p_lower", "verdict", "status"),
)


@dataclass(frozen=True)
class StratumCounts:
    """`k` selected of `n` decided, in order of `cell`, which is a position in the view."""

    names: np.ndarray
    """The name of each stratum, by position."""

    cell: np.ndarray
    stratum: np.ndarray
    k: np.ndarray
    n: np.ndarray

    def beside(self, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Sum, for every row, the flagged cells in its stratum, leaving out the row's own."""
        k, n = (
            np.bincount(self.stratum, flagged).astype(int)[self.stratum] - flagged
            for flagged in (self.k * others[self.cell], self.n * others[self.cell])
        )
        return k, n

    def totals(self) -> Self:
        """Merge the strata into one."""
        cell, starts = np.unique(self.cell, return_index=True)
        k, n = (np.add.reduceat(column, starts) for column in (self.k, self.n))
        return type(self)(np.array([""]), cell, np.zeros_like(cell), k, n)


def count_by_stratum(
    counts: pd.DataFrame, taxonomy: Taxonomy
) -> dict[View, dict[str, StratumCounts]]:
    """Count every view at every stage."""
    stage, stages = pd.factorize(counts["stage"])
    stratum, strata = pd.factorize(counts["stratum"], sort=True)
    k = counts["selected"].to_numpy()
    n = k + counts["rejected"].to_numpy()
    cell = combine(ordered_codes(counts[group]) for group in taxonomy.groups)
    finest = counts.iloc[examples(cell)]
    by_view: dict[View, dict[str, StratumCounts]] = {}
    for view in taxonomy.views:
        members = ViewCells.of(finest, taxonomy, view).members
        by_stage = by_view[view] = {}
        for code, name in enumerate(stages):
            at = np.flatnonzero((stage == code) & (n > 0))
            crossing = Crossing(stratum[at], cell[at], members, np.zeros(members.shape[1], int))
            sums = crossing.inside(np.array([k[at], n[at]])).astype(int)
            by_stage[name] = StratumCounts(
                strata.to_numpy(), crossing.subject, crossing.block, *sums
            )
    return by_view


def compare_within_strata(
    counts: dict[View, dict[str, StratumCounts]], rates: pd.DataFrame, taxonomy: Taxonomy
) -> pd.DataFrame:
    """Give a row for each stage, view and cell. These figures count applications, not people."""
    parts = []
    for stage, view, cells in selection_rates(rates.assign(verdict=_in_the_totals(rates))):
        stages = list(counts[view].values()) if stage == OVERALL else [counts[view][stage]]
        compared = {name: cells[name] for name in ("numerator", "denominator", "status", "verdict")}
        if (reference := reference_position(cells)) is not None:
            compared |= _compare(cells, view, stages, reference)
        parts.append(cell_keys(cells, taxonomy).join(pd.DataFrame(compared)))
    kinds = dict.fromkeys(["reference", "against", "verdict"], "str")
    kinds |= dict.fromkeys(["strata", "homogeneity_strata"], "Int64")
    table = pd.concat(parts, ignore_index=True)
    return table.reindex(columns=["stage", "view", *taxonomy.groups, *_COLUMNS]).astype(kinds)


def _compare(
    cells: pd.DataFrame, view: View, stages: list[StratumCounts], reference: int
) -> mh.Columns:
    is_reference = np.arange(len(cells)) == reference
    within, crude = _against(stages, is_reference)
    compared = _rate_ratio(within) | {"crude_rate_ratio": _rate_ratio(crude)["rate_ratio"]}
    compared["share_compared"] = divide(*(each[0].total(each[0].n) for each in (within, crude)))
    if not cells["is_reference"].iloc[reference]:
        # Had another cell come out highest, each would have been tested against that one instead.
        eligible = cells["can_be_reference"].to_numpy()
        picked = np.maximum(eligible.sum() - eligible, 1)
        compared["p_lower"] = np.minimum(compared["p_lower"] * picked, 1)
    compared["reference"] = cell_names(cells, view)[np.full(len(cells), reference)]
    compared["against"] = np.where(is_reference, np.array(None), compared["reference"])
    compared["strata"] = within[0].total(np.ones(len(within[0].cell)))
    if len(stages) == 1:
        compared |= mh.odds_ratio(within[0]) | mh.homogeneity(within[0])
        compared["p"] = mh.two_sided_p(within[0])
        compared["crude_odds_ratio"] = mh.odds_ratio(crude[0])["odds_ratio"]
        compared["crude_odds_ratio"][reference] = compared["odds_ratio"][reference] = 1
        compared["homogeneity_strata"][reference] = np.nan
    compared["strata"][reference] = np.nan
    status = _status(compared, is_reference)
    return compared | {"status": np.where(cells["rate"].isna(), cells["status"], status)}


def _in_the_totals(cells: pd.DataFrame) -> np.ndarray:
    """Restate what the search found, where the totals would have misled."""
    cells = cells.reindex(columns=list(JUDGED))
    created = (cells["basis"] == BETWEEN_STRATA) & (cells["verdict"] == "no_large_gap")
    deeper = estimate_is_below(cells["ratio"]) & ~estimate_is_below(cells["totals_ratio"])
    hidden = (cells["verdict"] == "behind") & (cells["ratio"] < 1)
    hidden &= deeper | (cells["totals_ratio"] >= 1)
    return np.select([created, hidden], [np.array("created", object), "hidden"], np.array(None))


def _rate_ratio(stages: list[mh.Tables]) -> mh.Columns:
    """Give the rate ratio and its one-sided p. Over several stages, their ratios multiply."""
    ratios, variances, null_variances = np.stack([mh.rate_ratio(s) for s in stages], axis=1)
    ratio = np.where((ratios == 0).any(axis=0), 0.0, ratios.prod(axis=0))
    if len(stages) == 1:
        variance, p = variances[0], mh.lower_p(stages[0])
    else:
        # Each variance is too small in a case that the other covers: few people, or a rate near 1.
        variance = np.maximum(variances, null_variances).sum(axis=0)
        p = ndtr(divide(np.log(np.where(ratio > 0, ratio, np.nan)), np.sqrt(variance)))
    return mh.with_interval("rate_ratio", ratio, variance) | {"p_lower": p}


def _against(
    stages: list[StratumCounts], others: np.ndarray
) -> tuple[list[mh.Tables], list[mh.Tables]]:
    """Give each stage's tables within strata, and then in the totals."""
    return [_tables(s, others) for s in stages], [_tables(s.totals(), others) for s in stages]


def _tables(counts: StratumCounts, others: np.ndarray) -> mh.Tables:
    other_k, other_n = counts.beside(others)
    tables = mh.Tables(len(others), counts.cell, counts.k, counts.n, other_k, other_n)
    return tables.where(other_n > 0)


def _status(compared: mh.Columns, is_reference: np.ndarray) -> np.ndarray:
    reasons = {
        "reference": is_reference,
        "shares no stratum with the reference": compared["strata"] == 0,
    }
    if "odds_ratio" not in compared:
        reasons["a stage has no ratio within strata"] = np.isnan(compared["rate_ratio"])
        return np.select(list(reasons.values()), list(reasons), "product of stage rate ratios")
    reasons |= {
        "no shared stratum has both outcomes": np.isnan(compared["p"]),
        "no odds ratio: it is infinite": np.isnan(compared["odds_ratio"]),
        "too few large strata to test homogeneity": np.isnan(compared["homogeneity_p"]),
    }
    return np.select(list(reasons.values()), list(reasons), "ok")


def list_stratum_results(
    counts: dict[View, dict[str, StratumCounts]],
    rates: pd.DataFrame,
    taxonomy: Taxonomy,
    any_size_reference: bool = False,
) -> pd.DataFrame:
    """Give the impact ratio within the stratum, and a test against the audit's one reference."""
    parts = []
    for stage, view, cells in selection_rates(rates):
        if stage == OVERALL or view not in counts:
            continue
        found, names = counts[view][stage], cell_names(cells, view)
        known = are_known(cells, view)
        k, n = found.k, found.n
        low, high = exact_interval(k, n)
        columns = {
            **{"stratum": found.names[found.stratum], "numerator": k, "denominator": n},
            **{"rate": k / n, "low": low, "high": high, "sparse": n < SPARSE_BELOW},
            **_impact(found, names, known[found.cell], any_size_reference),
            **_against_reference(found, names, cells),
        }
        keys = cell_keys(cells, taxonomy).iloc[found.cell].reset_index(drop=True)
        parts.append(keys.join(pd.DataFrame(columns)).iloc[found.stratum.argsort(kind="stable")])
    results = pd.concat(parts, ignore_index=True)
    texts = ["stage", "view", *taxonomy.groups, "stratum", "highest_cell", "reference", "status"]
    return results.astype(dict.fromkeys(texts, "str")).astype(dict.fromkeys(texts, "category"))


def _impact(
    found: StratumCounts, names: np.ndarray, known: np.ndarray, any_size: bool
) -> dict[str, object]:
    """Apply the audit's rule for the highest cell to every stratum at once."""
    k, n, stratum = found.k, found.n, found.stratum
    eligible = can_be_reference(n, known, any_size, stratum)
    top = highest(k / n, n, eligible, stratum)
    undefined = ~eligible[top] | (k[top] == 0)
    return {
        "highest_cell": pd.Series(names[found.cell[top]], dtype="str").mask(undefined),
        "impact_ratio": np.where(undefined, np.nan, divide(k * n[top], k[top] * n)),
        "below_four_fifths": pd.arrays.BooleanArray(
            four_fifths.is_below(k, n, k[top], n[top]), undefined | ~known
        ),
    }


def _against_reference(
    found: StratumCounts, names: np.ndarray, cells: pd.DataFrame
) -> dict[str, object]:
    reference = reference_position(cells)
    is_reference = found.cell == reference
    other_k, other_n = found.beside(np.arange(len(cells)) == reference)
    other_k, other_n = other_k + found.k * is_reference, other_n + found.n * is_reference
    p = np.where(is_reference, np.nan, fisher_p(found.k, found.n, other_k, other_n))
    declared = reference is not None and cells["is_reference"].iloc[reference]
    possible_references = 1 if declared else max(int(cells["can_be_reference"].sum()) - 1, 1)
    reasons = {
        "reference": is_reference,
        "no decisions for the reference here": other_n == 0,
        "nobody selected in the reference here": other_k == 0,
    }
    return {
        "reference": None if reference is None else names[reference],
        "reference_numerator": other_k,
        "reference_denominator": other_n,
        "rate_ratio": divide(found.k * other_n, other_k * found.n),
        "fisher_p": p,
        "p_adjusted_in_view": holm(p, int(np.isfinite(p).sum()) * possible_references),
        "status": np.select(list(reasons.values()), list(reasons), "ok"),
    }
