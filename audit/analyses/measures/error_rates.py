"""Error rates and predictive values for each cell, and the widest gaps between cells."""

from typing import Final

import numpy as np
import pandas as pd

from audit.cells import Taxonomy, View, view_groups, view_name
from audit.stats.counts import OUTCOMES, over_all_jobs, tally
from audit.stats.membership import ViewCells, are_known
from audit.stats.proportions import proportion
from audit.stats.rate_rows import cell_names
from audit.stats.rate_status import describe
from audit.stats.within.means import Means, in_points, number_records, with_labels

# Each metric, and why it is undefined when its denominator is empty.
_METRICS: Final = {
    "selection": "no decisions",
    "qualified": "nobody labelled",
    "false_negative": "nobody labelled qualified",
    "false_positive": "nobody labelled unqualified",
    "positive_predictive": "nobody labelled was selected",
    "negative_predictive": "nobody labelled was rejected",
}
_GAPS: Final = {
    "demographic_parity": ["selection"],
    "equal_opportunity": ["false_negative"],
    "equalised_odds": ["false_negative", "false_positive"],
    "predictive_parity": ["positive_predictive"],
    "base_rate": ["qualified"],
}


def estimate_error_rates(counts: pd.DataFrame, taxonomy: Taxonomy, stage: str) -> pd.DataFrame:
    """Give a row for each metric, view and cell. The view "" is everyone together."""
    counts, parts = over_all_jobs(counts[counts["stage"] == stage], taxonomy), []
    for view in [(), *taxonomy.views]:
        cells = tally(counts, taxonomy, view)
        for metric, when_empty in _METRICS.items():
            rates = _qualified_share(cells) if metric == "qualified" else proportion(cells, metric)
            keys = cells[["stage", *view]].assign(metric=metric, view=view_name(view))
            parts.append(pd.concat([keys, describe(rates, when_empty)], axis=1))
    return _in_order(pd.concat(parts, ignore_index=True), ["stage", "metric", "view"], taxonomy)


def _qualified_share(cells: pd.DataFrame) -> pd.DataFrame:
    """Estimate the base rate, which is the predictive value of selecting everyone."""
    everyone = {
        f"{label}selected{sums}": cells[f"{label}selected{sums}"] + cells[f"{label}rejected{sums}"]
        for label in ("", "qualified_", "unqualified_")
        for sums in ("", "_w", "_w2")
    }
    everyone["both_selected_w2"] = cells["both_selected_w2"] + cells["both_rejected_w2"]
    nobody = dict.fromkeys(("rejected", "qualified_rejected", "unqualified_rejected"), 0)
    return proportion(cells.assign(**everyone, **nobody), "positive_predictive")


def _in_order(table: pd.DataFrame, first: list[str], taxonomy: Taxonomy) -> pd.DataFrame:
    keys = [*first, *taxonomy.groups]
    ordered = table.reindex(columns=[*keys, *table.columns.difference(keys, sort=False)])
    return ordered.astype(dict.fromkeys(taxonomy.groups, "str"))


def widest_gaps(error_rates: pd.DataFrame) -> pd.DataFrame:
    """Give each view's highest rate less its lowest.

    The scope `all` takes every cell that has a rate, as Fairlearn does where it has denominators.
    `established` leaves out sparse and unknown cells, which would otherwise set most gaps.
    """
    rows = []
    of_cells = error_rates[error_rates["view"] != ""]
    for (stage, name), cells in of_cells.groupby(["stage", "view"], sort=False):
        view = view_groups(name)
        cells = cells[cells["rate"].notna()]
        unknown = ~are_known(cells, view)
        for scope, chosen in (("all", cells), ("established", cells[~unknown & ~cells["sparse"]])):
            rows += [
                {"stage": stage, "view": name, "measure": measure, "scope": scope}
                | _widest(chosen, view, metrics)
                for measure, metrics in _GAPS.items()
            ]
    ends = [
        f"{end}_{part}"
        for end in ("highest", "lowest")
        for part in ("cell", "rate", "numerator", "denominator")
    ]
    columns = ["stage", "view", "measure", "scope", "gap", "metric", "cells", *ends, "status"]
    whole = [column for column in columns if column.endswith(("ator", "cells"))]
    return pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(whole, "Int64"))


def _widest(cells: pd.DataFrame, view: View, metrics: list[str]) -> dict[str, object]:
    candidates = [cells[cells["metric"] == metric] for metric in metrics]
    if min(map(len, candidates)) < 2:
        return {"status": "fewer than two cells have a rate"}
    rates = max(candidates, key=lambda rates: np.ptp(rates["rate"].to_numpy()))
    ends = rates.sort_values("rate", kind="stable").iloc[[-1, 0]]
    gap: dict[str, object] = {"gap": np.ptp(ends["rate"].to_numpy()), "cells": len(rates)}
    for position, end in enumerate(("highest", "lowest")):
        gap[f"{end}_cell"] = cell_names(ends, view)[position]
        for part in ("rate", "numerator", "denominator"):
            gap[f"{end}_{part}"] = ends[part].iloc[position]
    return gap | {"metric": rates["metric"].iloc[0], "status": "ok"}


def differences_within_jobs(
    people: pd.DataFrame,
    cells: pd.DataFrame,
    outcomes: pd.Series,
    labels: pd.DataFrame,
    taxonomy: Taxonomy,
) -> pd.DataFrame:
    """Leave out selection and false negatives, so that a finding has one comparison."""
    records, finest = number_records(people, cells, outcomes, taxonomy.unit_names)
    decided = outcomes.isin(OUTCOMES[:2]) & (people["people"] > 0)
    records = with_labels(records.assign(selected=outcomes == OUTCOMES[0])[decided], labels)
    selected, qualified = records["selected"], records["qualified"]
    among_and_event = {
        "qualified": (qualified | ~qualified, qualified),
        "false_positive": (~qualified, selected),
        "positive_predictive": (selected, qualified),
        "negative_predictive": (~selected, ~qualified),
    }
    means = {
        m: Means(records[among], event[among]) for m, (among, event) in among_and_event.items()
    }
    parts = []
    for view in taxonomy.views:
        shown = ViewCells.of(finest, taxonomy, view)
        for metric, each in means.items():
            gap = in_points(each.gaps(shown), "within_jobs")
            parts.append(shown.labels.join(gap).assign(metric=metric, view=view_name(view)))
    return pd.concat(parts, ignore_index=True)
