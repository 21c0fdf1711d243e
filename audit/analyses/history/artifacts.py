"""What changed from one run to a later one. Its figures are exact: not for release."""

from typing import Literal

from pydantic import BaseModel

from audit.analyses.actions.artifacts import Result
from audit.engine.declarations import Artifact, Model, Zone


class Difference(BaseModel, frozen=True):
    """A file, setting or library. None stands for one that the run did not have."""

    key: str
    before: str | None
    after: str | None


class CountedRate(BaseModel, frozen=True):
    numerator: int | None
    denominator: int | None
    rate: float | None


class RateChange(BaseModel, frozen=True):
    stage: str
    metric: str
    cell: dict[str, str]
    before: CountedRate | None
    after: CountedRate | None
    z: float | None = None
    """The shift in standard deviations, as if the two runs had different applicants."""

    @property
    def shift(self) -> float | None:
        if self.before and self.after and None not in (self.before.rate, self.after.rate):
            return (self.after.rate or 0) - (self.before.rate or 0)
        return None


class Fate(BaseModel, frozen=True):
    """What became of a finding, going by the applications that came after it."""

    verdict: Literal["fixed", "still there", "too early to tell"]
    since: str | None = None
    """The first day of those applications. None where the runs have no dates."""

    among: dict[str, list[str]] = {}
    """The units that it fell on, if the figures are of those alone."""

    ratio: float | None = None
    low: float | None = None
    high: float | None = None


class FindingChange(RateChange, frozen=True):
    id: str
    unit: dict[str, str] = {}
    since: str | None = None
    until: str | None = None
    status: Literal[
        "new",
        "still a finding",
        "ended",
        "cannot tell",
        "no longer a finding",
        "no longer measured",
    ]
    was_found: bool = False
    """Whether the earlier run had this very finding."""

    fate: Fate | None = None
    """Given for each finding of the earlier run that the later one measures."""


class ActionChange(BaseModel, frozen=True):
    action: str
    before: Result | Literal["no test", "not listed"]
    after: Result | Literal["no test", "not listed"]


class Changes(BaseModel, frozen=True):
    inputs: list[Difference]
    settings: list[Difference]
    libraries: list[Difference]
    rates_compared: int
    """How many both runs measured."""

    rates: list[RateChange]
    """Those whose counts or value differ: totals first, then by the evidence of a shift."""

    findings: list[FindingChange]
    actions: list[ActionChange]


EARLIER_RELEASES = Artifact("earlier_releases", Zone.RESTRICTED, delivered=True)
CHANGES = Model("changes.json", Zone.RESTRICTED, delivered=True, kind=Changes)
