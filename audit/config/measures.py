"""Settings for the statutory tables and the selection-policy simulator."""

import datetime
from typing import Annotated, Final, Literal, Self

from pydantic import Field, model_validator

from audit.cells import fold, view_groups
from audit.config.base import ConfigSection, Text, Words, require_among
from audit.config.intake.groups import short_for
from audit.config.intake.settings import IntakeSettings

type Utility = Literal["uniform", "normal", "power_law"]
type Bias = Literal["product", "intersection"]

SMALL_CATEGORY_JUSTIFICATION: Final = (
    "Each excluded category is under 2% of the people in its table. A rate from so small a share "
    "of the data moves widely with a few decisions, and as the highest rate it would distort every "
    "other category's ratio."
)


class TestData(ConfigSection):
    why: Text
    """Why historical data were not used."""

    how: Text
    """How the test data were generated and obtained."""


class Employers(ConfigSection):
    column: Text
    """The column under `by` that says whose application each is."""

    first_used: dict[Text, datetime.date] = {}
    """When each employer began to use the tool, as in `{Acme: 2025-03-01}`."""


class Ll144(ConfigSection):
    sex: Text
    """The group that holds sex or gender."""

    race: Text
    """The group that holds race and ethnicity."""

    stage: Text | None = None
    """The stage at which the tool is used. By default the first."""

    rate: Literal["selection", "scoring"] | None = None
    """Reports only this rate. By default a stage with a score gets both."""

    classes: Annotated[Words, Field(max_length=20)] = []
    """The classes that the tool sorts people into, best first, as in `[Top, Middle, Low]`. Each
    gets tables."""

    class_column: Text | None = None
    """The column that holds the class. By default the stage's `column`."""

    categories: dict[Text, Text] = {}
    """The EEO-1 category of any label that is not recognised, as in `{Hmong: Asian, W: Female}`.
    `outside` keeps a label out of the categories."""

    exclude_under_2_percent: Annotated[bool | Words, Field(union_mode="left_to_right")] = False
    """Whether categories under 2% of their table are left out of the impact ratios: `true` for all
    of them, or a list such as `[Pacific Islander, Native American women]`."""

    justification: Text = SMALL_CATEGORY_JUSTIFICATION
    """The auditor's reason for that exclusion, printed on the summary."""

    tool: Text | None = None
    """The name of the tool, printed on the summary."""

    data_source: Text | None = None
    """Where the data came from and what they cover. The rule requires this on the summary."""

    first_used: datetime.date | None = None
    """When the employer began to use the tool, as YYYY-MM-DD. The rule requires this too."""

    test_data: TestData | None = None
    """What the rule requires on the summary if the data are not from real use of the tool."""

    other_employers: Literal["contributed", "never_used"] | None = None
    """If the data include other employers', why this one may rely on them: it `contributed` its
    own, or it has `never_used` the tool."""

    employers: Annotated[Employers, short_for("column", Employers)] | None = None
    """With several employers' data, gives each a summary that shows no other's own figures. The
    column's name alone is enough."""

    publish: bool = False
    """Whether the summary also goes to `public/`. It shows exact counts, however small."""

    @property
    def groups(self) -> dict[str, str]:
        return {"sex": self.sex, "race": self.race}

    @model_validator(mode="after")
    def _check_classes(self) -> Self:
        if self.class_column and not self.classes:
            raise ValueError("add classes, the values in class_column that name a class.")
        if len(set(map(fold, self.classes)) - {""}) < len(self.classes):
            raise ValueError("classes: a class is blank or listed twice. List each once.")
        return self


class Simulation(ConfigSection):
    stage: Text | None = None
    """The stage that supplies the cell sizes and the selection share. By default the first."""

    affected: dict[Text, Annotated[Words, Field(min_length=1)]] = {}
    """The labels that the imagined bias works against, by group. By default every group takes part,
    with each known label except its reference or, if it has none, its largest."""

    utilities: Annotated[list[Utility], Field(min_length=1)] = ["uniform", "normal", "power_law"]
    """The distributions of true utility: `uniform`, truncated `normal`, truncated `power_law`."""

    bias: Annotated[list[Bias], Field(min_length=1)] = ["product", "intersection"]
    """`product` applies the factor once for each affected group that a person is in.
    `intersection` applies it to whole intersections, as `intersections` says."""

    factors: Annotated[
        list[Annotated[float, Field(ge=0.0001, le=1)]], Field(min_length=1, max_length=20)
    ] = [0.25, 0.5, 0.75, 0.9]
    """The bias strengths: the share of true utility that the chooser sees. 1 is no bias."""

    intersections: dict[Text, Annotated[float, Field(ge=0, le=4)]] = {}
    """For `intersection` bias, the power of the factor for people affected in exactly these groups,
    as in `{race+gender: 1, race: 0.5}`. By default 1 for those affected in the most groups."""

    trials: Annotated[int, Field(ge=2, le=1000)] | None = None
    """Simulated pools for each result. By default from 8 for a large audit to 100 for a small."""


class MeasureSettings(IntakeSettings):
    ll144: Ll144 | None = None
    """Turns on the tables and summary page of New York City's Local Law 144."""

    simulation: Simulation | None = None
    """Turns on the hypothetical comparison of selection policies. `simulation: {}` is enough."""

    @model_validator(mode="after")
    def _check_ll144(self) -> Self:
        if self.ll144 is None:
            return self
        require_among("ll144.sex", [self.ll144.sex], self.group_names, "groups")
        require_among("ll144.race", [self.ll144.race], self.group_names, "groups")
        require_among("ll144.stage", [self.ll144_stage], self.stage_names, "stages")
        if (employers := self.ll144.employers) and fold(employers.column) not in map(fold, self.by):
            raise ValueError(f'll144.employers: add "{employers.column}" to by.')
        if self.ll144.sex == self.ll144.race:
            raise ValueError("ll144: sex and race name the same group. Name one group for each.")
        if self.ll144.rate == "scoring" and not self.stages[self.ll144_stage].score:
            raise ValueError(
                f"ll144.rate: a scoring rate needs a score, and stages.{self.ll144_stage} has "
                "none. Give the stage its score column, or use `rate: selection`."
            )
        if self.ll144.classes and not self.class_columns:
            raise ValueError(
                f"ll144.classes: stages.{self.ll144_stage} has no column. Add class_column, the "
                "column that holds the class."
            )
        return self

    @model_validator(mode="after")
    def _check_simulation(self) -> Self:
        if self.simulation is None:
            return self
        affected = list(self.simulation.affected)
        require_among("simulation.stage", [self.simulated_stage], self.stage_names, "stages")
        require_among("simulation.affected", affected, self.group_names, "groups")
        for name in self.simulation.intersections:
            groups = [group.strip() for group in view_groups(name)]
            require_among(
                "simulation.intersections", groups, affected or self.group_names, "groups"
            )
        return self

    @property
    def ll144_stage(self) -> str:
        return (self.ll144 and self.ll144.stage) or self.stage_names[0]

    @property
    def simulated_stage(self) -> str:
        return (self.simulation and self.simulation.stage) or self.stage_names[0]

    @property
    def class_columns(self) -> list[str]:
        """The column with the tool's classes, if it has any."""
        if self.ll144 is None or not self.ll144.classes:
            return []
        column = self.ll144.class_column or self.stages[self.ll144_stage].column
        return [column] if column else []

    @property
    def ll144_published(self) -> bool:
        return self.ll144 is not None and self.ll144.publish
