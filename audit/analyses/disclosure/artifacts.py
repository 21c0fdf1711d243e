"""What the auditor is told about the public files."""

from pydantic import BaseModel

from audit.analyses.disclosure.release import Release
from audit.engine import meanings
from audit.engine.declarations import Model, Table, Zone
from audit.stats.search.results import Description


class TypedTexts(BaseModel, frozen=True):
    """What was seen in the auditor's words for the public. None of them points to an applicant."""

    small_groups: list[str]
    """Standard labels that they name, and that fewer people hold than the threshold."""


class Untold(BaseModel, frozen=True):
    """A finding of the audit that the brief does not tell as it stands."""

    id: str
    number: int
    reason: str
    told_within: int | None = None
    """The brief's finding about some of the same people, if it has one."""


class DisclosureCheck(BaseModel, frozen=True):
    told: dict[str, int]
    """For each finding that the brief tells, its number there."""

    untold: list[Untold]
    published: list[Description]
    """The brief's findings, with their units whether or not it names them."""

    only_public: list[int]
    """Those that rest on an earlier brief's counts, and that this audit no longer has."""

    people: int
    spoken_for: int
    """Those whose outcomes at the first stage are not set aside."""

    carried: int
    """People whose changes since an earlier brief are held back, at the stage with the most."""

    unnamed_units: list[str]
    """Columns in which a finding's unit is not listed as publishable."""

    unnamed_groups: list[str]
    """Groups with a large label that is left out, as it could be one person's own words."""

    small_groups_named: list[str] = []
    """Standard labels of few people that the auditor's own words name."""

    results_untold: list[int] = []
    """Actions whose tests are met or not met, where the brief does not say so."""

    actions_without_text: list[int]
    feedback_without_text: list[int]

    exposed_by_ll144: list[str]
    unnamed_for_ll144: list[str]
    """Labels that the brief does not use, as they would identify people in that summary."""

    ll144_reissued: bool


DISCLOSURE_BOUNDS = Table(
    "disclosure_bounds.parquet",
    Zone.RESTRICTED,
    delivered=True,
    row="a small count that the brief protects",
    columns={
        "release": "Always 0, for this audit.",
        **meanings.STAGE,
        **meanings.VIEW,
        "cell measure count": "The cell, what is counted, and the true count.",
        "low high": "The range that the brief leaves open to a reader who knows the cell’s size.",
        "status": "`in a band` or `not published`.",
    },
)

TYPED_TEXTS = Model("typed_texts.json", Zone.RESTRICTED, kind=TypedTexts)
RELEASE = Model("release.json", Zone.PUBLIC, delivered=True, kind=Release)
DISCLOSURE_CHECK = Model(
    "disclosure_check.json", Zone.RESTRICTED, delivered=True, kind=DisclosureCheck
)
