"""Put simulated applicants through a packet, and count the labels as an audit does."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from audit.analyses.labels.applicants import Applicants
from audit.analyses.labels.key import PacketKey
from audit.analyses.labels.labelling import label_applicants
from audit.analyses.labels.packet import planning
from audit.analyses.labels.packet.recording import record_wave
from audit.cells import Taxonomy, view_name
from audit.stats.counts import LABELS, OUTCOMES, Counted, count_applications, tally
from audit.stats.proportions import proportion
from audit.stats.rates import estimate_rates

WAVES = 3


@dataclass(frozen=True)
class World:
    """`people` has `rejected`, `qualified` and the groups, and may have `score`, `stratum`,
    `person` and `applied`."""

    people: pd.DataFrame
    taxonomy: Taxonomy

    @cached_property
    def applicants(self) -> Applicants:
        """Everyone, with the label that a review would give."""
        people, levels = self.people, self.taxonomy.levels
        unless_given = {"stratum": "", "person": np.arange(len(people)), "period": ""}
        records = pd.DataFrame(unless_given | {k: people[k] for k in unless_given if k in people})
        records = records.join(people.filter(["applied"]))
        records = records.assign(id=np.arange(len(people)).astype(str), people=1)
        cells = pd.DataFrame({g: pd.Categorical(people[g], levels[g]) for g in levels})
        outcome = pd.Categorical.from_codes(people["rejected"].astype(int), OUTCOMES)
        label = people["label"] if "label" in people else np.where(people["qualified"], *LABELS[:2])
        return Applicants(
            records,
            cells,
            pd.Series(outcome, name="screen"),
            pd.Series(pd.Categorical(label, LABELS)),
            people.get("score"),
        )

    def reviewed(self, chosen: np.ndarray | pd.Series) -> Applicants:
        label = self.applicants.label.where(chosen, "unreviewed")
        return replace(self.applicants, label=label)

    def returned(self, key: PacketKey) -> Applicants:
        return self.reviewed(self.applicants.people["id"].isin(key.tokens.values()))

    def count(self, labels: pd.DataFrame) -> pd.DataFrame:
        return self.counted(labels).counts

    def counted(self, labels: pd.DataFrame) -> Counted:
        everyone = self.applicants
        return count_applications(
            everyone.people, everyone.cells, everyone.outcome.to_frame(), labels, "screen"
        )

    def rates(self, counts: pd.DataFrame, view: tuple[str, ...] | None = None) -> pd.DataFrame:
        cells = tally(counts, self.taxonomy, self.taxonomy.groups if view is None else view)
        return proportion(cells, "false_negative").assign(applicants=cells["applicants"])

    def pooled(self, counts: pd.DataFrame, seed: int) -> pd.DataFrame:
        """Give the pooled `rate`, `low` and `high` of the same cells as `rates`."""
        from benchmarks.pooling import quickly_pooled

        raw = estimate_rates(counts, self.taxonomy, "screen")
        rows = quickly_pooled(counts, self.taxonomy, raw, "screen", "false_negative", seed)
        rows = rows[rows["view"] == view_name(self.taxonomy.groups)].reset_index(drop=True)
        return rows[["pooled", "pooled_low", "pooled_high"]].set_axis(
            ["rate", "low", "high"], axis=1
        )

    @cached_property
    def census(self) -> pd.DataFrame:
        """The counts if everyone is reviewed."""
        return self.count(pd.DataFrame({"label": self.applicants.label, "weight": 1.0}))

    def labels(self, key: PacketKey) -> pd.DataFrame:
        return label_applicants(self.returned(key), key=key).labels

    def even_packet(self, per_cell: int, seed: int) -> PacketKey:
        return self._record(None, planning.plan_even_draw(self.applicants, per_cell, seed), seed)

    def waves(self, budget: int, seed: int) -> list[PacketKey]:
        """Give the key as it stands after each wave."""
        first = planning.plan_first_wave(self.applicants, budget, WAVES, seed)
        keys = [self._record(None, first, seed)]
        while len(keys) < WAVES:
            plan = planning.plan_next_wave(self.returned(keys[-1]), keys[-1], budget, WAVES)
            keys.append(self._record(keys[-1], plan, seed))
        return keys

    def _record(self, key: PacketKey | None, plan: planning.WavePlan, seed: int) -> PacketKey:
        nothing_shown = pd.DataFrame(index=self.applicants.people["id"].iloc[plan.drawn])
        unused = {"per_cell": None, "budget": None, "reviewers": [], "rubric_sha256": ""}
        return record_wave(
            key, plan, nothing_shown, stage="screen", seed=seed, names_removed=False, **unused
        )


def covered(rates: pd.DataFrame, truth: np.ndarray | pd.Series) -> float:
    """Give the share of the intervals that hold the truth."""
    inside = (rates["low"] <= truth) & (truth <= rates["high"])
    return float(inside[rates["low"].notna() & ~np.isnan(truth)].mean())


def world(people: pd.DataFrame, *groups: str, like: World | None = None) -> World:
    levels = {group: sorted(people[group].unique()) for group in groups}
    views = list(dict.fromkeys([*((group,) for group in groups), groups]))
    taxonomy = like.taxonomy if like else Taxonomy(levels=levels, views=views)
    return World(people.reset_index(drop=True), taxonomy)
