"""Everything that is public about an audit. The brief is made from this and nothing else.

The type is closed. It has no field for an exact count or rate, a band cannot be narrow, and a group
with too few people has no entry. The one exception is `ll144`, which the auditor must ask for.
"""

import datetime
from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, model_validator

from audit.analyses.ll144.artifacts import Ll144Summary

type Metric = Literal["selection", "false_negative", "advancement"]
type Cell = dict[str, str]
type Verdict = Literal["behind", "no_large_gap", "cannot_tell"]
type Side = Literal["under", "probably_under", "not_under"]
type Obstacle = Literal["left", "never_met", "through_a_column", "unanswered", "in_some_units"]
type Ratio = Literal["half", "four-fifths", "one and a half", "twice", "three times"]


class Closed(BaseModel, frozen=True, extra="forbid"):
    pass


class Size(Closed, frozen=True):
    at_least: Annotated[int, Field(ge=11)]
    under: int

    @model_validator(mode="after")
    def _is_wide(self) -> Self:
        if self.under - self.at_least < min(self.at_least, 100):
            raise ValueError("a band of people must span a factor of two, or a hundred people")
        return self


class Percent(Closed, frozen=True):
    """The top band includes 100."""

    at_least: Annotated[int, Field(ge=0, multiple_of=10)]
    under: Annotated[int, Field(le=100, multiple_of=10)]

    @model_validator(mode="after")
    def _is_wide(self) -> Self:
        if self.under <= self.at_least:
            raise ValueError("a band of rates must span ten points")
        return self


class Rate(Closed, frozen=True):
    people: Size
    percent: Percent


class PublicRow(Closed, frozen=True):
    cell: Cell
    rate: Rate
    verdict: Verdict = "cannot_tell"
    """From comparisons within jobs."""

    side: Side | None = None
    """Of four-fifths of the highest rate in the totals. None where it cannot safely be said."""

    obstacle: Obstacle | None = None
    """Why it is not cleared, where its own figures would have cleared it."""


class PublicTable(Closed, frozen=True):
    """The cells of a view that hold enough people. The view of no groups is everyone."""

    stage: str
    metric: Metric
    groups: list[str]
    rows: list[PublicRow]


class PublicMeasure(Closed, frozen=True):
    metric: Metric
    rate: Rate
    others: Percent | None
    """The rate of those it is compared with, unless their other mix of jobs would mislead."""

    ratio: Ratio | None
    """What the rate over theirs is under or, for a false-negative rate, above."""


class Retest(Closed, frozen=True):
    """A finding's rate when a model scores the same people without the proxies."""

    metric: Metric
    proxies: dict[str, list[str]]
    surrogate: bool
    after: Percent


class Placed(Closed, frozen=True):
    """Who, where and when."""

    stage: str
    cell: Cell
    units: Cell = {}
    """Only those that the auditor has listed as publishable."""

    in_unnamed_unit: bool = False
    since: datetime.date | None = None
    until: datetime.date | None = None

    @property
    def is_local(self) -> bool:
        return bool(self.units or self.in_unnamed_unit or self.since or self.until)


class Finding(Placed, frozen=True):
    id: str | None
    """None in an unnamed unit, whose name could be found by trying names against the id."""

    against: Cell | None = None
    """None for everyone else."""

    measures: Annotated[list[PublicMeasure], Field(min_length=1)]
    retest: Retest | None = None
    against_survivors: bool = False
    """Whether it shows only against people who had got past a harsher stage."""

    concentrated: bool = False
    """Whether it falls on some jobs, units or values and spares the rest. None is named, and its
    figures are the totals."""

    alternatives: list[Cell] = []
    """Other groups whose being behind, at that stage, place and start, fits about as well."""


class PublicAnswer(Placed, frozen=True):
    """What a declared question shows at one stage."""

    question: int
    """Its place among the questions that the brief answers, from 1."""

    against: Cell | None
    verdict: Verdict
    finding: int | None = None
    """The place in the release's findings, from 1, of the one that it is or lies within."""


class Target(Closed, frozen=True):
    """An action's test. The limit is the auditor's own target, and no result."""

    target: Literal["gap_under", "ratio_at_least", "rate_under", "rate_at_least"]
    limit: float
    result: Literal["met", "not met", "not enough data"] | None


class Goal(Target, Placed, frozen=True):
    metric: Metric
    against: Cell | None
    in_part: bool = False
    """Whether it is of only some units, which are not named."""


class Promise(Closed, frozen=True):
    owner: str
    due: datetime.date
    done: datetime.date | None
    overdue: bool


class PublicAction(Promise, frozen=True):
    number: int
    text: str | None
    """The line that the auditor wrote for the brief, if there is one."""

    findings: list[int]
    """Places in the release's findings, from 1."""

    goals: list[Goal]
    other_tests: list[Target] = []
    """Tests of people whom the brief does not describe."""


class FreshReviews(Promise, frozen=True):
    rule: str
    applications: Size | None = None
    """Given only in format 1."""


class Accountability(Closed, frozen=True):
    actions: list[PublicAction]
    feedback: list[str]
    fresh_reviews: FreshReviews | None
    next_evaluation: datetime.date | None
    advocacy_task: str
    advocacy_contact: str | None


class Labels(Closed, frozen=True):
    """How "qualified" was decided."""

    source: Literal["reviews", "column", "unknown"]
    blinding: Literal["packet", "attested", "unknown"]
    weighted: bool
    usable: bool
    errors_allowed_for: bool = False


class CareerGap(Closed, frozen=True):
    group: str
    no_gap: str
    gap: str
    months: float | None


class About(Closed, frozen=True):
    """The auditor's own words and settings."""

    name: str
    simulated: bool = False
    date: datetime.date | None = None
    auditor: str | None = None
    employer: str | None = None
    paper: Literal["letter", "a4"] = "letter"
    career_gap: CareerGap | None = None
    has_only_swaps: bool = False


class PublicCoverage(Closed, frozen=True):
    """Which applications were audited, and how complete they are."""

    applications: Size | None = None
    first: datetime.date | None = None
    last: datetime.date | None = None
    units: dict[str, list[str]] = {}
    """The jobs and places that may be named, and hold enough people."""

    within_jobs: bool = False
    """Whether people were compared only with those who applied for the same job."""

    undecided: dict[str, Percent] = {}
    """By stage, where many who reached it have no decision."""

    unknown: dict[str, Percent] = {}
    """By group, where many gave no answer."""


class LeftOut(Closed, frozen=True):
    """What the config keeps out of the audit, whether or not any application was of that kind."""

    only: dict[str, list[str]] = {}
    """A column has no values here unless they are listed as publishable."""

    other_dates: bool = False
    duplicates: bool = False
    cohorts: bool = False


class Release(Closed, frozen=True):
    format: Literal[3] = 3
    about: About
    smallest: int
    """The publication threshold."""

    counts_people: bool = True
    """False where the records do not say who applied, so that sizes count applications."""

    groups: list[str]
    overlapping: list[str] = []
    """Groups in which one person can hold several labels."""

    called: dict[str, dict[str, str]] = {}
    """For a group, the phrase for each published label that has its own."""

    stages: list[str]
    stage: str
    """The stage that labels are for, or else the first."""

    coverage: PublicCoverage
    left_out: LeftOut = LeftOut()
    labels: Labels | None
    is_reissue: bool = False
    """Whether cells in which few people have changed keep the counts of an earlier release."""

    findings: list[Finding]
    answers: list[PublicAnswer] = []
    questions: int = 0
    """How many were declared, whether or not the brief can answer them."""

    tables: list[PublicTable]
    untabulated: list[list[str]] = []
    """Views that were audited and are too long to have a table."""

    accountability: Accountability | None
    ll144: Ll144Summary | None = None

    def rows(self, stage: str, metric: Metric) -> list[PublicRow]:
        tables = (t for t in self.tables if (t.stage, t.metric) == (stage, metric))
        return [row for table in tables for row in table.rows]

    def row(self, stage: str, metric: Metric, cell: Cell) -> PublicRow | None:
        return next((row for row in self.rows(stage, metric) if row.cell == cell), None)


def with_phrases(release: Release, called: Mapping[str, Mapping[str, str]]) -> Release:
    """Add the phrases for the labels that a release already holds, and for no others."""
    plan = release.accountability
    goals = [goal for action in (plan.actions if plan else ()) for goal in action.goals]
    told: list[Finding | PublicAnswer | Goal] = [*release.findings, *release.answers, *goals]
    cells = [row.cell for table in release.tables for row in table.rows]
    cells += [cell for one in told for cell in (one.cell, one.against or {})]
    cells += [cell for found in release.findings for cell in found.alternatives]
    held = {pair for cell in cells for pair in cell.items()}
    usual = {}
    if gap := release.about.career_gap:
        sides = {gap.no_gap: "no", gap.gap: "a"}
        usual[gap.group] = {x: f"applicants with {a} career gap" for x, a in sides.items()}
    kept = {
        group: {label: words for label, words in phrases.items() if (group, label) in held}
        for group, phrases in {**usual, **called}.items()
    }
    return release.model_copy(update={"called": {g: each for g, each in kept.items() if each}})
