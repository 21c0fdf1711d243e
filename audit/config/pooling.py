"""Settings for partial pooling, and for the interviews that accompany it."""

from typing import Annotated, Any

from pydantic import Field, model_validator

from audit.config.base import ConfigPath, ConfigSection
from audit.config.intake.settings import IntakeSettings

Spread = Annotated[float, Field(ge=0.01, le=5)]


class Pooling(ConfigSection):
    enabled: bool = True
    """Whether to fit the model. Findings rest on counts, and are the same without it."""

    pairs: bool = True
    """Whether each pair of labels, such as a race with a gender, has an effect of its own."""

    heavy_tails: bool = True
    """Whether one cell may depart far from its groups while the others stay close."""

    label_spread: Spread = 0.7
    """How much the labels of a group are expected to differ, in log odds. The data revise it."""

    pair_spread: Spread = 0.15
    """How much a pair of labels is expected to add to its two labels, in log odds."""

    cell_spread: Spread = 0.1
    """How much a cell is expected to add to its labels and pairs, in log odds."""

    place_spread: Spread = 0.1
    """How much a cell's ratio differs among the units that do not stand out, as a logarithm."""

    draws: Annotated[int, Field(ge=100, le=10_000)] = 600
    """Draws from each of four chains. A fit that fails its checks is repeated with more."""

    sensitivity: bool = True
    """Whether to work out what halving and doubling the three spreads would change."""

    @model_validator(mode="before")
    @classmethod
    def _allow_a_switch(cls, given: Any) -> Any:
        return {"enabled": given} if isinstance(given, bool | str) and given != "" else given


class PoolingSettings(IntakeSettings):
    pooling: Pooling = Field(default_factory=Pooling)
    """The model that steadies small cells' rates. It is on by default; `pooling: off` skips it."""

    interviews: ConfigPath | None = None
    """A table of themes from interviews with applicants in sparse cells. They are shown beside
    the estimates and never enter them."""
