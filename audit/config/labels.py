"""Settings for qualification labels and the blinded review that produces them."""

from audit.config.base import ConfigPath, Section, Text, Words
from audit.config.intake import IntakeSettings


class Qualification(Section):
    stage: Text
    rubric: ConfigPath | None = None
    reviews: ConfigPath | None = None
    adjudications: ConfigPath | None = None
    column: Text | None = None
    qualified: Words = []
    unqualified: Words = []


class LabelSettings(IntakeSettings):
    qualification: Qualification | None = None

    @property
    def labelled_stage(self) -> str | None:
        return self.qualification.stage if self.qualification else None

    @property
    def label_columns(self) -> list[str]:
        """Columns of the export that hold labels."""
        return [column] if self.qualification and (column := self.qualification.column) else []
