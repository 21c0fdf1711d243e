"""What the score says of each finding, among the applications that the finding is about."""

from typing import Final

from pydantic import BaseModel

from audit.engine import meanings
from audit.engine.declarations import Model, Table, Zone

TURNED_AWAY: Final = "rejected_despite_meeting"
LET_THROUGH: Final = "selected_despite_missing"


class Departures(BaseModel, frozen=True):
    departure: str
    numerator: int
    denominator: int
    others_numerator: int
    others_denominator: int


class Cutoff(BaseModel, frozen=True):
    cutoff: float | None
    moved_by: float | None
    """How far each job's own cut-off is moved, where there is no single one."""

    numerator: int
    denominator: int
    ratio_within_jobs: float
    everyone: float
    """The share of both sides' applications that pass."""


class ScoreTrace(BaseModel, frozen=True):
    stage: str
    scored: int
    difference: tuple[float, float, float] | None
    """In standard deviations, with the ends of its interval."""

    departures: list[Departures]
    """Those that go against the group by more than chance."""

    in_use: Cutoff | None
    relief: Cutoff | None
    """The nearest easier cut-off from which the ratio stays at four-fifths or more."""


class ScoreTraces(BaseModel, frozen=True):
    by_finding: dict[str, ScoreTrace]


_SCORE_TEST = {
    "z p_adjusted": ("A one-sided test for harm, adjusted over the three tables that test scores."),
}

CUTOFFS = Table(
    "cutoffs.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="a cell at one cut-off",
    columns={
        **meanings.STAGE,
        **meanings.VIEW,
        "cutoff": "One cut-off for every job. A score equal to it passes.",
        "moved_by": "Where jobs have their own cut-offs, how far each is moved.",
        "in_use": "Whether this is the stated cut-off.",
        "numerator denominator": "Those who would pass by the score alone, and all with a score.",
        **meanings.RATE,
        "impact_ratio": "The rate over the highest in the view, with all jobs together.",
        "ratio_within_jobs": "The rate over that of everyone else in the same jobs.",
        **meanings.SPARSE,
        "false_negative_numerator false_negative_denominator": (
            "The qualified who would fail, and all the qualified."
        ),
        "false_negative_rate false_negative_low false_negative_high": (
            "That as a share, with its 95% interval."
        ),
    },
)

SCORE_DIFFERENCES = Table(
    "score_differences.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="a cell’s scores at a stage",
    columns={
        **meanings.STAGE,
        **meanings.VIEW,
        "scored mean_score score_sd": (
            "How many have a score, its mean, and its standard deviation."
        ),
        "standardised_difference low high": (
            "The gap in mean score within jobs, in standard deviations, with its 95% interval. "
            "Under 0 is worse."
        ),
        "across_jobs": "The same with jobs ignored.",
        **meanings.SPARSE,
        **_SCORE_TEST,
    },
)

SCORE_PREDICTION = Table(
    "score_prediction.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="how well the score predicts the label in a cell",
    columns={
        **meanings.STAGE,
        **meanings.VIEW,
        "qualified unqualified": "How many have each label.",
        "auc low high": (
            "How often a qualified member stands higher in their job than an unqualified one, "
            "with its 95% interval. 0.5 is chance."
        ),
        "across_jobs": "The same with jobs ignored.",
        "understated understated_low understated_high": (
            "The share qualified, less that of others with like scores. Over 0, the score sells "
            "the cell short."
        ),
        **meanings.SPARSE,
        **_SCORE_TEST,
    },
)

OVERRIDES = Table(
    "overrides.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="one kind of departure from the cut-off in a cell",
    columns={
        **meanings.STAGE,
        **meanings.VIEW,
        "departure": "`rejected_despite_meeting` or `selected_despite_missing` the cut-off.",
        "numerator denominator": "Such decisions, and everyone on that side of the cut-off.",
        **meanings.RATE,
        "others_numerator others_denominator": "The same counts for everyone else.",
        "difference difference_low difference_high": (
            "The rate less that of others with like scores, with its 95% interval."
        ),
        **_SCORE_TEST,
    },
)

CALIBRATION = Table(
    "calibration.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="a cell in one band of the score",
    columns={
        **meanings.STAGE,
        **meanings.VIEW,
        "band score_from score_to": "The band, and the scores at its ends.",
        "numerator denominator": "Those labelled qualified, and all with a label.",
        **meanings.RATE,
        "difference": "The rate less everyone’s in the band.",
        "weighted": "Whether the rate is weighted for the sampling of labels.",
        **meanings.SPARSE,
        **meanings.STATUS,
    },
)

SCORE_TRACES = Model("score_traces.json", Zone.RESTRICTED, kind=ScoreTraces)
