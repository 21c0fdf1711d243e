"""What may account for each finding. Its figures are exact: not for release."""

from typing import Final, Literal

from pydantic import BaseModel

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

    hires: float | None
    """The shortfall among those who pass the last stage. None if nobody had a decision there."""


class Explanations(BaseModel, frozen=True):
    by_finding: dict[str, Explanation]


DRIVERS = Table(
    "drivers.parquet",
    Zone.RESTRICTED,
    delivered=True,
    columns="""
        finding kind column driver share named z rejections own_share others_share close_proxy
        missing
    """,
)

FINDINGS_TABLE = Table(
    "findings_table.parquet",
    Zone.RESTRICTED,
    delivered=True,
    delivered_as="findings.csv",
    by_group=True,
    open_columns="those of listed_findings",
    columns="""
        shortfall_in_hires adjusted_ratio adjusted_ratio_low adjusted_ratio_high
        unmeasured_strength unmeasured_strength_low hardly_overlap
    """,
)

REJECTED_IN_FINDINGS = Table(
    "rejected_in_findings.parquet",
    Zone.RECORDS,
    delivered=True,
    columns="finding id stratum people stage reason",
)

EXPLANATIONS = Model("explanations.json", Zone.RESTRICTED, kind=Explanations)
