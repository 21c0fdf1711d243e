"""Settings for partial pooling."""

from audit.config.intake import IntakeSettings


class PoolingSettings(IntakeSettings):
    pass
