"""Settings for what may be published."""

from audit.config.intake import IntakeSettings


class DisclosureSettings(IntakeSettings):
    pass
