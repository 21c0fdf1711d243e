"""Who gave no answer, and how far they could move each impact ratio."""

import numpy as np
import pandas as pd

from audit.analyses.measures.artifacts import RESPONSE
from audit.cells import OVERALL, Taxonomy, View, is_unknown
from audit.stats import four_fifths
from audit.stats.membership import are_known
from audit.stats.proportions import divide
from audit.stats.rate_rows import cell_keys, cell_names, selection_rates
from audit.stats.search.clearing import CLEAR_Z
from audit.stats.within.estimates import Gaps
from audit.stats.within.ledger import Ledger
from audit.stats.within.tables import tables_of


def tabulate_response(counts: pd.DataFrame, taxonomy: Taxonomy) -> pd.DataFrame:
    """Give a row for each stage and question that anyone left unanswered, then one a stratum."""
    ledger, parts = Ledger(counts, taxonomy), []
    silent = {
        group: counts[group].isin(list(filter(is_unknown, labels))).to_numpy()
        for group, labels in taxonomy.levels.items()
    }
    stratum = ledger.key(["stratum"])
    names = ledger.values(["stratum"], stratum)["stratum"]
    for stage in ledger.stages:
        for group in (group for group in silent if silent[group].any()):
            whole = _rows(ledger, stage, silent[group], np.zeros_like(stratum))
            each = _rows(ledger, stage, silent[group], stratum).assign(stratum=names, differs=None)
            rows = pd.concat([whole, each[: len(each) * (len(names) > 1)]])
            parts.append(
                rows[rows["selected"] + rows["rejected"] > 0].assign(stage=stage, question=group)
            )
    table = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()
    return table.reindex(columns=RESPONSE.fixed_names).astype(
        {"stratum": "str", "differs": "boolean"}
    )


def _rows(ledger: Ledger, stage: str, silent: np.ndarray, place: np.ndarray) -> pd.DataFrame:
    columns: dict[str, np.ndarray] = {}
    for outcome in ("selected", "rejected"):
        decided = ledger.column(outcome) * ledger.at(stage)
        total, answered = (
            np.bincount(place, decided * flags).astype(int) for flags in (1, ~silent)
        )
        columns |= {outcome: total, f"{outcome}_answered": answered}
        columns[f"{outcome}_response"] = divide(answered, total)
    tables = tables_of(ledger.trials(stage, "selection"), silent, ~silent)
    z = Gaps(tables, place[tables.row], place.max() + 1).z
    return pd.DataFrame(columns).assign(z=z, differs=np.abs(z) > CLEAR_Z)


def bound_ratios(rates: pd.DataFrame, taxonomy: Taxonomy) -> pd.DataFrame:
    """Give a row for each decision stage, view and cell whose labels are all known.

    A person can only join a cell that agrees with the answers that they did give. The cells that
    can be the reference stay those of the observed table, but any of them can become the highest.
    """
    parts = []
    for stage, view, cells in selection_rates(rates):
        if stage != OVERALL:
            known = are_known(cells, view)
            bounds = _bound(cells, known, taxonomy, view)
            parts.append(pd.concat([cell_keys(cells, taxonomy), bounds], axis=1)[known])
    return pd.concat(parts, ignore_index=True)


def _bound(cells: pd.DataFrame, known: np.ndarray, taxonomy: Taxonomy, view: View) -> pd.DataFrame:
    k, n = cells["numerator"].to_numpy(), cells["denominator"].to_numpy()
    eligible = cells["can_be_reference"].to_numpy()
    selected, rejected = (_could_join(people, taxonomy, view) for people in (k, n - k))
    ceiling = np.where(eligible, 1, np.inf)

    raised_k, raised_n = _highest_other(k + selected, n + selected, eligible)
    worst = np.minimum(divide(k * raised_n, raised_k * (n + rejected)), ceiling)
    can_fall = four_fifths.is_below(k, n + rejected, raised_k, raised_n)

    lowered = divide(*_highest_other(k, n + rejected, eligible))
    if not taxonomy.overlaps(view):
        lowered = np.maximum(lowered, _levelled(k[eligible], n[eligible], (n - k)[~known].sum()))
    best = np.fmin(divide(divide(k + selected, n + selected), lowered), ceiling)

    below = cells["below_four_fifths"].fillna(False).to_numpy(dtype=bool)
    defined = cells["impact_ratio"].notna() & (raised_n > 0)
    bounds = pd.DataFrame(
        {
            "worst_ratio": np.where(raised_k > 0, worst, 1.0),
            "best_ratio": best,
            "could_change": pd.array(
                np.where(below, ~four_fifths.estimate_is_below(best), can_fall)
            ),
            **_tipping_points(k, n, eligible, below, selected, rejected),
            "highest_other": np.append(cell_names(cells, view), "")[_rival(k, n, eligible)],
        }
    ).where(defined, axis=0)
    changeable = bounds["could_change"].fillna(False).astype(bool)
    tipped = bounds[["needed_in_cell", "needed_in_highest"]].notna().any(axis=1)
    reasons = {
        "no other group to compare with": cells["impact_ratio"].notna() & ~defined,
        "no unknowns": defined & (n[~known].sum() == 0),
        "a change needs unknowns in other cells": changeable & ~tipped,
    }
    observed = cells[["numerator", "denominator", "sparse", "impact_ratio", "below_four_fifths"]]
    observed = observed.assign(unknown_selected=selected, unknown_rejected=rejected)
    status = np.select(list(reasons.values()), list(reasons), cells["status"])
    return pd.concat([observed, bounds.assign(status=status)], axis=1)


def _could_join(people: np.ndarray, taxonomy: Taxonomy, view: View) -> np.ndarray:
    """Count, for each cell, those in other cells who differ from it only by unknown answers."""
    grid = people.reshape([len(taxonomy.shown(group)) for group in view])
    for axis, group in enumerate(view):
        unknown = np.array([is_unknown(label) for label in taxonomy.shown(group)], dtype=bool)
        grid = grid + grid.compress(unknown, axis).sum(axis, keepdims=True)
    return np.asarray(grid.ravel() - people)


def _rival(k: np.ndarray, n: np.ndarray, eligible: np.ndarray, place: int = 0) -> np.ndarray:
    """Give each cell the position of the highest eligible other, or one past the end if none."""
    candidates = np.flatnonzero(eligible)
    ranked = candidates[np.lexsort((-n[candidates], -k[candidates] / n[candidates]))]
    ranked = np.append(ranked, [len(k)] * (place + 2))
    in_front = np.isin(np.arange(len(k)), ranked[: place + 1])
    return np.asarray(ranked[place + in_front])


def _at(positions: np.ndarray, *columns: np.ndarray) -> list[np.ndarray]:
    return [np.append(column, 0)[positions] for column in columns]


def _highest_other(k: np.ndarray, n: np.ndarray, eligible: np.ndarray) -> list[np.ndarray]:
    return _at(_rival(k, n, eligible), k, n)


def _levelled(k: np.ndarray, n: np.ndarray, rejected: int) -> float:
    """Find how low the highest rate can be brought by sharing rejections among the top cells."""
    order = np.argsort(-k / n)
    return float(np.max(k[order].cumsum() / (n[order].cumsum() + rejected), initial=0))


def _tipping_points(
    k: np.ndarray,
    n: np.ndarray,
    eligible: np.ndarray,
    below: np.ndarray,
    selected: np.ndarray,
    rejected: np.ndarray,
) -> dict[str, pd.Series]:
    """Count the fewest unknowns who carry a cell across four-fifths, if the rest stay unknown.

    They join either the cell or the highest other. Each moves `margin` by a fixed amount.
    """
    top_k, top_n, top_selected, top_rejected = _at(_rival(k, n, eligible), k, n, selected, rejected)
    next_k, next_n = _at(_rival(k, n, eligible, place=1), k, n)
    margin = four_fifths.margin(k, n, top_k, top_n)

    def fewest(each: np.ndarray, available: np.ndarray) -> pd.Series:
        steps = margin // np.maximum(each, 1)
        needed = np.where(below, -steps, steps + 1)
        return pd.Series(needed, dtype="Int64").where((each > 0) & (needed <= available))

    # Lowering the highest cell does nothing once the next one is high enough to take its place.
    top_rejected = np.where(four_fifths.is_below(k, n, next_k, next_n), 0, top_rejected)
    return {
        "needed_in_cell": fewest(
            np.where(
                below,
                four_fifths.margin(1, 1, top_k, top_n),
                -four_fifths.margin(0, 1, top_k, top_n),
            ),
            np.where(below, selected, rejected),
        ),
        "needed_in_highest": fewest(
            np.where(below, four_fifths.margin(k, n, 0, 1), -four_fifths.margin(k, n, 1, 1)),
            np.where(below, top_rejected, top_selected),
        ),
    }
