"""Each cell's observed rates, set against the highest, the declared reference and everyone."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Final

import numpy as np
import pandas as pd

from audit.cells import OVERALL, SPARSE_BELOW, Taxonomy, View, cell_name, view_name
from audit.stats.counts import LABELLED, over_all_jobs, tally
from audit.stats.four_fifths import fraction_is_below
from audit.stats.funnel_rate import funnel_rate
from audit.stats.membership import are_known
from audit.stats.persons import design_effect, people_in
from audit.stats.proportions import divide, proportion
from audit.stats.reference import can_be_reference, highest

NO_APPLICANTS: Final = "no applicants"
NO_RATIO: Final = (
    "no ratio: no known group to compare with",
    "no ratio: nobody selected in any reference group",
)
RATE_COLUMNS: Final = (
    *("applicants", "withdrew", "pending", "numerator", "denominator", "rate", "low", "high"),
    *("people", "effective", "weighted", "represented", "reviewed", "sparse"),
    *("can_be_reference", "is_highest", "highest_cell"),
    *("impact_ratio", "below_four_fifths", "is_reference"),
    *("reference_rate", "reference_difference", "reference_ratio"),
    *("overall_rate", "overall_difference", "overall_ratio", "status"),
)


def estimate_rates(
    counts: pd.DataFrame,
    taxonomy: Taxonomy,
    labelled_stage: str | None = None,
    any_size_reference: bool = False,
) -> pd.DataFrame:
    """Give a row for each stage, metric, view and cell. The view "" is everyone together.

    `applicants` reached the stage, and `people` made the applications in the denominator. The
    impact ratio and its columns are for selection only. Advancement is given where any are pending.
    Differences are in shares, not points, and are the cell's rate less the other. `represented` is
    how many people the denominator stands for, and `reviewed` how many have a label.
    """
    parts: dict[tuple[str, str], list[pd.DataFrame]] = {}
    counts = over_all_jobs(counts, taxonomy)
    for view in [(), *taxonomy.views]:
        for stage, metric, cells in _measure(tally(counts, taxonomy, view), view, labelled_stage):
            siblings = parts.setdefault((stage, metric), [])
            everyone = (siblings[0] if siblings else cells)["rate"].iloc[0]
            eligible = _can_be_reference(cells, view, any_size_reference)
            added = {
                **{"stage": stage, "metric": metric, "view": view_name(view)},
                **{"can_be_reference": eligible, "is_highest": False},
                **_compare(cells, taxonomy, view, everyone),
                **(_impact(cells, view, eligible) if metric == "selection" and view else {}),
            }
            siblings.append(pd.concat([cells, pd.DataFrame(added)], axis=1))
    rates = pd.concat([part for siblings in parts.values() for part in siblings], ignore_index=True)
    rates = rates.reindex(columns=["stage", "metric", "view", *taxonomy.groups, *RATE_COLUMNS])
    rates["sparse"] = rates[["applicants", "denominator", "people"]].min(axis=1) < SPARSE_BELOW
    rates["status"] = _status(rates)
    texts = dict.fromkeys([*taxonomy.groups, "highest_cell"], "str")
    return rates.astype(
        texts | {"below_four_fifths": "boolean", "reviewed": "Int64", "represented": float}
    )


def _measure(
    tallied: pd.DataFrame, view: View, labelled_stage: str | None
) -> Iterator[tuple[str, str, pd.DataFrame]]:
    kept = [*view, "applicants", "withdrew", "pending"]

    def beside(cells: pd.DataFrame, rates: pd.DataFrame, metric: str) -> pd.DataFrame:
        people = np.ceil(people_in(cells, metric) - 0.01).astype(int)
        return pd.concat([cells[kept], rates.assign(people=people)], axis=1)

    stages = {
        name: rows.reset_index(drop=True) for name, rows in tallied.groupby("stage", sort=False)
    }
    for stage, cells in stages.items():
        selection = proportion(cells, "selection")
        exact = [
            Fraction(selected, decided) if decided else None
            for selected, decided in selection[["numerator", "denominator"]].to_numpy().tolist()
        ]
        selection = selection.assign(exact=exact, represented=selection["denominator"])
        yield stage, "selection", beside(cells, selection, "selection")
        if cells["pending"].any():
            advancement = proportion(cells, "advancement")
            advancement["represented"] = advancement["denominator"]
            yield stage, "advancement", beside(cells, advancement, "advancement")
        if stage == labelled_stage:
            errors = proportion(cells, "false_negative").assign(
                represented=(cells["qualified_selected_w"] + cells["qualified_rejected_w"]).clip(0),
                reviewed=cells[list(LABELLED)].sum(axis=1),
            )
            yield stage, "false_negative", beside(cells, errors, "false_negative")
    if len(stages) > 1:
        selected, rejected, withdrew, pending = (
            np.array([cells[outcome] for cells in stages.values()])
            for outcome in ("selected", "rejected", "withdrew", "pending")
        )
        first = next(iter(stages.values()))
        first = first.assign(withdrew=withdrew.sum(axis=0), pending=pending.sum(axis=0))
        repeats = np.array([design_effect(cells) for cells in stages.values()])
        through = selected + np.array([cells["skipped"] for cells in stages.values()])
        whole = funnel_rate(through, rejected, repeats).assign(represented=through[0] + rejected[0])
        yield OVERALL, "selection", beside(first, whole, "selection")


def _compare(
    cells: pd.DataFrame, taxonomy: Taxonomy, view: View, everyone: float
) -> dict[str, object]:
    declared = taxonomy.reference_cell(view) if view else None
    is_reference = np.zeros(len(cells), dtype=bool)
    if declared:
        is_reference = (cells[list(view)].to_numpy() == declared).all(axis=1)
    reference = cells["rate"][is_reference].max()
    columns: dict[str, object] = {"is_reference": is_reference}
    for name, other in (("reference", reference), ("overall", everyone)):
        columns[f"{name}_rate"] = other
        columns[f"{name}_difference"] = cells["rate"] - other
        columns[f"{name}_ratio"] = divide(cells["rate"], other)
    return columns


def _can_be_reference(cells: pd.DataFrame, view: View, any_size: bool) -> np.ndarray:
    known = are_known(cells, view) & cells["rate"].notna()
    return can_be_reference(cells["denominator"], known, any_size)


def _impact(cells: pd.DataFrame, view: View, eligible: np.ndarray) -> dict[str, object]:
    if not eligible.any():
        return {}
    exact = cells["exact"].tolist()
    top = highest([float(rate or 0) for rate in exact], cells["denominator"], eligible)[0]
    if exact[top] == 0:
        return {}
    ratios = [None if rate is None else rate / exact[top] for rate in exact]
    return {
        "is_highest": cells.index == top,
        "highest_cell": cell_name(cells.loc[top, list(view)]),
        "impact_ratio": [np.nan if ratio is None else float(ratio) for ratio in ratios],
        "below_four_fifths": [
            fraction_is_below(ratio) if ratio is not None and known else None
            for ratio, known in zip(ratios, are_known(cells, view), strict=True)
        ],
    }


def _status(rates: pd.DataFrame) -> np.ndarray:
    selection, empty = rates["metric"] == "selection", rates["denominator"] == 0
    no_ratio = selection & (rates["view"] != "") & rates["impact_ratio"].isna()
    has_reference = rates.groupby(["stage", "metric", "view"])["can_be_reference"].transform("any")
    reasons = {
        NO_APPLICANTS: rates["applicants"] == 0,
        "no decisions": selection & empty,
        "everyone withdrew": (rates["metric"] == "advancement") & empty,
        "no decisions at a later stage": selection & rates["rate"].isna(),
        "nobody labelled qualified": empty,
        "withheld: being labelled depended on the outcome": rates["rate"].isna(),
        NO_RATIO[0]: no_ratio & ~has_reference,
        NO_RATIO[1]: no_ratio,
        "product of stage rates": selection & rates["weighted"],
        "weighted for sampling": rates["weighted"],
    }
    return np.select(list(reasons.values()), list(reasons), "ok")
