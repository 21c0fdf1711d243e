"""The evidence beside each impact ratio: intervals, tests and shortfalls."""

import numpy as np
import pandas as pd

from audit.cells import OVERALL, Taxonomy
from audit.stats import four_fifths
from audit.stats.hypergeometric import fisher_p
from audit.stats.proportions import divide
from audit.stats.rate_rows import cell_keys, highest_position, selection_rates
from audit.stats.two_rates import holm, ratio_interval, score_z


def weigh_evidence(rates: pd.DataFrame, taxonomy: Taxonomy) -> pd.DataFrame:
    """Set every cell against the highest in its view, at each decision stage."""
    parts = [
        pd.concat([cell_keys(cells, taxonomy), _weigh(cells, taxonomy.overlaps(view))], axis=1)
        for stage, view, cells in selection_rates(rates)
        if stage != OVERALL
    ]
    return pd.concat(parts, ignore_index=True)


def _weigh(cells: pd.DataFrame, overlapping: bool) -> pd.DataFrame:
    k, n = cells["numerator"].to_numpy(), cells["denominator"].to_numpy()
    top = highest_position(cells)
    top_k, top_n = (np.full_like(k, 0 if top is None else side[top]) for side in (k, n))
    compared = cells["impact_ratio"].notna() & ~cells["is_highest"]
    low, high = ratio_interval(k, n, top_k, top_n)
    p = np.where(compared, fisher_p(k, n, top_k, top_n), np.nan)
    pairs = _possible_pairs(cells)
    tests = pd.DataFrame(
        {
            "ratio_low": low,
            "ratio_high": high,
            "difference_points": 100 * (divide(k, n) - divide(top_k, top_n)),
            "z": score_z(k, n, top_k, top_n),
            "fisher_p": p,
            "comparisons": pd.array(np.full(len(k), pairs), "Int64"),
            "p_adjusted_in_view": holm(p, pairs),
            **_shortfalls(k, n, top_k, top_n),
            **_one_swap(k, n, top_k, top_n),
        }
    ).where(compared, axis=0)
    reasons = {
        "highest rate": cells["is_highest"],
        "no z: everyone in both cells was selected": compared & tests["z"].isna(),
        "cells can share people, so the tests are cautious": compared & overlapping,
    }
    observed = cells[["numerator", "denominator", "rate", "sparse", "highest_cell"]].assign(
        highest_numerator=pd.Series(top_k, dtype="Int64").where(top_n > 0),
        highest_denominator=pd.Series(top_n, dtype="Int64").where(top_n > 0),
        impact_ratio=cells["impact_ratio"],
        below_four_fifths=cells["below_four_fifths"],
    )
    status = np.select(list(reasons.values()), list(reasons), cells["status"])
    return pd.concat([observed, tests.assign(status=status)], axis=1)


def _possible_pairs(cells: pd.DataFrame) -> int:
    """Count the pairs that could have been tested, had another cell come out highest."""
    candidates = int(cells["can_be_reference"].sum())
    others = int(cells["rate"].notna().sum()) - candidates
    return candidates * (candidates - 1) // 2 + candidates * others


def _shortfalls(
    k: np.ndarray, n: np.ndarray, top_k: np.ndarray, top_n: np.ndarray
) -> dict[str, object]:
    behind = np.maximum(top_k * n - k * top_n, 0)
    to_four_fifths = four_fifths.shortfall(k, n, top_k, top_n)
    return {
        "shortfall_total_fixed": divide(behind, n + top_n),
        "shortfall_to_highest": divide(behind, top_n),
        "shortfall_to_four_fifths": to_four_fifths,
        "selections_to_four_fifths": pd.array(
            np.ceil(np.nan_to_num(to_four_fifths)).astype(int), "Int64"
        ),
    }


def _one_swap(
    k: np.ndarray, n: np.ndarray, top_k: np.ndarray, top_n: np.ndarray
) -> dict[str, object]:
    """Move one selection from the highest cell to this one, or back if it is not below."""
    below = four_fifths.is_below(k, n, top_k, top_n)
    moved = np.where(below, 1, -np.minimum(k, top_k < top_n))
    crosses = four_fifths.is_below(k + moved, n, top_k - moved, top_n) != below
    reverses = (k * top_n < top_k * n) & ((k + 1) * top_n > (top_k - 1) * n)
    return {
        "one_swap_reverses_order": pd.array(reverses),
        "one_swap_crosses_four_fifths": pd.array(crosses),
    }
