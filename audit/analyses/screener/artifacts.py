"""What the reports are told about the screener, apart from its tables."""

import json
from collections.abc import Mapping
from typing import Final, Literal

from pydantic import BaseModel

# Columns of `probe_scores`.
ORIGINAL: Final = "original"
REPEAT: Final = "repeat"

# Single precision leaves errors of about this share of a score's spread.
RESOLUTION: Final = 1e-5
WHOLE_REFIT: Final = "Refit with every feature"


def scenario_column(scenario: str) -> str:
    return f"without {scenario}"


def arm_column(arm: Mapping[str, str]) -> str:
    return json.dumps(arm, sort_keys=True)


class FeatureSummary(BaseModel, frozen=True):
    name: str
    kind: Literal["number", "category", "text"]
    levels: int
    missing: int
    neutral: str | None
    """The value that everyone is given, where removal is by a neutral value."""

    decisions_moved: float | None = None
    """The share of decisions that change when this feature alone is averaged out."""


class StandInCost(BaseModel, frozen=True):
    """How the originals that were sent with stand-ins for personal details were scored."""

    sent: int
    agreed: int
    score_moved: float | None
    """Their mean distance from the recorded score, where that is on the system's scale."""


class ScreenerSummary(BaseModel, frozen=True):
    stage: str
    source: Literal["surrogate", "employer", "external"]
    target: Literal["score", "decision"]
    """Which record of the stage the model is held to."""

    description: str
    threshold: str
    """The rule for passing, in words."""

    file: str | None = None
    sha256: str | None = None
    saved_with: str | None = None
    """The version of scikit-learn that saved the employer's model."""

    features: list[FeatureSummary]
    proxies: dict[str, list[str]]
    reads_text: bool = False
    decided: int
    selected: int
    fitted_on: int | None = None
    influence_sample: int = 0

    rescored: int = 0
    """How many applications the model scored. Fewer than `decided` is a sample."""

    agreed: int | None = None
    """How many of their recorded decisions it reproduces. A surrogate's are held out."""

    stand_ins: StandInCost | None = None
    repeated: int = 0
    """How many applications an external system was sent twice."""

    repeats_reversed: int = 0
    noise: float = 0
    """The standard deviation of its score for one and the same application."""

    unknown_values: dict[str, int] = {}
    """For each feature, how many people have a category that the employer's model never learnt."""

    kappa: float | None = None
    score_r2: float | None = None
    withheld: str | None = None
    """Why nothing may be concluded from the model, or None if it is good enough."""


class TextSummary(BaseModel, frozen=True):
    method: str
    dimensions: int = 0
    with_text: int
    without_text: int
    probed: int = 0
    """How many résumés the recovery tests used. Fewer than `with_text` is a sample."""

    permutations: int = 0
    not_probed: str | None = None
    still_rejected: int = 0
    selected: int = 0
    """Qualified people who pass once the proxies are removed, set against `still_rejected`."""

    after_ablation: bool = False
    """False where the recorded decisions had to be used."""

    not_compared: str | None = None


class MaskingSummary(BaseModel, frozen=True):
    terms: list[str] = []
    texts_changed: int = 0
    not_run: str | None = None


class AlternativesSummary(BaseModel, frozen=True):
    not_run: str | None = None
    decided: int = 0
    compared_on: int = 0
    labelled: int = 0
    disparity_in: Literal["selection", "false_negative"] = "selection"
    disparate_cells: list[str] = []
    """The cells that the screen in use is shown to treat worse, and that a candidate must help."""

    left_out: list[str] = []
    """Kinds of candidate that could not be built, each with its reason."""


class Passing(BaseModel, frozen=True):
    """How a finding's people fare under some decisions."""

    numerator: int
    denominator: int
    rate: float
    gap: float
    """Their rate less that of their competitors in the same jobs."""

    interval: tuple[float, float] | None


class Removed(BaseModel, frozen=True):
    after: Passing
    narrows: bool


class Drivers(BaseModel, frozen=True):
    recorded: Passing
    removals: dict[str, Removed]
    """By scenario. One that is withheld is absent."""

    withheld: str | None
    unexplained: tuple[float, float, float, float] | None
    """The gap in selection, and the part that the model does not reproduce, with its interval."""


class Alternative(BaseModel, frozen=True):
    candidate: str
    recorded: Passing
    after: Passing
    accuracy_change: float | None


class ScreenerTrace(BaseModel, frozen=True):
    of_qualified: bool
    """Whether the rates are among the qualified alone."""

    reads: list[str]
    """The features that the finding's own groups are cut from."""

    drivers: Drivers | None
    alternative: Alternative | None


class ScreenerTraces(BaseModel, frozen=True):
    by_finding: dict[str, ScreenerTrace]
