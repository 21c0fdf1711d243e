"""What every section of the config shares: strict keys, lists of words, and input files."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    StringConstraints,
    ValidationInfo,
    model_validator,
)

from audit.errors import suggest


class ConfigSection(BaseModel):
    """A part of the config. An attribute's docstring is its entry in the config reference."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        if given == "":
            return {}
        if isinstance(given, dict):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            if unknown := [key for key in given if key not in known]:
                choices = f" The keys here are {', '.join(known)}."
                raise ValueError(
                    " ".join(f'unknown key "{k}".{suggest(k, known) or choices}' for k in unknown)
                )
        return given


def require_among(key: str, names: Iterable[str], known: list[str], kind: str) -> None:
    """Refuse a setting that names a group or stage which the config does not have."""
    for name in names:
        if name not in known:
            remedy = suggest(name, known) or f" Use one of {', '.join(known)}."
            raise ValueError(f'{key}: "{name}" is not among the {kind}.{remedy}')


def _beside_config(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path())
    return folder / path.expanduser()


def _as_list(given: Any) -> Any:
    return [given] if isinstance(given, str) else given


def _from_percent(given: Any) -> Any:
    if isinstance(given, str) and re.fullmatch(r"\d*\.?\d+ ?%", given):
        # Dividing would leave some shares a hair from the same number written as a decimal.
        return f"{given.rstrip('% ')}e-2"
    return given


OrPercent = BeforeValidator(_from_percent)
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Words = Annotated[list[str], BeforeValidator(_as_list)]
ConfigPath = Annotated[Path, AfterValidator(_beside_config)]
