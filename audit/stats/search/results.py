"""What the search finds. Every ratio is of the rates of passing, so under 1 is always harm."""

import hashlib
import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel

from audit.cells import OVERALL, Taxonomy, fold, is_unknown

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

type Metric = Literal["selection", "false_negative", "advancement"]
type GapSize = Literal["large", "moderate", "slight"]
type Verdict = Literal["behind", "no_large_gap", "cannot_tell"]


def with_values(rows: "pd.DataFrame", values: Mapping[str, list[str]]) -> "np.ndarray":
    """Flag the rows that hold one of the listed values in each of some columns."""
    import numpy as np

    flags = [rows[name].isin(listed).to_numpy() for name, listed in values.items()]
    return np.asarray(np.logical_and.reduce([np.ones(len(rows), bool), *flags]))


class Observed(BaseModel, frozen=True):
    """A rate from its own counts. A weighted rate or a whole funnel's is not their quotient."""

    numerator: int
    denominator: int
    rate: float
    low: float
    high: float


class Description(BaseModel, frozen=True):
    """Who, where and when, and whom they are set against."""

    stage: str
    cell: dict[str, str]
    """The label in each group."""

    unit: dict[str, str] = {}
    """The value in each column of units. Empty for everywhere."""

    since: str | None = None
    """The first day of the first period, as YYYY-MM-DD. None for throughout."""

    until: str | None = None
    """The last day of the last period, as YYYY-MM-DD. None if it has not ended."""

    compared_cell: dict[str, str] | None = None
    """None for everyone else whose labels in the cell's groups are known."""

    @property
    def is_local(self) -> bool:
        return bool(self.unit or self.since or self.until)

    def holds_period(self, first_day: str) -> bool:
        return (self.since or "") <= first_day <= (self.until or first_day)

    def sides(self, rows: "pd.DataFrame", taxonomy: Taxonomy) -> tuple["np.ndarray", "np.ndarray"]:
        """Flag the rows described and those that they are set against, whatever their stage.

        The rows are counts, or records with their groups, units and period.
        """

        def labelled(cell: Mapping[str, str]) -> "np.ndarray":
            return with_values(
                rows, {g: taxonomy.shown(g).get(label, []) for g, label in cell.items()}
            )

        place = {name: [value] for name, value in self.unit.items()}
        if self.since or self.until:
            place["period"] = list(filter(self.holds_period, taxonomy.periods))
        known = {g: [x for x in taxonomy.levels[g] if not is_unknown(x)] for g in self.cell}
        others = labelled(self.compared_cell) if self.compared_cell else with_values(rows, known)
        here, inside = with_values(rows, place), labelled(self.cell)
        return here & inside, here & others & ~inside


class Comparison(BaseModel, frozen=True):
    """One rate of some people beside that of their competitors."""

    stage: str
    metric: Metric
    observed: Observed
    compared: Observed
    """Both are per application, and summed over the jobs."""

    people: int
    compared_people: int
    """Distinct people."""

    share_compared: float
    """The share of them who had a competitor, and on whom the ratio rests."""

    ratio: float
    """Within jobs. For false negatives, it is among the qualified."""

    ratio_low: float
    ratio_high: float
    """The interval allows for the comparison's having been picked, if it holds."""

    z: float
    """Standard deviations. Negative for harm."""

    shortfall: float
    """How many more applications would have passed, had the same passes been shared evenly."""

    p_adjusted: float
    gap_size: GapSize
    supported: bool
    """Whether this rate would be a finding on its own."""


class Concentration(BaseModel, frozen=True):
    """A gap that falls on some of one column's values, and is not one that all of them share."""

    stage: str
    column: str
    """A column of units, a breakdown column, or "stratum" for the jobs."""

    units: int
    """How many of its values could be compared."""

    exposed: float
    """The estimated share of the people's applications that went to the worse values."""

    worst: list[str] = []
    """The values that are probably among those. A repair is tested in them."""

    worst_ratio: float = 1
    worst_shortfall: float = 0
    """As observed in them. They were picked for being low, so the true gap may be smaller."""

    p_adjusted: float
    """Against one gap that is the same everywhere."""


class Disparity(Description, Comparison, frozen=True):
    """A cause: its description, and the figures of the rate that shows it best."""

    id: str
    evidence: list[Comparison] = []
    """Every rate of the same people against the same others, starting with the one above."""

    alternatives: list[Description] = []
    """Other descriptions that fit about as well."""

    within_strata: bool = False
    """Whether there are several strata, so that the ratio need not be the rates' quotient."""

    sparse: bool = False
    answers_to: list[str] = []
    """Its id, and the ids of its other rates and of those that it explains."""

    against_survivors: bool = False
    """Whether it rests on rivals who got past a harsher stage, and may be stronger for it."""

    beyond_parts: float | None = None
    beyond_parts_low: float | None = None
    beyond_parts_high: float | None = None
    """For an intersection, its ratio over the one that its labels would predict between them."""

    concentrated: list[Concentration] = []
    """The columns over which it is uneven, clearest first. Its own ratio, which is the total's, can
    then be near 1 or even above it."""

    declared: bool = False
    """Whether it answers a question that was fixed in advance."""

    masked: bool = False
    """Whether the gap is large, while each of its groups alone passes four-fifths at the stage."""

    @property
    def worst(self) -> dict[str, list[str]]:
        """The clearest column over which it is uneven, with the values that it falls on."""
        return {one.column: one.worst for one in self.concentrated[:1] if one.worst}

    @property
    def clearest(self) -> Concentration | None:
        """The clearest way in which its own rate is uneven."""
        own = (one for one in self.concentrated[:1] if one.stage == self.stage)
        return next(own, None) if self.metric == "selection" else None

    @property
    def metrics(self) -> list[Metric]:
        supported = (rate.metric for rate in self.evidence if rate.supported)
        return list(dict.fromkeys([self.metric, *supported]))

    @property
    def stages(self) -> list[str]:
        """The single stages at which it shows on their own."""
        supported = (rate.stage for rate in (self, *self.evidence) if rate.supported)
        return [stage for stage in dict.fromkeys(supported) if stage != OVERALL]

    def covers(
        self,
        stage: str,
        cell: Mapping[str, str],
        unit: Mapping[str, str],
        period: str | None = None,
    ) -> bool:
        """Whether all of a row's people are among those that it describes."""
        return (
            stage in (self.stage, *self.stages)
            and self.cell.items() <= cell.items()
            and self.unit.items() <= unit.items()
            and (self.holds_period(period) if period else not (self.since or self.until))
        )


class TotalsGap(Disparity, frozen=True):
    """A gap in the totals that is no finding within jobs. Its own figures ignore the jobs."""

    within_ratio: float | None = None
    within_ratio_low: float | None = None
    within_ratio_high: float | None = None
    """None where nobody had a competitor."""

    through: list[str] = []
    """Columns that divide the applicants to a stratum. The gap is there within strata, and these
    carry it. Its own figures are then within strata."""

    explained: bool = False
    """Whether the interval within jobs rules out a large gap, leaving where people applied."""


class Answer(BaseModel, frozen=True):
    """What a declared question shows at one stage."""

    question: int
    """Its position among the questions, from 0."""

    asked: Description
    figures: Comparison | None
    """None if there was nobody to compare."""

    verdict: Verdict
    finding: str | None = None
    """The id of the finding that it is, or lies within."""

    detectable_ratio: float | None = None
    """The highest true ratio that would have been behind 4 times in 5."""


def finding_id(
    stage: str,
    metric: str,
    cell: Mapping[str, str],
    unit: Mapping[str, str] | None = None,
    later: int = 0,
) -> str:
    """Name a finding by what it is about. Its dates are estimates, and so no part of the name.

    `later` counts the findings about the same thing that start earlier, as when a gap widened.
    """
    parts = [cell, unit] if unit else [cell]
    subject = [stage, metric, *(sorted((k, fold(v)) for k, v in part.items()) for part in parts)]
    subject += [str(later)] if later else []
    return "F-" + hashlib.sha256(json.dumps(subject).encode()).hexdigest()[:8]
