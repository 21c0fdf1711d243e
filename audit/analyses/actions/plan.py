"""The actions file, as an auditor writes it."""

import datetime
import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from audit.analyses.findings.artifacts import Metric
from audit.config.base import ConfigSection, Text, Words

type Target = Literal["gap_under", "ratio_at_least", "rate_under", "rate_at_least"]


def _as_date(given: Any) -> Any:
    try:
        return datetime.date.fromisoformat(given.strip()) if isinstance(given, str) else given
    except ValueError:
        raise ValueError(
            f'write the date as year-month-day, such as 2027-03-31, not "{given}".'
        ) from None


def _as_items(given: Any) -> Any:
    return [] if given == "" else [given] if isinstance(given, dict) else given


def _as_percent(given: Any) -> Any:
    """Drop the unit, and refuse a bare 0.05, which could mean 5% or 0.05%."""
    if not isinstance(given, str):
        return given
    number = re.sub(r"\s*(%|points?|pp)$", "", given.strip())
    if number == given.strip() and re.fullmatch(r"0?\.\d+", number):
        raise ValueError(
            f"this is out of 100. Write {100 * float(number):g}, or {number}% if you do mean that."
        )
    return number


def _as_finding_ids(ids: list[str]) -> list[str]:
    ids = [part for given in ids for part in given.replace(",", " ").split()]
    for given in ids:
        if not re.fullmatch(r"f-[0-9a-f]{8}", given.lower()):
            raise ValueError(
                f'"{given}" is not a finding\'s id, which looks like F-3fa85f64. Copy it from the '
                "appendix or from restricted/actions_draft.yaml."
            )
    return list(dict.fromkeys(given.lower().capitalize() for given in ids))


def _as_comparison(given: Any) -> Any:
    if isinstance(given, str) and given not in ("reference", "others"):
        raise ValueError('write "reference", "others" or a cell, such as {race: White}.')
    return given


Day = Annotated[datetime.date, BeforeValidator(_as_date)]
OptionalDay = Annotated[Day | None, BeforeValidator(lambda given: given or None)]
OptionalText = Annotated[Text | None, BeforeValidator(lambda given: given or None)]
Percent = Annotated[float, Field(gt=0, lt=100), BeforeValidator(_as_percent)]
Cell = Annotated[dict[str, Text], Field(min_length=1)]


class Verification(ConfigSection):
    gap_under: Percent | None = None
    ratio_at_least: Annotated[float, Field(gt=0, le=1)] | None = None
    rate_under: Percent | None = None
    rate_at_least: Percent | None = None
    against: Annotated[
        Literal["reference", "others"] | Cell | None, BeforeValidator(_as_comparison)
    ] = None
    cell: Cell | None = None
    stage: Text | None = None
    metric: Metric | None = None
    where: dict[str, Annotated[Words, Field(min_length=1)]] = {}

    @property
    def targets(self) -> dict[Target, float]:
        """Each target that is set, as a share or a ratio."""
        given: dict[Target, tuple[float | None, int]] = {
            "gap_under": (self.gap_under, 100),
            "ratio_at_least": (self.ratio_at_least, 1),
            "rate_under": (self.rate_under, 100),
            "rate_at_least": (self.rate_at_least, 100),
        }
        return {target: value / scale for target, (value, scale) in given.items() if value}

    @model_validator(mode="after")
    def _has_a_target(self) -> Self:
        if not self.targets:
            raise ValueError("add gap_under, ratio_at_least, rate_under or rate_at_least.")
        if self.cell and not (self.stage and self.metric):
            raise ValueError("a test that names its cell also needs stage and metric. Add them.")
        return self


class Action(ConfigSection):
    action: Text
    public: OptionalText = None
    """The only words of it that the brief prints."""

    findings: Annotated[Words, AfterValidator(_as_finding_ids)] = []
    owner: Text
    due: Day
    done: OptionalDay = None
    test: Annotated[list[Verification], BeforeValidator(_as_items)] = []

    @model_validator(mode="after")
    def _tests_have_a_subject(self) -> Self:
        if not self.findings and any(not test.cell for test in self.test):
            raise ValueError(
                "the test has nothing to measure. List the action's findings, or give the test a "
                "cell, a stage and a metric."
            )
        return self


class Feedback(ConfigSection):
    source: Text
    date: OptionalDay = None
    said: Text
    changed: Text
    """How it changed the remedy, or why it did not."""

    public: OptionalText = None


class Advocacy(ConfigSection):
    task: OptionalText = None
    contact: OptionalText = None


class Commitment(ConfigSection):
    owner: Text
    due: Day
    done: OptionalDay = None


class ActionPlan(ConfigSection):
    actions: Annotated[list[Action], BeforeValidator(_as_items)] = []
    feedback: Annotated[list[Feedback], BeforeValidator(_as_items)] = []
    re_review: Commitment | None = None
    advocacy: Advocacy = Advocacy()
    next_evaluation: OptionalDay = None

    @property
    def columns(self) -> set[str]:
        """The columns that its tests are limited by."""
        return {name for action in self.actions for test in action.test for name in test.where}
