"""Settings for the actions that answer findings."""

from audit.config.intake import IntakeSettings


class ActionSettings(IntakeSettings):
    pass
