"""Settings for who is audited: the period, repeated applications, and cohorts kept apart."""

from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from audit.config.base import ConfigPath, ConfigSection, Text, Words
from audit.config.intake.groups import Group, JoinedFile, short_for


def _iso_date(given: Any) -> Any:
    try:
        return date.fromisoformat(given) if isinstance(given, str) else given
    except ValueError:
        raise ValueError(f'write "{given}" as year-month-day, as in 2026-03-31.') from None


Day = Annotated[date, BeforeValidator(_iso_date)]


class Period(ConfigSection):
    column: Text
    """The column with the date that places an application in the period."""

    first: Day | None = Field(None, alias="from")
    """The first day audited, as year-month-day."""

    last: Day | None = Field(None, alias="to")
    """The last day audited."""

    every: Literal["month", "quarter", "year"] | None = None
    """The length of the periods that are compared, and from which a gap may start. By default, a
    quarter."""

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.first and self.last and self.first > self.last:
            raise ValueError("from is later than to. Swap them.")
        return self


class Duplicates(ConfigSection):
    keep: Literal["identical", "earliest", "latest", "furthest"]
    """Which row stays: one of several that agree in every audited column, the first or last by
    `date`, or the one that got furthest."""

    by: Words = []
    """The columns that together make rows the same application. By default, `id`."""

    date: Text | None = None
    """The column that `earliest` and `latest` go by. It also settles ties under `furthest`."""

    @model_validator(mode="after")
    def _check_date(self) -> Self:
        if self.keep in ("earliest", "latest") and not self.date:
            raise ValueError(f"keep: {self.keep} needs date, the column to go by.")
        return self


class CohortLabel(ConfigSection):
    column: Text
    """The column that says who is qualified."""

    qualified: Words
    """Values that mean qualified."""

    unqualified: Words = []
    """Values that mean not qualified. A blank is not reviewed."""

    stage: Text | None = None
    """The stage that the labels are for. By default, the cohort's first."""


class Cohort(ConfigSection):
    kind: Literal["targeted", "panel"] = "targeted"
    """People recruited to fill sparse cells, or volunteers who tested the screen."""

    file: ConfigPath | None = None
    """A file of its own, with the export's column names."""

    sheet: Words = []
    """The worksheet, where several hold the columns, or a list of them to read as one."""

    where: dict[str, Words] = {}
    """Columns and values that mark the cohort's rows, in `file` or else in the export."""

    demographics: Annotated[JoinedFile, short_for("file", JoinedFile)] | None = None
    """The group columns for `file`, if they are kept apart."""

    groups: dict[str, Annotated[Group, short_for("column", Group)]] = {}
    """Groups that are recorded another way for this cohort."""

    stages: Words = []
    """The stages that the cohort met. By default, all."""

    label: CohortLabel | None = None
    """The cohort's own qualification labels, for false-negative rates."""

    description: Text | None = None
    """How these people were recruited. Printed in the appendix."""

    @model_validator(mode="after")
    def _check_source(self) -> Self:
        if not (self.file or self.where):
            raise ValueError("add file, or where with the column and values that mark its rows.")
        return self
