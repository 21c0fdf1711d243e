"""What the documents say about the audit itself."""

from audit.config.intake import IntakeSettings


class DocumentSettings(IntakeSettings):
    pass
