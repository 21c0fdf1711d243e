"""Settings for the statutory tables and the selection-policy simulator."""

from audit.config.intake import IntakeSettings


class MeasureSettings(IntakeSettings):
    pass
