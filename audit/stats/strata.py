"""Compare each cell with the reference within strata, beside the same comparison of totals."""

from typing import Final

import numpy as np
import pandas as pd

from audit.cells import OVERALL, Taxonomy, View
from audit.stats import mantel_haenszel as mh
from audit.stats.rate_rows import cell_keys, cell_names, reference_position, selection_rates
from audit.stats.strata_verdict import HIDDEN, judge
from audit.stats.stratum_counts import StratumCounts

_COLUMNS: Final = (
    *("reference", "numerator", "denominator", "strata", "crude_odds_ratio", "odds_ratio"),
    *("odds_ratio_low", "odds_ratio_high", "p", "homogeneity_p", "homogeneity_strata", "against"),
    *("crude_rate_ratio", "rate_ratio", "rate_ratio_low", "rate_ratio_high", "share_compared"),
    *("p_lower", "verdict", "status"),
)


def compare_within_strata(
    counts: dict[View, dict[str, StratumCounts]], rates: pd.DataFrame, taxonomy: Taxonomy
) -> pd.DataFrame:
    """Give a row for each stage, view and cell.

    The rate ratios, `p_lower` and `verdict` are against the cell named in `against`. That is the
    reference, except in the reference's own row: the totals may favour the very cell that is
    behind within strata, so it is set against the other cells that could have been the reference.
    """
    parts = []
    for stage, view, cells in selection_rates(rates):
        stages = list(counts[view].values()) if stage == OVERALL else [counts[view][stage]]
        compared = {name: cells[name] for name in ("numerator", "denominator", "status")}
        if (reference := reference_position(cells)) is not None:
            compared |= _compare(cells, cell_names(cells, view), stages, reference)
        parts.append(cell_keys(cells, taxonomy).join(pd.DataFrame(compared)))
    kinds = dict.fromkeys(["reference", "against", "verdict"], "str")
    kinds |= dict.fromkeys(["strata", "homogeneity_strata"], "Int64")
    table = pd.concat(parts, ignore_index=True)
    return table.reindex(columns=["stage", "view", *taxonomy.groups, *_COLUMNS]).astype(kinds)


def _compare(
    cells: pd.DataFrame, names: np.ndarray, stages: list[StratumCounts], reference: int
) -> mh.Columns:
    within = [_tables(counts, reference, len(cells)) for counts in stages]
    crude = [_tables(counts.totals(), reference, len(cells)) for counts in stages]
    eligible = cells["can_be_reference"].to_numpy()
    is_reference = np.arange(len(cells)) == reference

    # Had another cell come out highest, each would have been tested against that one instead.
    declared = cells["is_reference"].iloc[reference]
    compared = judge(within, crude, 1 if declared else np.maximum(eligible.sum() - eligible, 1))
    compared["reference"] = names[np.full(len(cells), reference)]
    compared["against"] = compared["reference"].copy()
    compared["against"][reference] = None
    if (rivals := eligible & ~is_reference).any():
        own = judge(_reversed(within, rivals), _reversed(crude, rivals), rivals.sum())
        hidden = own["verdict"] == HIDDEN
        rank = np.where(hidden, own["p_lower"], 2 - cells["rate"].to_numpy())
        rival = np.flatnonzero(rivals)[rank[rivals].argmin()]
        for name, values in (own | {"against": names}).items():
            compared[name][reference] = values[rival]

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


def _tables(counts: StratumCounts, reference: int, cells: int) -> mh.Tables:
    other_k, other_n = counts.of_cell(reference)
    tables = mh.Tables(cells, counts.cell, counts.k, counts.n, other_k, other_n)
    return tables.where((other_n > 0) & (counts.cell != reference))


def _reversed(stages: list[mh.Tables], rivals: np.ndarray) -> list[mh.Tables]:
    return [tables.where(rivals[tables.cell]).swapped() for tables in stages]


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
