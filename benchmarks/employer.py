"""The simulated employer on which every statistical claim is measured, in several shapes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any, Final

import numpy as np
import pandas as pd
from scipy.special import ndtri

from audit.cells import Question, Taxonomy
from audit.stats.counts import Counted, count_applications, count_breakdown
from audit.stats.search.engine import Search

type Rng = np.random.Generator
type ByRow = Callable[[pd.DataFrame], Any]
"""Gives a number for each application, from its groups, units, period and recruiter."""

FAMILIES: Final = (0.30, 0.18, 0.24, 0.18, 0.10)
RACES: Final = np.array([0.48, 0.17, 0.19, 0.115, 0.03, 0.015])
SHARES: Final = {
    "race": {f"Race {n}": share for n, share in enumerate(RACES, 1)},
    "gender": {"Men": 0.5, "Women": 0.5},
    "age": {"Under 50": 0.8, "50 and over": 0.2},
}
LEVELS: Final = {group: list(labels) for group, labels in SHARES.items()}
QUARTERS: Final = [f"{year}-{month:02}-01" for year in (2024, 2025) for month in (1, 4, 7, 10)]
STAGES: Final = ("screen", "interview", "offer")
_OUTCOMES: Final = ["selected", "rejected", "withdrew", "pending", "not_reached"]
_MOST_RETURNS: Final = 3


@dataclass(frozen=True)
class Shape:
    """What kind of employer it is. Groups differ in nothing that is not set here."""

    people: int = 12_000
    groups: Mapping[str, Mapping[str, float]] = field(default_factory=lambda: SHARES)
    families: Sequence[float] = FAMILIES
    sites: int = 4
    quarters: Sequence[str] = tuple(QUARTERS)
    stages: int = 1
    openings: int = 1
    """The number of requisitions in each family, site and quarter."""

    is_uneven: bool = True
    """Whether jobs differ in how many pass, and in which races and genders apply."""

    is_heavy_tailed: bool = False
    """Whether the requisitions' sizes are lognormal, and each is open for 45 days."""

    roaming: float = 0
    """The share of applications made to any family and site, and not the person's own."""

    merit: float = 0.5
    """The share of a score's variance that is the person's own."""

    returning: ByRow | None = None
    """The chance of applying again after a rejection, in the same quarter or the next. If None,
    people make up to 50 applications, however they fare."""

    mark: float = 0.2
    """The score that passes."""

    quota: float | None = None
    """If set, this top share of each requisition passes the screen, and one is hired."""

    recruiters: int = 1


BASE: Final = Shape(
    groups={
        "race": {"White": 0.5, "Black": 0.18, "Hispanic": 0.18, "Asian": 0.1, "Other": 0.04},
        "gender": SHARES["gender"],
        "career_gap": {"No gap": 0.85, "Gap": 0.15},
    },
    families=(0.25,) * 4,
    sites=1,
    is_uneven=False,
    merit=0,
    returning=lambda rows: 0,
    mark=-float(ndtri(0.2)),
)
"""One-time applicants to equal requisitions, of whom a fifth pass."""

LOW_RATES: Final = replace(BASE, is_heavy_tailed=True, openings=3, quota=0.05, stages=2)
FIVE_QUESTIONS: Final = replace(
    LOW_RATES,
    groups={
        **BASE.groups,
        "age": {"Under 40": 0.7, "40 and over": 0.3},
        "disability": {"No": 0.92, "Yes": 0.08},
    },
    sites=3,
    openings=2,
    is_uneven=True,
    merit=0.3,
    quota=0.1,
    roaming=0.3,
    returning=lambda rows: np.where(rows["race"] == "Black", 0.5, 0.3),
)
"""Few pass, the rejected come back, jobs differ, and the form asks five questions."""


@dataclass(frozen=True)
class Employer:
    applications: pd.DataFrame
    """Has the columns of the `people`, `cells` and `outcomes` tables, and `recruiter`, `merit`
    (the person's own part of the score), `score` (at the screen), `expected` (the mean score of
    such an application, around which it has a variance of 1) and `qualified`."""

    taxonomy: Taxonomy
    stages: Sequence[str]

    def counted(self, labels: pd.DataFrame | None = None) -> Counted:
        rows, taxonomy = self.applications, self.taxonomy
        cells, outcomes = rows[list(taxonomy.groups)], rows[list(self.stages)]
        return count_applications(rows, cells, outcomes, labels, STAGES[0], taxonomy.unit_names)

    def counts(self, labels: pd.DataFrame | None = None) -> pd.DataFrame:
        return self.counted(labels).counts

    def search(
        self, labels: pd.DataFrame | None = None, questions: Sequence[Question] = ()
    ) -> Search:
        counts, repeats = self.counted(labels)
        taxonomy = self.taxonomy.model_copy(update={"questions": list(questions)})
        return Search(counts, taxonomy, repeats=repeats, breakdown=self.by_recruiter(labels))

    def by_recruiter(self, labels: pd.DataFrame | None = None) -> Counted | None:
        """Give the counts with the recruiter as a breakdown column, if there are several."""
        rows, taxonomy = self.applications, self.taxonomy
        if rows["recruiter"].nunique() < 2:
            return None
        tables = rows[["recruiter"]], rows, rows[list(taxonomy.groups)], rows[list(self.stages)]
        return count_breakdown(*tables, labels, STAGES[0], taxonomy.unit_names)

    def labels(self, chance: np.ndarray | float, rng: Rng) -> pd.DataFrame:
        """Review each application with some chance, and without error."""
        label = np.where(self.applications["qualified"], "qualified", "unqualified")
        reviewed = rng.random(len(label)) < chance
        return pd.DataFrame(
            {"label": np.where(reviewed, label, "unreviewed"), "weight": 1 / chance}
        )


def holding(rows: pd.DataFrame, values: Mapping[str, str]) -> np.ndarray:
    """Flag the applications that have every one of some labels or units."""
    return np.all([rows[column] == value for column, value in values.items()], axis=0)


def simulate(
    rng: Rng,
    harm: ByRow | None = None,
    *,
    ratio: ByRow | None = None,
    shape: Shape = Shape(),
    **changes: Any,
) -> Employer:
    """Draw an employer.

    Args:
        rng: The source of chance.
        harm: What is taken off each application's score at the screen.
        ratio: What its chance of passing the screen is multiplied by.
        shape: The kind of employer.
        changes: Fields of the shape that are to differ.
    """
    draw = _Draw(rng, shape := replace(shape, **changes), harm, ratio)
    person = np.arange(shape.people)
    if shape.returning is None:
        person = np.repeat(person, rng.zipf(2.5, shape.people).clip(max=50))
    rounds = [draw.applications(person, rng.integers(len(shape.quarters), size=len(person)))]
    while shape.returning and len(rounds) <= _MOST_RETURNS:
        last = rounds[-1]
        again = last[(last["screen"] > 0) & (rng.random(len(last)) < shape.returning(last))]
        quarter = again["period"].cat.codes + rng.integers(2, size=len(again))
        again, quarter = (each[quarter < len(shape.quarters)] for each in (again, quarter))
        if again.empty:
            break
        rounds.append(draw.applications(again["person"].to_numpy(), quarter.to_numpy(), again))
    rows = pd.concat(rounds, ignore_index=True)
    rows["qualified"] = rows["merit"] > -0.2
    outcome = rows["screen"].to_numpy()
    for number, stage in enumerate(STAGES[: shape.stages]):
        if number:
            outcome = np.where(outcome == 0, draw.later_stage(rows, outcome == 0), 4)
        rows[stage] = pd.Categorical.from_codes(outcome, _OUTCOMES)

    levels = {group: list(labels) for group, labels in shape.groups.items()}
    sizes = sorted({1, 2, 3, len(levels)})
    taxonomy = Taxonomy(
        levels=levels,
        views=[view for size in sizes for view in combinations(levels, size)],
        units={name: values for name, values in draw.units.items() if len(values) > 1},
        periods=list(shape.quarters),
        every="quarter",
    )
    return Employer(rows, taxonomy, STAGES[: shape.stages])


class _Draw:
    """One employer's people and jobs, from which applications are drawn."""

    def __init__(self, rng: Rng, shape: Shape, harm: ByRow | None, ratio: ByRow | None) -> None:
        self.rng, self.shape, self.harm, self.ratio = rng, shape, harm, ratio
        families, people = len(shape.families), shape.people
        self.places = families * shape.sites
        family = rng.choice(families, people, p=shape.families)
        self.home = family * shape.sites + rng.integers(shape.sites, size=people)
        self.labels = {}
        for group, labels in shape.groups.items():
            mix = np.tile(list(labels.values()), (self.places, 1))
            if shape.is_uneven and group == "race":
                mix = rng.dirichlet(40 * mix[0], self.places)
            elif shape.is_uneven and group == "gender":
                mix = rng.dirichlet([3, 3], families).repeat(shape.sites, axis=0)
            ends = mix.cumsum(axis=1)[self.home, :-1]
            self.labels[group] = (rng.random((people, 1)) > ends).sum(axis=1)
        self.merit = rng.normal(0, shape.merit**0.5, people)
        self.requisitions = self.places * len(shape.quarters) * shape.openings
        self.appeal = rng.lognormal(0, 1.2 * shape.is_heavy_tailed, self.requisitions)
        self.opens = rng.integers(46, size=self.requisitions)
        self.screen = self._standards()
        self.units = {
            "family": [f"Family {n + 1}" for n in range(families)],
            "site": [f"Site {n + 1}" for n in range(shape.sites)],
        }

    def applications(
        self, person: np.ndarray, quarter: np.ndarray, earlier: pd.DataFrame | None = None
    ) -> pd.DataFrame:
        """Give applications whose `screen` is 0 for a pass. Each follows its `earlier` one."""
        rng, shape, size, named = self.rng, self.shape, len(person), pd.Categorical.from_codes
        roams = rng.random(size) < shape.roaming
        place = np.where(roams, rng.integers(self.places, size=size), self.home[person])
        requisition = self._requisition(place * len(shape.quarters) + quarter)
        day = rng.integers(90, size=size)
        if shape.is_heavy_tailed:
            day = self.opens[requisition] + day // 2
        applied = np.array(shape.quarters, "M8[D]")[quarter] + day
        if earlier is not None:
            applied = np.maximum(
                applied, earlier["applied"].to_numpy("M8[D]") + np.timedelta64(1, "D")
            )
        recruiters = [f"Recruiter {n + 1}" for n in range(shape.recruiters)]
        rows = pd.DataFrame(
            {
                "person": person,
                "people": 1,
                "stratum": named(requisition, [f"R{n}" for n in range(self.requisitions)]),
                "family": named(place // shape.sites, self.units["family"]),
                "site": named(place % shape.sites, self.units["site"]),
                "recruiter": named(rng.integers(shape.recruiters, size=size), recruiters),
                "period": named(quarter, list(shape.quarters), ordered=True),
                "applied": applied,
                **{g: named(self.labels[g][person], list(x)) for g, x in shape.groups.items()},
                "merit": self.merit[person],
            }
        )
        rows["expected"] = self.screen[requisition] - (self.harm(rows) if self.harm else 0)
        rows["score"] = rows["expected"] + self._performance(rows)
        is_barred = rng.random(size) >= (self.ratio(rows) if self.ratio else 1)
        score = rows["score"].mask(is_barred, -np.inf)
        if shape.quota is None:
            return rows.assign(screen=(score <= shape.mark).astype(int))
        # At least one is interviewed for each requisition, from among the first to apply.
        rounding = 0.999 if earlier is None else rng.random(requisition.max() + 1)
        places = np.bincount(requisition) * shape.quota + rounding
        rank = score.groupby(requisition).rank(method="first", ascending=False)
        return rows.assign(screen=((rank > places[requisition]) | is_barred).astype(int))

    def later_stage(self, rows: pd.DataFrame, reached: np.ndarray) -> np.ndarray:
        requisition = rows["stratum"].cat.codes.to_numpy()
        withdrew = self.rng.random(len(rows)) < 0.08
        score = self._standards()[requisition] + self._performance(rows)
        failed = score <= self.shape.mark
        if self.shape.quota is not None:
            failed = score < score.where(reached & ~withdrew).groupby(requisition).transform("max")
        return np.where(withdrew, 2, failed)

    def _requisition(self, first: np.ndarray) -> np.ndarray:
        """Choose among the openings of each family, site and quarter, by their appeal."""
        appeal = self.appeal.reshape(-1, self.shape.openings).cumsum(axis=1)
        ends = (appeal / appeal[:, -1:])[first, :-1]
        return first * self.shape.openings + (self.rng.random((len(first), 1)) > ends).sum(axis=1)

    def _standards(self) -> np.ndarray:
        """Give what each requisition adds to its applicants' scores at one stage."""
        families = len(self.shape.families)
        of_family = self.rng.normal(0, 0.45, families).repeat(self.requisitions // families)
        return (of_family + self.rng.normal(0, 0.25, self.requisitions)) * self.shape.is_uneven

    def _performance(self, rows: pd.DataFrame) -> pd.Series:
        return rows["merit"] + self.rng.normal(0, (1 - self.shape.merit) ** 0.5, len(rows))
