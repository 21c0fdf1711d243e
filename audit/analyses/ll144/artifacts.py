"""Everything that the Local Law 144 summary page shows, and nothing else."""

import datetime
from typing import Any, Literal

from pydantic import BaseModel, model_validator

from audit.engine import meanings
from audit.engine.declarations import Artifact, Model, Table, Zone

type MeasureName = Literal["selection", "scoring", "classification"]


class Ll144Row(BaseModel, frozen=True, extra="forbid"):
    sex: str | None
    race: str | None
    applicants: int
    selected: int
    """For a scoring rate, those who scored better than the median. For a class, those in it."""

    rate: float | None
    impact_ratio: float | None
    excluded: bool


class Ll144Table(BaseModel, frozen=True, extra="forbid"):
    name: Literal["sex", "race", "intersectional"]
    rows: list[Ll144Row]
    unknown: int
    """Left out because an answer that this table needs is missing or declined."""

    outside: int
    """Left out because they answered, and the rule has no category for their answer."""

    unknown_people: int | None = None
    outside_people: int | None = None
    """The two above count applications, and these the people who made them, if that is known."""


class Ll144Median(BaseModel, frozen=True, extra="forbid"):
    score: float
    tied: int
    lower_is_better: bool


class Ll144Result(BaseModel, frozen=True, extra="forbid"):
    """The three tables of one measure."""

    measure: MeasureName
    tier: str | None = None
    """The class that is counted, as the config names it."""

    assessed: int
    median: Ll144Median | None = None
    tables: list[Ll144Table]


class Ll144TestData(BaseModel, frozen=True, extra="forbid"):
    why: str
    how: str


class Ll144Summary(BaseModel, frozen=True, extra="forbid"):
    stage: str
    results: list[Ll144Result]
    """For the whole audit. Those of units are never part of a summary that can be published."""

    justification: str | None
    """Why small categories are excluded, if any is."""

    scope: list[str] = []
    """Sentences on what the data cover, and on every row that was left out."""

    test_data: Ll144TestData | None = None
    other_employers: Literal["contributed", "never_used"] | None = None
    title: str
    simulated: bool
    date: datetime.date | None
    auditor: str | None
    employer: str | None
    tool: str | None
    data_source: str | None
    first_used: datetime.date | None

    @model_validator(mode="before")
    @classmethod
    def _open_format_1(cls, given: Any) -> Any:
        """A release of format 1 has a single result, whose fields are among the summary's."""
        if not isinstance(given, dict) or "results" in given:
            return given
        own = {name: value for name, value in given.items() if name in Ll144Result.model_fields}
        return {name: given[name] for name in given if name not in own} | {"results": [own]}


LL144 = Table(
    "ll144.parquet",
    Zone.RESTRICTED,
    delivered=True,
    open_columns="each column under `by`",
    row="a category of Local Law 144, for one measure",
    columns={
        "table sex race": "Which of the law’s three tables it is in, and the category.",
        "applicants selected": (
            "Those assessed, and those selected, above the median or put in the class."
        ),
        **meanings.RATE,
        "impact_ratio": "The rate over the highest in the table.",
        "excluded": "Whether it is left out of the ratios for being under 2% of the data.",
        **meanings.STATUS,
        "unknown outside": (
            "The table’s people who gave no answer, or one that the law has no category for."
        ),
        **meanings.STAGE,
        "measure tool_class": (
            "`selection`, `scoring` or `classification`, and for the last, the class."
        ),
    },
)

LL144_CATEGORIES = Table(
    "ll144_categories.parquet",
    Zone.RESTRICTED,
    delivered=True,
    row="one of the audit’s labels",
    columns={
        "axis label": "Sex or race, and the label.",
        "category placed": (
            "The law’s category for it, and whether it is in one, unknown or outside them."
        ),
        "applicants": "How many of those assessed hold it.",
    },
)

LL144_SUMMARY = Model("ll144_summary.json", Zone.RESTRICTED, kind=Ll144Summary)
LL144_SUMMARY_HTML = Artifact("ll144_summary.html", Zone.RESTRICTED, delivered=True)
LL144_SUMMARY_PDF = Artifact("ll144_summary.pdf", Zone.RESTRICTED, delivered=True)
LL144_EMPLOYERS = Artifact("ll144_employers", Zone.RESTRICTED, delivered=True)
