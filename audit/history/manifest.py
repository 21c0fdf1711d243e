"""The record of what one run was made from, and what it made."""

from pathlib import Path
from typing import Any, Final

from pydantic import BaseModel, ValidationError

from audit.errors import AuditError

FORMAT: Final = 1


class InputFile(BaseModel, frozen=True, defer_build=True):
    name: str
    sha256: str


class Manifest(BaseModel, frozen=True, defer_build=True):
    format: int
    inputs: dict[str, InputFile]
    """By the setting that names the file."""

    seed: int
    """Every random step derives its own seeds from this one."""

    config: dict[str, Any]
    """Every setting, defaults included."""

    config_file: InputFile
    platform: dict[str, str]
    code: dict[str, str]
    """For each rule that ran, a hash of all the source that it can reach."""

    libraries: dict[str, str]
    """Versions of the libraries that shape the results."""

    installed: dict[str, str]
    outputs: dict[str, str] = {}
    """The SHA-256 of each delivered file, by its path in the output folder."""


def read_manifest(path: Path) -> Manifest:
    try:
        manifest = Manifest.model_validate_json(path.read_bytes())
    except (OSError, ValidationError) as error:
        raise AuditError(f"{path} is missing, or is not a run's manifest.") from error
    if manifest.format > FORMAT:
        raise AuditError(f"{path} was written by a later hiring-audit. Upgrade to open it.")
    return manifest
