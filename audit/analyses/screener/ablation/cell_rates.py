"""Each cell's rates before and after a scenario, and what becomes of its gap to the others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.screener.ablation.gaps import Counts, ScenarioGaps, Tallies, at_most
from audit.cells import SPARSE_BELOW, Taxonomy, View, view_name
from audit.stats.counts import MEASURES, count_cells, tally
from audit.stats.paired import paired_change, reverse
from audit.stats.proportions import proportion

PREFIXES: Final = {"selection": "selection", "false_negative": "fnr"}


@dataclass(frozen=True)
class ScreenedPeople:
    """The applications that got a decision at the screener's stage."""

    passed: np.ndarray
    cells: pd.DataFrame
    labels: pd.DataFrame | None
    taxonomy: Taxonomy
    person: np.ndarray
    weight: np.ndarray
    """How many applications each one's new scores stand for. It is 1 unless they were sampled."""

    block: np.ndarray

    def count(self, sizes: np.ndarray) -> pd.DataFrame:
        """Count by block and recorded outcome, with each application as often as its size."""
        if not len(sizes):
            nobody = {group: levels[:1] for group, levels in self.taxonomy.levels.items()}
            return pd.DataFrame(nobody | {"stage": "", "stratum": ""} | dict.fromkeys(MEASURES, 0))
        outcome = pd.Categorical.from_codes(self.passed.astype(int), ["rejected", "selected"])
        people = pd.DataFrame({"stratum": self.block, "people": sizes.astype(int)})
        return count_cells(people, self.cells, pd.DataFrame({"": outcome}), self.labels, "")

    def count_ties(self) -> pd.DataFrame:
        """Count each application once for every one whose new result is tied to its own."""
        tied = pd.Series(self.weight).groupby(self.person).transform("sum").to_numpy()
        return self.count(self.weight * tied)

    def members(self, cell: Mapping[str, str], rows: np.ndarray) -> np.ndarray:
        inside = np.ones(len(rows), dtype=bool)
        for group, label in cell.items():
            column = self.cells[group].array
            shown = column.categories.isin(self.taxonomy.shown(group)[label])
            inside &= shown[column.codes[rows]]
        return inside

    def tallies(self, tables: Sequence[pd.DataFrame]) -> list[pd.DataFrame]:
        """Tally several counts tables in one pass. In each, the total comes before the views."""
        finest = list(self.taxonomy.groups)
        summed = (table.groupby(finest)[list(MEASURES)].sum().reset_index() for table in tables)
        counts = pd.concat([table.assign(stage=index) for index, table in enumerate(summed)])
        views: list[View] = [(), *self.taxonomy.views]
        stacked = pd.concat(
            tally(counts, self.taxonomy, v).assign(view=view_name(v)) for v in views
        )
        groups = dict.fromkeys(self.taxonomy.groups, "str")
        stacked = stacked.reindex(columns=["stage", "view", *groups, "applicants", *MEASURES])
        return [rows.reset_index(drop=True) for _, rows in stacked.astype(groups).groupby("stage")]


def gather(
    screened: pd.DataFrame, cells: pd.DataFrame, labels: pd.DataFrame | None, taxonomy: Taxonomy
) -> ScreenedPeople:
    def decided(frame: pd.DataFrame) -> pd.DataFrame:
        return frame.iloc[screened["row"]].reset_index(drop=True)

    labelled = None if labels is None else decided(labels)
    passed, *rest = (screened[name].to_numpy() for name in ("passed", "person", "weight", "block"))
    return ScreenedPeople(passed, decided(cells), labelled, taxonomy, *rest)


class Record:
    """The decisions as recorded, tallied once for every scenario."""

    def __init__(self, screened_people: ScreenedPeople) -> None:
        everyone = screened_people.count(np.ones(len(screened_people.passed)))
        counts = Counts(everyone, screened_people.count_ties())
        self.people = screened_people
        self.before, self.ties = screened_people.tallies(counts)
        self.gaps = {
            m: ScenarioGaps(screened_people.taxonomy, self.before, counts, m) for m in PREFIXES
        }


def compare_scenario(record: Record, is_flipped: np.ndarray, scenarios: int) -> pd.DataFrame:
    """Give a row for each view and cell. `scenarios` is how many are being tried in all."""
    screened_people, before = record.people, record.before
    flips = screened_people.count(screened_people.weight * is_flipped)
    flipped = at_most(screened_people.tallies([flips])[0], before)
    tallies, groups = Tallies(before, flipped, record.ties), list(screened_people.taxonomy.groups)
    columns = {
        "applicants": before["applicants"],
        "changed": flipped["applicants"],
        "newly_selected": flipped["rejected"],
        "newly_rejected": flipped["selected"],
        "qualified_newly_selected": flipped["qualified_rejected"],
        "qualified_newly_rejected": flipped["qualified_selected"],
    }
    for metric, prefix in PREFIXES.items():
        measured = _rates(tallies, metric)
        measured |= record.gaps[metric].measure(flips, scenarios)
        columns |= {f"{prefix}_{name}": values for name, values in measured.items()}
    table = pd.concat([before[["view", *groups]], pd.DataFrame(columns)], axis=1)
    reasons = {
        "no decisions": table["applicants"] == 0,
        "no false-negative rate: no labels for this stage": screened_people.labels is None,
        "no false-negative rate: nobody labelled qualified": table["fnr_denominator"] == 0,
        "no false-negative rate: being labelled depended on the outcome": table[
            "fnr_before"
        ].isna(),
    }
    status = np.select([np.broadcast_to(c, len(table)) for c in reasons.values()], [*reasons], "ok")
    return table.assign(sparse=table["applicants"] < SPARSE_BELOW, status=status)


def _rates(tallies: Tallies, metric: str) -> dict[str, object]:
    columns: dict[str, object] = {}
    before, flipped = tallies.independent
    moments = {
        "before": (tallies.before, before),
        "after": (reverse(tallies.before, tallies.flipped), reverse(before, flipped)),
    }
    for moment, (counted, independent) in moments.items():
        rate, ends = proportion(counted, metric), proportion(independent, metric)
        columns |= {"denominator": rate["denominator"], f"{moment}_numerator": rate["numerator"]}
        columns |= {moment: rate["rate"], **{f"{moment}_{e}": ends[e] for e in ("low", "high")}}
    change = paired_change(before, flipped, metric)
    low, high = change.interval()
    columns |= {"change": change.value, "change_low": low.clip(-1), "change_high": high.clip(max=1)}
    return columns | ({"weighted": rate["weighted"]} if metric != "selection" else {})
