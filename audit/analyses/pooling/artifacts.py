"""The pooled columns, and how each fit went."""

from typing import Final, Literal

from pydantic import BaseModel

from audit.analyses.units.artifacts import POOLED_RATIOS, PROBABILITIES
from audit.engine.declarations import Artifact, Model, Table, Zone

CHAINS: Final = 4
# Among hundreds of quantities a few miss any limit by chance, so one in a hundred may miss the
# usual limit, and none may miss the outer one.
RHAT_USUAL, RHAT_OUTER = 1.01, 1.05
ESS_USUAL, ESS_OUTER = 400, 100

_WITH_INTERVALS: Final = (
    *("pooled", "pooled_impact_ratio", "pooled_reference_difference", "pooled_reference_ratio"),
    *("pooled_overall_difference", "pooled_overall_ratio", "excess"),
)
NUMBERS: Final = (
    *(f"{name}{end}" for name in _WITH_INTERVALS for end in ("", "_low", "_high")),
    *("pooled_shift", "probability_below_four_fifths", "expected_from_groups"),
    *("pooled_tighter", "pooled_looser"),
)
POOLED_COLUMNS: Final = " ".join((*NUMBERS, "conflict prior_sensitive pooled_status"))


class Attempt(BaseModel, frozen=True):
    draws: int
    """In each chain."""

    target_accept: float
    divergences: int
    rhat: float | None
    """The worst over the cells' rates and every spread. None if a chain never moved."""

    ess: float | None
    """The least bulk or tail effective sample size."""

    passed: bool


class Check(BaseModel, frozen=True):
    """A summary of the counts, beside its 95% ranges in data that the model simulates."""

    statistic: Literal["overall_rate", "average_gap", "extreme_cells", "furthest_cell"]
    observed: float
    prior: tuple[float, float]
    posterior: tuple[float, float]

    @property
    def reproduced(self) -> bool:
        return self.posterior[0] <= self.observed <= self.posterior[1]


class Spread(BaseModel, frozen=True):
    term: str
    """A group, a pair of groups, or "" for the cells."""

    median: float
    low: float
    high: float


class FitReport(BaseModel, frozen=True):
    stage: str
    metric: str
    attempts: list[Attempt]
    spreads: list[Spread] = []
    checks: list[Check] = []
    file: str | None = None
    """The saved posterior, within the posteriors folder."""

    @property
    def passed(self) -> bool:
        return self.attempts[-1].passed


class RankingFit(BaseModel, frozen=True):
    """The fit of one cell over the values of one column."""

    stage: str
    metric: str
    column: str
    cell: dict[str, str]
    attempts: list[Attempt]
    kinds: dict[str, float] = {}
    """The estimated share of the values that are of each kind."""


class Diagnostics(BaseModel, frozen=True):
    cells: int
    """How many of the finest cells hold anyone."""

    skipped: str | None = None
    """Why nothing was fitted."""

    fits: list[FitReport] = []
    rankings: list[RankingFit] = []


POOLED_RATES = Table(
    "pooled_rates.parquet",
    Zone.RESTRICTED,
    by_group=True,
    columns=f"stage metric view {POOLED_COLUMNS}",
)

# It matches `place_gaps` row for row.
POOLED_PLACES = Table("pooled_places.parquet", Zone.RESTRICTED, columns=" ".join(POOLED_RATIOS))

# It matches `ranked_gaps` row for row.
POOLED_RANKS = Table(
    "pooled_ranks.parquet", Zone.RESTRICTED, columns=" ".join((*POOLED_RATIOS, *PROBABILITIES))
)

DIAGNOSTICS = Model("diagnostics.json", Zone.RESTRICTED, delivered=True, kind=Diagnostics)
POSTERIORS = Artifact("posteriors", Zone.RESTRICTED, delivered=True)
