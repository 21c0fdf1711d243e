"""The whole config: every area's settings side by side in one flat file."""

from typing import Annotated, Literal

from pydantic import Field

from audit.config.actions import ActionSettings
from audit.config.archives import ArchiveSettings
from audit.config.base import ConfigPath, Text
from audit.config.disclosure import DisclosureSettings
from audit.config.documents import DocumentSettings
from audit.config.measures import MeasureSettings
from audit.config.pooling import PoolingSettings
from audit.config.questions import QuestionSettings
from audit.config.screener import ScreenerSettings


class AuditConfig(
    ArchiveSettings,
    DocumentSettings,
    ActionSettings,
    DisclosureSettings,
    MeasureSettings,
    PoolingSettings,
    QuestionSettings,
    ScreenerSettings,
):
    name: Text
    """The audit's title, printed on each document."""

    output: ConfigPath | None = None
    """The folder for results. By default `reports/<config file's stem>`, beside the config."""

    seed: Annotated[int, Field(ge=0, lt=2**32)] = 1
    """Seeds every random step, so that a run can be repeated."""

    simulated: bool = False
    """Whether the applicants are simulated. Each document then says so."""

    impact_reference: Literal["established", "highest"] = "established"
    """Which cells can be the impact ratio's reference. `established` passes over a cell with both
    under 30 decisions and under 10% of its view; `highest` does not."""

    @property
    def has_public_files(self) -> bool:
        return self.disclosure.brief or self.ll144_published

    @property
    def has_files_for_others(self) -> bool:
        return self.has_public_files or bool(self.ll144 and self.ll144.employers)
