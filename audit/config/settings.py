"""Take named settings out of a config, and rebuild a config that holds only those."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Final, cast, get_type_hints

from pydantic import BaseModel, TypeAdapter

from audit.config.model import AuditConfig

EVERY_SETTING: Final = tuple(name for name in AuditConfig.model_fields if name != "output")


def take_settings(config: AuditConfig, names: Iterable[str]) -> dict[str, Any]:
    """Copy fields or properties of the config as plain data, with its paths still paths."""
    return {name: _plain(getattr(config, name)) for name in names}


def restore_settings(settings: Mapping[str, Any]) -> AuditConfig:
    """Give a step its settings. Any other is absent, so a step cannot use what was not hashed."""
    if set(EVERY_SETTING) <= set(settings):
        return AuditConfig.model_validate({name: settings[name] for name in EVERY_SETTING})
    values = {
        name: TypeAdapter(_annotation(name)).validate_python(value)
        for name, value in settings.items()
    }
    return cast(AuditConfig, SimpleNamespace(**values))


def named_files(settings: Any) -> Iterator[Path]:
    """Find every path among plain settings."""
    if isinstance(settings, Path):
        yield settings
    elif isinstance(settings, dict | list | tuple):
        for value in settings.values() if isinstance(settings, dict) else settings:
            yield from named_files(value)


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump(by_alias=True, exclude_defaults=True)
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value


def _annotation(name: str) -> Any:
    if field := AuditConfig.model_fields.get(name):
        return field.annotation
    return get_type_hints(getattr(AuditConfig, name).fget)["return"]
