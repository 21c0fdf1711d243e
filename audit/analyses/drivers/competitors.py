"""A finding's applications beside their competitors', one by one, in the audit's own blocks."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from audit.analyses.findings.artifacts import Disparity
from audit.cells import OVERALL, Taxonomy
from audit.stats import jobs
from audit.stats.clustered import centred
from audit.stats.codes import combine, renumber
from audit.stats.proportions import divide


@dataclass(frozen=True)
class Competitors:
    """The decisions in blocks that hold both sides. Every array has an item for each."""

    row: np.ndarray
    """The application's position in the records. In a whole funnel it has one for each stage."""

    stage: np.ndarray
    """Its position among the stages."""

    block: np.ndarray
    person: np.ndarray
    inside: np.ndarray
    passed: np.ndarray
    is_pending: np.ndarray
    people: np.ndarray
    """How many applications a record is, which is 1 except in a table of counts."""

    weight: np.ndarray
    """How many each of those stands for, which is 1 except in a sample of the qualified."""

    def __len__(self) -> int:
        return len(self.row)

    def take(self, kept: np.ndarray) -> "Competitors":
        """Keep some decisions, less any that are then left without a competitor."""
        sides = (np.bincount(self.block, kept & side) > 0 for side in (self.inside, ~self.inside))
        kept = kept & np.logical_and(*sides)[self.block]
        arrays = {name: getattr(self, name)[kept] for name in self.__dataclass_fields__}
        return Competitors(**arrays | {"block": renumber(arrays["block"])})

    @cached_property
    def size(self) -> np.ndarray:
        return np.asarray(self.people * self.weight)

    @cached_property
    def pull(self) -> np.ndarray:
        """Being in the group, less the group's share of the block.

        The shortfall is the sum of this over the failures, as it is Mantel and Haenszel's.
        """
        return centred(self.inside.astype(float), self.size, self.block)

    @cached_property
    def stage_weight(self) -> np.ndarray:
        """What a pass at each decision's stage adds to the logarithm of the funnel's ratio."""
        passes = np.bincount(self.stage, self.size * np.abs(self.pull) * self.passed)
        return np.asarray(np.nan_to_num(divide(1, passes))[self.stage])

    def rates(self, values: np.ndarray) -> tuple[float, float]:
        """Give each side's mean, with both weighted to the same mix of jobs."""
        weight = self.size * np.abs(self.pull)
        own, others = (
            float(divide((weight * side) @ values, weight @ side))
            for side in (self.inside, ~self.inside)
        )
        return own, others

    def error(self, influence: np.ndarray) -> float:
        """Give the standard error of a sum of one amount for each application, by person."""
        amounts = influence * self.weight * np.sqrt(self.people)
        # The rows of a table of counts are nobody's, and each has a number of its own.
        return float(
            np.sqrt(max((np.bincount(self.person, amounts) ** 2).sum(), amounts @ amounts))
        )


@dataclass(frozen=True)
class Applications:
    """Tables that hold the same records in the same order."""

    people: pd.DataFrame
    cells: pd.DataFrame
    outcomes: pd.DataFrame
    taxonomy: Taxonomy
    labels: pd.DataFrame | None = None

    def sides(self, finding: Disparity) -> tuple[np.ndarray, np.ndarray]:
        places = self.people[["period", *self.taxonomy.unit_names]]
        return finding.sides(pd.concat([places, self.cells], axis=1), self.taxonomy)

    def stages_of(self, finding: Disparity) -> list[str]:
        return list(self.outcomes) if finding.stage == OVERALL else [finding.stage]

    def competitors(self, finding: Disparity) -> Competitors:
        inside, others = self.sides(finding)
        weight, scope = np.ones(len(inside)), inside | others
        if finding.metric == "false_negative":
            assert self.labels is not None
            is_qualified = self.labels["label"] == "qualified"
            weight = self.labels["weight"].where(is_qualified, 0).fillna(0).to_numpy(float)
        # Whoever went round a stage got through it.
        passes = ["selected", *["skipped"] * (finding.stage == OVERALL)]
        counted = [*passes, "rejected", *["pending"] * (finding.metric == "advancement")]
        parts = []
        for name in self.stages_of(finding):
            outcome = self.outcomes[name]
            block = jobs.blocks_of_records(self.people, outcome, self.taxonomy.unit_names, scope)
            row = np.flatnonzero(scope & (weight > 0) & outcome.isin(counted).to_numpy())
            stage, own = np.full(len(row), self.outcomes.columns.get_loc(name)), outcome.iloc[row]
            parts.append((row, stage, block[row], own.isin(passes), own == "pending"))
        row, stage, block, passed, is_pending = map(np.concatenate, zip(*parts, strict=True))
        everyone = Competitors(
            row=row,
            stage=stage,
            block=combine([stage, block]),
            person=self.people["person"].to_numpy(int)[row],
            inside=inside[row],
            passed=passed,
            is_pending=is_pending,
            people=self.people["people"].to_numpy(float)[row],
            weight=weight[row],
        )
        return everyone.take(everyone.people > 0)
