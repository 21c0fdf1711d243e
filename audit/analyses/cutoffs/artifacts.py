"""What the score says of each finding, among the applications that the finding is about."""

from typing import Final

from pydantic import BaseModel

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


CUTOFFS = Table(
    "cutoffs.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    columns="""
        stage view cutoff moved_by in_use numerator denominator rate low high impact_ratio
        ratio_within_jobs sparse false_negative_numerator false_negative_denominator
        false_negative_rate false_negative_low false_negative_high
    """,
)

SCORE_DIFFERENCES = Table(
    "score_differences.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    columns="""
        stage view scored mean_score score_sd standardised_difference low high across_jobs sparse z
        p_adjusted
    """,
)

SCORE_PREDICTION = Table(
    "score_prediction.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    columns="""
        stage view qualified unqualified auc low high across_jobs understated understated_low
        understated_high sparse z p_adjusted
    """,
)

OVERRIDES = Table(
    "overrides.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    columns="""
        stage view departure numerator denominator rate low high others_numerator
        others_denominator difference difference_low difference_high z p_adjusted
    """,
)

CALIBRATION = Table(
    "calibration.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    columns="""
        stage view band score_from score_to numerator denominator rate low high difference
        weighted sparse status
    """,
)

SCORE_TRACES = Model("score_traces.json", Zone.RESTRICTED, kind=ScoreTraces)
