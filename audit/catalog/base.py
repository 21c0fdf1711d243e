"""How steps and their artifacts are declared."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import PurePath

from audit.config.model import AuditConfig


class Zone(StrEnum):
    RECORDS = "records"
    """One row a person."""

    RESTRICTED = "restricted"
    """Exact aggregates."""

    PUBLIC = "public"


@dataclass(frozen=True)
class Artifact:
    """A file that a step makes: a table (.parquet), a model (.json), a document or a folder."""

    file: str
    zone: Zone
    delivered: bool = False
    """Whether the auditor gets a copy in the output folder. Tables are delivered as CSV."""

    @property
    def name(self) -> str:
        """Tables and models go by their stem, and anything else by its file name."""
        return self.file.removesuffix(".parquet").removesuffix(".json")

    @property
    def is_folder(self) -> bool:
        return not PurePath(self.file).suffix

    @property
    def destination(self) -> PurePath:
        """Where the delivered copy goes, within the output folder."""
        file = self.file.replace(".parquet", ".csv")
        if self.zone is Zone.PUBLIC:
            return PurePath("public", file)
        if self.zone is Zone.RECORDS:
            return PurePath("restricted", "records", file)
        return PurePath("restricted", "tables" if file.endswith(".csv") else "", file)


@dataclass(frozen=True)
class Step:
    """A rule of the workflow, carried out by `run` in the module of its name in `audit.steps`."""

    name: str
    makes: tuple[Artifact, ...]
    reads: tuple[str, ...] = ()
    """Names of artifacts. Those whose step is off are left out."""

    reads_aggregates: bool = False
    """Whether it also reads everything that earlier steps made outside the records zone."""

    settings: tuple[str, ...] = ()
    """Fields or properties of the config. A path among them is hashed by its content."""

    libraries: tuple[str, ...] = ()
    """Distributions whose version shapes the result, beyond those that every step uses."""

    when: Callable[[AuditConfig], object] = lambda config: True
    requires: str = ""
    """What a config needs for `when` to hold, as in "a screener section"."""
