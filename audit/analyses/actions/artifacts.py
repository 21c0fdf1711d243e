"""Where the actions stand, and how many people are owed a fresh review."""

import datetime
from typing import Literal

from pydantic import BaseModel

from audit.analyses.actions.plan import Commitment, Feedback, Target
from audit.analyses.findings.artifacts import Metric, Observed
from audit.engine import meanings
from audit.engine.declarations import Artifact, Model, Table, Zone

type Result = Literal["met", "not met", "not enough data"]


class Subject(BaseModel, frozen=True):
    """Whom a verification test is about."""

    finding: str | None
    stage: str
    metric: Metric
    cell: dict[str, str]
    unit: dict[str, str] = {}
    since: str | None = None
    until: str | None = None
    among: dict[str, list[str]] = {}
    """Only the applications with one of these values, in a `by` or breakdown column or the jobs."""


class TargetCheck(Subject, frozen=True):
    """One target of a verification test, for one cell. Its figures are exact: not for release."""

    target: Target
    limit: float
    """A share (0.05 is 5 points), or a ratio."""

    against: dict[str, str] | None
    """The cell that a gap or ratio is taken against, or None for everyone else whose labels
    in the cell's groups are known."""

    result: Result
    observed: Observed | None = None
    compared: Observed | None = None
    value: float | None = None
    """The gap (positive where the cell fares worse), ratio or rate."""

    low: float | None = None
    high: float | None = None
    more_needed: int | None = None
    """How many more of the cell's applications would meet it 4 times in 5, were they to fare as
    the others' do. Given only where there is not enough data."""

    note: str = ""


class SinceDone(Subject, frozen=True):
    """A finding's people against everyone else, among the applications since an action was done."""

    observed: Observed | None
    ratio: float | None
    low: float | None
    high: float | None


class ActionResult(BaseModel, frozen=True):
    number: int
    action: str
    public: str | None = None
    listed: list[str] = []
    """Its findings' ids, as the auditor typed them."""

    findings: list[str]
    """The same, but an id that a finding explains becomes that finding's. One that has been put
    right is no longer among the audit's findings."""

    unknown_findings: list[str]
    """Those that are about no cell of this audit, and so cannot be tested."""

    owner: str
    due: datetime.date
    done: datetime.date | None
    checks: list[TargetCheck]
    """Once the action is done, they are of the applications since then."""

    since_done: list[SinceDone] = []
    """For each of its findings, whatever its tests ask. Empty until it is done."""

    result: Result | None
    """Met only if every check is, and not met if any is not. None if the action has no test."""

    overdue: bool | None
    """None when the audit has no date to judge by."""

    @property
    def more_needed(self) -> int | None:
        """How many more applications its slowest check needs, if that is all that holds it up."""
        waiting = [check.more_needed for check in self.checks if check.result != "met"]
        return None if None in waiting else max(filter(None, waiting), default=None)


class ActionStatus(BaseModel, frozen=True):
    as_of: datetime.date | None
    is_dated: bool = True
    """Whether the export says when people applied, without which no done action can be tested."""

    actions: list[ActionResult]
    unanswered: list[str]
    """Ids of the findings that no action lists, strongest first."""

    feedback: list[Feedback]
    re_review: Commitment | None
    re_review_overdue: bool | None
    next_evaluation: datetime.date | None
    advocacy_task: str
    is_task_typed: bool = False
    advocacy_contact: str | None


class ReReviewTotals(BaseModel, frozen=True):
    """Exact counts of the list in restricted/records/re_review.csv."""

    people: int
    qualified_rejected: int | None
    """None without labels."""

    reversed: int | None
    """Rejections that some ablation reverses. None if no ablation ran, or it was withheld."""

    both: int
    unlabelled_rejected: int
    """Rejected at the labelled stage, with no label, and not listed. Some may be qualified."""

    rule: str
    """Who is listed, in a plain sentence with no figures. Empty if nobody can be."""


RE_REVIEW = Table(
    "re_review.parquet",
    Zone.RECORDS,
    delivered=True,
    row="a rejection that is owed a fresh review",
    columns={
        **meanings.APPLICATION,
        **meanings.STRATUM,
        **meanings.HEADS,
        "stage": "Where it was rejected.",
        "qualified": "Whether it was labelled as qualified.",
        "reversed": "Whether it would have passed without a proxy.",
        "reason": "Why it is listed, in words.",
    },
)

RE_REVIEW_TOTALS = Model("re_review_totals.json", Zone.RESTRICTED, kind=ReReviewTotals)
ACTION_STATUS = Model("action_status.json", Zone.RESTRICTED, delivered=True, kind=ActionStatus)
ACTIONS_DRAFT_YAML = Artifact("actions_draft.yaml", Zone.RESTRICTED, delivered=True)
