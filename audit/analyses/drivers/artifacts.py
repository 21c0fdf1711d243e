"""What may account for each finding. Its figures are exact: not for release."""

from typing import Final, Literal

from pydantic import BaseModel

from audit.analyses.findings.artifacts import LISTED_FINDINGS
from audit.engine import meanings
from audit.engine.declarations import Model, Table, Zone

LEAST_NAMED: Final = 0.2
"""The smallest share of a finding for which anything is named."""


class Driver(BaseModel, frozen=True):
    kind: Literal["reason", "control", "breakdown"]
    column: str
    value: str | None = None
    """None for a control, and for the part that comes of which values people had."""

    share: float | None
    """Of the finding. It is negative for what works in the group's favour, and can exceed 1."""

    named: bool = False
    z: float | None = None
    """The evidence for naming it, in standard deviations. None where it was not tested."""

    own: float | None = None
    others: float | None = None
    """For a reason, its share of each side's rejections. For a value, `own` is its share of the
    group's applications. For a whole column, each side's share who had `example`."""

    rejections: int | None = None
    """How many of the group's rejections have the reason."""

    is_answer: bool = False
    """Whether the reason is an answer to a question that everyone is asked."""

    example: str | None = None
    """The value whose uneven spread does most."""

    close_proxy: bool | None = None
    missing: int | None = None
    """How many applications, on either side, have no value for the control."""

    @property
    def title(self) -> str:
        if self.value is None:
            return self.column
        return self.value if self.kind == "reason" else f"{self.column}: {self.value}"


class Adjusted(BaseModel, frozen=True):
    """A finding's ratio among competitors who are alike in every control."""

    ratio: float | None = None
    low: float | None = None
    high: float | None = None
    hardly_overlap: bool = False
    """Whether few of the group have competitors with similar values. With no ratio and without
    this, too few passed."""

    @property
    def unmeasured(self) -> tuple[float, float] | None:
        """How strong an unmeasured factor must be to undo the ratio, and its interval's end.

        This is VanderWeele and Ding's E-value.
        """
        if not (self.ratio and self.high):
            return None
        first, second = (1 / min(ratio, 1) for ratio in (self.ratio, self.high))
        return first + (first * (first - 1)) ** 0.5, second + (second * (second - 1)) ** 0.5


class Explanation(BaseModel, frozen=True):
    drivers: list[Driver]
    adjusted: Adjusted | None
    """None without controls."""

    score_share: float | None
    """How much of it the recorded score accounts for, if that is enough to name."""

    went_on: float | None
    """The share of passes that lead to passing the last stage. None if it decided nobody."""


class Explanations(BaseModel, frozen=True):
    by_finding: dict[str, Explanation]


DRIVERS = Table(
    "drivers.parquet",
    Zone.RESTRICTED,
    delivered=True,
    row="something that may account for a finding",
    columns={
        **meanings.FINDING,
        "kind column driver": (
            "`reason`, `control` or `breakdown`; the column; and what in it the row is about."
        ),
        "share": (
            "Its part of the finding. It is negative for what favours the group, and can exceed 1."
        ),
        "named z": "Whether the reports name it, and the evidence in standard deviations.",
        "rejections": "For a reason, the group’s rejections with it.",
        "own_share others_share": (
            "A reason’s share of each side’s rejections, or a value’s share of the group’s "
            "applications."
        ),
        "close_proxy missing": (
            "For a control, whether it nearly tells the group, and how many applications lack it."
        ),
    },
)

FINDINGS_TABLE = Table(
    "findings_table.parquet",
    Zone.RESTRICTED,
    delivered=True,
    delivered_as="findings.csv",
    by_group=True,
    open_columns="the columns under by",
    row="a finding, large gaps first",
    columns={
        **LISTED_FINDINGS.meanings,
        "shortfall_in_hires": (
            "The shortfall, times the share of those who passed who went on to pass the last stage."
        ),
        "adjusted_ratio adjusted_ratio_low adjusted_ratio_high": (
            "The ratio among people alike in the config’s `controls`, with its 95% interval."
        ),
        "unmeasured_strength unmeasured_strength_low": (
            "How strong an unmeasured factor would have to be to account for that ratio, and for "
            "its interval’s end (E-values)."
        ),
        "hardly_overlap": "Whether the two sides are too unlike in the controls to be compared.",
    },
)

REJECTED_IN_FINDINGS = Table(
    "rejected_in_findings.parquet",
    Zone.RECORDS,
    delivered=True,
    row="a rejected application that a finding is about",
    columns={
        **meanings.FINDING,
        **meanings.APPLICATION,
        **meanings.STRATUM,
        **meanings.HEADS,
        "stage reason": "Where it was rejected, and the reason recorded.",
        "where_clearest": (
            "For a concentrated finding, whether it was in one of the units where that is clearest."
        ),
    },
)

EXPLANATIONS = Model("explanations.json", Zone.RESTRICTED, kind=Explanations)
