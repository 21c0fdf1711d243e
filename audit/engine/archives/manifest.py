"""The record of what one run was made from, and what it made."""

import json
from pathlib import Path, PurePosixPath
from typing import Any, Final, Literal

from pydantic import BaseModel, field_validator

from audit.errors import AuditError

FORMAT: Final = 1


class InputFile(BaseModel, frozen=True, defer_build=True):
    name: str
    sha256: str


class RuleRecord(BaseModel, frozen=True, defer_build=True):
    code: str
    """A hash of the code that the rule uses."""

    result: str
    """The name of its folder in the store: a hash of its code, libraries, settings and inputs."""


class Manifest(BaseModel, frozen=True, defer_build=True):
    format: int
    source: str | None = None
    """A hash of hiring-audit's own files. Versions before 0.3.0 recorded none."""

    inputs: dict[str, InputFile]
    """By the setting that names the file."""

    seed: int
    """Every random step derives its own seeds from this one."""

    config: dict[str, Any]
    """Every setting, defaults included."""

    platform: dict[str, str]
    rules: dict[str, RuleRecord]
    libraries: dict[str, str]
    """Versions of the libraries that shape the results."""

    installed: dict[str, str]
    brief: Literal["written", "held back", "off"] = "written"
    outputs: dict[str, str] = {}
    """The SHA-256 of each delivered file, by its path in the output folder."""

    @field_validator("outputs")
    @classmethod
    def _stay_inside(cls, outputs: dict[str, str]) -> dict[str, str]:
        for name in outputs:
            if not name.startswith(("public/", "restricted/")) or ".." in PurePosixPath(name).parts:
                raise ValueError(f"{name} is outside the output folder")
        return outputs


def read_manifest(path: Path) -> Manifest:
    try:
        content = json.loads(path.read_bytes())
        if content["format"] > FORMAT:
            raise AuditError(f"{path} was written by a later hiring-audit. Upgrade to open it.")
        return Manifest.model_validate(content)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise AuditError(f"{path} is missing, or is not a run's manifest.") from error
