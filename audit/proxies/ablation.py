"""Each cell's rates before and after a scenario, and what becomes of its gap to the others."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np
import pandas as pd

from audit.cells import SPARSE_BELOW, Taxonomy, View, cell_name, view_name
from audit.counting.proportions import proportion
from audit.counting.table import LABELLED, MEASURES, WEIGHTED, count_cells, tally
from audit.proxies.paired import ALPHA, gap, paired_change

PREFIXES: Final = {"selection": "selection", "false_negative": "fnr"}
# A gap counts as narrowed only if this share of it goes, however sure the evidence.
_MATERIAL: Final = 0.1
_OPPOSITE: Final = {
    column.replace(one, other): column
    for column in ("selected", "rejected", *LABELLED, *WEIGHTED)
    for one, other in (("selected", "rejected"), ("rejected", "selected"))
    if one in column
}


@dataclass(frozen=True)
class Audience:
    """The people who got a decision at the screener's stage."""

    passed: np.ndarray
    cells: pd.DataFrame
    labels: pd.DataFrame | None
    taxonomy: Taxonomy

    def count(self, flips: np.ndarray) -> pd.DataFrame:
        """Count by recorded outcome, with those who flip as a stratum of their own."""
        stratum = pd.Categorical.from_codes(flips.astype(int), ["same", "flipped"])
        outcome = pd.Categorical.from_codes(self.passed.astype(int), ["rejected", "selected"])
        people = pd.DataFrame({"stratum": stratum, "people": 1})
        if not len(flips):
            nobody = {group: levels[:1] for group, levels in self.taxonomy.levels.items()}
            return pd.DataFrame(nobody | {"stage": "", "stratum": ""} | dict.fromkeys(MEASURES, 0))
        return count_cells(people, self.cells, pd.DataFrame({"": outcome}), self.labels, "")

    def tallies(self, tables: Sequence[pd.DataFrame]) -> list[pd.DataFrame]:
        """Tally several counts tables in one pass. In each, the total comes before the views."""
        counts = pd.concat([table.assign(stage=index) for index, table in enumerate(tables)])
        views: list[View] = [(), *self.taxonomy.views]
        stacked = pd.concat(
            tally(counts, self.taxonomy, v).assign(view=view_name(v)) for v in views
        )
        groups = dict.fromkeys(self.taxonomy.groups, "str")
        stacked = stacked.reindex(columns=["stage", "view", *groups, "applicants", *MEASURES])
        return [rows.reset_index(drop=True) for _, rows in stacked.astype(groups).groupby("stage")]


def gather(
    screened: pd.DataFrame, cells: pd.DataFrame, labels: pd.DataFrame | None, taxonomy: Taxonomy
) -> Audience:
    def decided(frame: pd.DataFrame) -> pd.DataFrame:
        return frame.iloc[screened["row"]].reset_index(drop=True)

    labelled = None if labels is None else decided(labels)
    return Audience(screened["passed"].to_numpy(), decided(cells), labelled, taxonomy)


def only_flips(counts: pd.DataFrame) -> pd.DataFrame:
    flipped = counts.copy()
    flipped.loc[counts["stratum"] != "flipped", list(MEASURES)] = 0
    return flipped


def reverse(before: pd.DataFrame, flipped: pd.DataFrame) -> pd.DataFrame:
    """Tally the decisions as they stand after the flips."""
    return before.assign(
        **{own: before[own] - flipped[own] + flipped[other] for own, other in _OPPOSITE.items()}
    )


def compare_scenario(
    audience: Audience, before: pd.DataFrame, flipped: pd.DataFrame, scenarios: int
) -> pd.DataFrame:
    """Give a row for each view and cell. `scenarios` is how many are being tried in all."""
    groups = list(audience.taxonomy.groups)
    columns = {
        "applicants": before["applicants"],
        "changed": flipped["applicants"],
        "newly_selected": flipped["rejected"],
        "newly_rejected": flipped["selected"],
        "qualified_newly_selected": flipped["qualified_rejected"],
        "qualified_newly_rejected": flipped["qualified_selected"],
    }
    after = reverse(before, flipped)
    for metric, prefix in PREFIXES.items():
        measured = _rates(before, flipped, after, metric)
        measured |= _gaps(audience.taxonomy, before, flipped, metric, scenarios)
        columns |= {f"{prefix}_{name}": values for name, values in measured.items()}
    table = pd.concat([before[["view", *groups]], pd.DataFrame(columns)], axis=1)
    reasons = {
        "no decisions": table["applicants"] == 0,
        "no false-negative rate: no labels for this stage": audience.labels is None,
        "no false-negative rate: nobody labelled qualified": table["fnr_denominator"] == 0,
        "no false-negative rate: being labelled depended on the outcome": table[
            "fnr_before"
        ].isna(),
    }
    status = np.select([np.broadcast_to(c, len(table)) for c in reasons.values()], [*reasons], "ok")
    return table.assign(sparse=table["applicants"] < SPARSE_BELOW, status=status)


def _rates(
    before: pd.DataFrame, flipped: pd.DataFrame, after: pd.DataFrame, metric: str
) -> dict[str, object]:
    columns: dict[str, object] = {}
    for moment, cells in (("before", before), ("after", after)):
        rate = proportion(cells, metric)
        columns |= {"denominator": rate["denominator"], f"{moment}_numerator": rate["numerator"]}
        columns |= {moment: rate["rate"], **{f"{moment}_{e}": rate[e] for e in ("low", "high")}}
    change = paired_change(before, flipped, metric)
    low, high = change.interval()
    columns |= {"change": change.value, "change_low": low.clip(-1), "change_high": high.clip(max=1)}
    return columns | ({"weighted": rate["weighted"]} if metric != "selection" else {})


def _gaps(
    taxonomy: Taxonomy, before: pd.DataFrame, flipped: pd.DataFrame, metric: str, scenarios: int
) -> dict[str, object]:
    reference = _reference_rows(taxonomy, before, metric)

    def others(cells: pd.DataFrame) -> pd.DataFrame:
        sums = cells[list(MEASURES)].to_numpy(dtype=float)
        rest = (sums[0] - sums).round(5)
        return pd.DataFrame(np.where(reference[:, None] > 0, sums[reference], rest), None, MEASURES)

    theirs, their_flips = others(before), others(flipped)
    pairs = {
        "before": (before, theirs),
        "after": (reverse(before, flipped), reverse(theirs, their_flips)),
    }
    columns: dict[str, np.ndarray] = {}
    for moment, pair in pairs.items():
        names = (f"gap_{moment}{ending}" for ending in ("", "_low", "_high"))
        columns |= dict(zip(names, gap(*pair, metric), strict=True))
    change = paired_change(before, flipped, metric) - paired_change(theirs, their_flips, metric)
    columns["gap_change_low"], columns["gap_change_high"] = change.interval()

    # Harm is a higher false-negative rate, or a lower selection rate.
    def least(low: np.ndarray, high: np.ndarray) -> np.ndarray:
        return -high if metric == "selection" else low

    alpha = ALPHA / max(1, int(np.isfinite(columns["gap_before"]).sum()))
    was, remains = (least(*gap(*pair, metric, alpha)[1:]) > 0 for pair in pairs.values())
    low, high = change.interval(ALPHA / max(1, int(was.sum()) * scenarios))
    material = np.abs(change.value) >= _MATERIAL * np.abs(columns["gap_before"])
    narrows = was & material & (least(-high, -low) > 0)
    still_seen = least(columns["gap_after_low"], columns["gap_after_high"]) > 0
    halved = np.abs(change.value) >= np.abs(columns["gap_before"]) / 2
    effects = {
        "closes": narrows & halved & ~still_seen,
        "narrows": narrows,
        "widens": was & material & (least(low, high) > 0),
        "persists": was,
        "appears": remains & (least(*change.interval(alpha)) > 0),
    }
    effect = pd.Series(np.select(list(effects.values()), list(effects), ""), dtype="str")
    groups = before[list(taxonomy.groups)]
    names_by_row = {row: cell_name(groups.iloc[row].dropna()) for row in np.unique(reference)}
    compared = pd.Series(reference).map(names_by_row | {0: "everyone else"}).astype("str")
    undefined = (reference == np.arange(len(before))) | np.isnan(columns["gap_before"])
    return {
        "compared_with": compared.mask(undefined),
        **{name: np.where(undefined, np.nan, values) for name, values in columns.items()},
        "effect": effect.mask(effect == ""),
    }


def _reference_rows(taxonomy: Taxonomy, before: pd.DataFrame, metric: str) -> np.ndarray:
    """Find each row's declared reference. Zero stands for everyone else, which is used where
    there is none, or it is too small to compare with."""
    rows = np.zeros(len(before), dtype=int)
    usable = proportion(before, metric)["denominator"].to_numpy() >= SPARSE_BELOW
    for view in taxonomy.views:
        if declared := taxonomy.reference_cell(view):
            in_view = (before["view"] == view_name(view)).to_numpy()
            matches = in_view & usable & (before[list(view)].to_numpy() == declared).all(axis=1)
            rows[in_view] = matches.argmax()
    return rows
