"""Settings for the applicant export: who is audited, their groups, and the stages they met."""

from audit.cells import View
from audit.config.base import ConfigPath, Section, Text, Words


class Group(Section):
    column: Text


class Stage(Section):
    column: Text | None = None
    passed: Words = []
    failed: Words = []
    withdrew: Words = []
    pending: Words = []
    score: Text | None = None
    at_least: float | None = None
    at_most: float | None = None


class IntakeSettings(Section):
    applicants: ConfigPath
    id: Text | None = None
    count: Text | None = None
    strata: Text | None = None
    groups: dict[str, Group]
    views: list[View] | None = None
    reference: dict[str, Text] = {}
    stages: dict[str, Stage]

    @property
    def stage_names(self) -> list[str]:
        return list(self.stages)

    @property
    def group_names(self) -> list[str]:
        return list(self.groups)
