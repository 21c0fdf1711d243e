"""Settings that tie a run to an earlier one."""

from typing import Annotated, Any

from pydantic import BeforeValidator

from audit.config.base import ConfigPath
from audit.config.intake.settings import IntakeSettings


def _unless_none(given: Any) -> Any:
    return None if isinstance(given, str) and given.strip().lower() == "none" else given


class ArchiveSettings(IntakeSettings):
    previous: Annotated[ConfigPath | None, BeforeValidator(_unless_none)] = None
    """The archive of the last run whose brief was published, or `none` if no brief was. The
    appendix then says what has changed, and the brief keeps the earlier counts of each cell in
    which few people have changed."""
