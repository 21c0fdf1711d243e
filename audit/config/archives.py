"""Settings that tie a run to an earlier one."""

from audit.config.intake import IntakeSettings


class ArchiveSettings(IntakeSettings):
    pass
