"""Each cell's result in each stratum where it had a decision."""

import numpy as np
import pandas as pd

from audit.analyses.strata.counts import StratumCounts
from audit.cells import OVERALL, SPARSE_BELOW, Taxonomy, View
from audit.stats import four_fifths
from audit.stats.hypergeometric import fisher_p
from audit.stats.membership import are_known
from audit.stats.proportions import divide, exact_interval
from audit.stats.rate_rows import cell_keys, cell_names, reference_position, selection_rates
from audit.stats.reference import can_be_reference, highest
from audit.stats.two_rates import holm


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
