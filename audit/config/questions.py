"""Settings for the comparisons that are fixed before the results are seen."""

import datetime
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from audit.cells import OVERALL, Question
from audit.config.base import ConfigSection, Text, require_among
from audit.config.intake.settings import IntakeSettings


class DeclaredQuestion(ConfigSection):
    cell: Annotated[dict[str, Text], Field(min_length=1)]
    """Who is asked about: a label in each of one or more groups."""

    why: Text
    """Why it is asked, such as the audit plan or a complaint. The restricted reports print it."""

    stage: Text | None = None
    """One stage, or `overall` for the whole funnel. By default it is asked of each."""

    where: Annotated[dict[str, Text], Field(max_length=2)] = {}
    """A unit in one or two of the columns under `by`. By default, everywhere."""

    against: dict[str, Text] | None = None
    """Whom they are set against, given like `cell`. By default, everyone else."""

    asked: datetime.date | None = None
    """The day on which the question was fixed."""

    @model_validator(mode="before")
    @classmethod
    def _read_a_lone_label(cls, given: Any) -> Any:
        cell, against = (
            given.get(k) if isinstance(given, dict) else None for k in ("cell", "against")
        )
        if isinstance(against, str) and isinstance(cell, dict) and len(cell) == 1:
            return given | {"against": dict.fromkeys(cell, against)}
        return given


class QuestionSettings(IntakeSettings):
    questions: list[DeclaredQuestion] = []
    """Comparisons fixed before the results are seen. They share half of the audit's allowance for
    false alarms, so each can show a far smaller gap than the search can."""

    @property
    def question_rules(self) -> list[Question]:
        """The questions without their prose, so that editing it searches nothing again."""
        return [
            Question(
                **one.model_dump(include={"cell", "stage", "against"}),
                where={self.unit_name(column): value for column, value in one.where.items()},
            )
            for one in self.questions
        ]

    @model_validator(mode="after")
    def _check_questions(self) -> Self:
        stages = [*self.stage_names, *[OVERALL] * (len(self.stages) > 1)]
        for one in self.questions:
            require_among(
                "questions", [*one.cell, *(one.against or ())], self.group_names, "groups"
            )
            require_among("questions", filter(None, [one.stage]), stages, "stages")
        return self
