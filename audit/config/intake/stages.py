"""Settings for the stages, in the three layouts in which exports record them."""

from collections.abc import Iterable
from itertools import chain
from typing import Annotated, Final, Literal, Self

from pydantic import Discriminator, Field, Tag, model_validator

from audit.cells import fold
from audit.config.base import ConfigPath, ConfigSection, OrPercent, Text, Words
from audit.config.intake.groups import JoinedFile, short_for

NOT_AN_APPLICANT: Final = "not an applicant"

_Cutoff = Annotated[float, OrPercent]
# The tags are in brackets so that messages leave them out of a key's name.
Cutoffs = Annotated[
    Annotated[_Cutoff, Tag("[one]")] | Annotated[dict[str, _Cutoff], Tag("[each]")],
    Discriminator(lambda given: "[each]" if isinstance(given, dict) else "[one]"),
]


class Decisions(ConfigSection):
    passed: Words = []
    """Values that mean selected."""

    failed: Words = []
    """Values that mean rejected."""

    withdrew: Words = []
    """Values that mean the applicant left. They are never counted as rejections."""

    pending: Words = []
    """Values that mean no decision yet. Add `""` if a blank means that."""

    not_applicants: Words = []
    """Values that mean there was no application to decide, such as a prospect or a cancelled
    requisition. These rows are left out, and counted."""

    reason: Text | None = None
    """The column that says why an application ended. Each rejection's reason must then be listed
    under `failed`, `withdrew`, `pending` or `not_applicants`, and counts as that."""

    @property
    def meanings(self) -> dict[str, list[str]]:
        """The listed values, by the outcome that they stand for."""
        return {
            "selected": self.passed,
            "rejected": self.failed,
            "withdrew": self.withdrew,
            "pending": self.pending,
            NOT_AN_APPLICANT: self.not_applicants,
        }

    @model_validator(mode="after")
    def _refuse_two_meanings(self) -> Self:
        seen: set[str] = set()
        for words in self.meanings.values():
            if again := [word for word in words if fold(word) in seen]:
                raise ValueError(f'"{again[0]}" is listed with two meanings. Keep one.')
            seen |= set(map(fold, words))
        return self


class Stage(Decisions):
    column: Text | None = None
    """The column with the recorded decision."""

    file: Annotated[JoinedFile, short_for("file", JoinedFile)] | None = None
    """A file that holds this stage's `column`, `score` and `reason`, joined by id. Its name alone
    is enough. An application with no row in it has a blank."""

    skipped: Words = []
    """Values that mean the applicant bypassed this stage, and so is outside its rates."""

    not_reached: Words = []
    """Values that stand for a blank: for people who had already left, or for no score."""

    score: Text | None = None
    """The column with a score. Beside `column` or `reached`, the recorded decision still counts."""

    scale: Annotated[list[float], Field(min_length=2, max_length=2)] | None = None
    """The lowest and highest score possible, as in `[0, 100]`. Any other stops the audit. Without
    it, scores that lie far from the rest do."""

    at_least: Cutoffs | None = None
    """The lowest score that passes, or one for each job, as in `{Sales: 50, Nursing: 60}`."""

    at_most: Cutoffs | None = None
    """The highest score that passes, or one for each job."""

    top: Annotated[int, Field(gt=0)] | None = None
    """How many of the best scores pass in each stratum. All who tie for the last place pass."""

    best: Literal["highest", "lowest"] = "highest"
    """Which scores `top` takes. Use `lowest` for ranks."""

    per: Text | None = None
    """The column with the job that `top` or each cut-off goes by. By default, the strata."""

    reached: Words = []
    """What `progress` or `status_history` calls this stage. In the other layouts of `progress`,
    the column or the file that shows who came to it."""

    @property
    def meanings(self) -> dict[str, list[str]]:
        return super().meanings | {"skipped": self.skipped}

    @property
    def has_threshold(self) -> bool:
        """Whether the score decides who passes: by one cut-off, one for each job, or `top`."""
        return any(rule is not None for rule in (self.at_least, self.at_most, self.top))

    @property
    def can_be_overridden(self) -> bool:
        """Whether it has recorded decisions as well as a threshold."""
        return self.has_threshold and bool(self.column or self.reached)

    @property
    def higher_passes(self) -> bool:
        return self.at_most is None and self.best == "highest"

    @property
    def sign(self) -> int:
        """What to multiply the score by, so that higher is better under the threshold."""
        return -1 if self.has_threshold and not self.higher_passes else 1

    @property
    def cutoff(self) -> float | None:
        """The cut-off, if one holds for everyone."""
        given = self.at_least if self.at_most is None else self.at_most
        return None if isinstance(given, dict) else given

    @property
    def cutoff_by_job(self) -> dict[str, float]:
        given = self.at_least if self.at_most is None else self.at_most
        return given if isinstance(given, dict) else {}

    @model_validator(mode="after")
    def _check_score(self) -> Self:
        if sum(rule is not None for rule in (self.at_least, self.at_most, self.top)) > 1:
            raise ValueError("give only one of at_least, at_most and top.")
        if self.best == "lowest" and self.at_least is not None:
            raise ValueError("with best: lowest, the cut-off is at_most.")
        if self.per and not (self.top or self.cutoff_by_job):
            raise ValueError("per goes with top, or with a cut-off for each job. Remove it.")
        if self.scale and not (self.score and self.scale[0] < self.scale[1]):
            raise ValueError("scale goes with score, and gives the lowest score first.")
        if self.has_threshold and not self.score:
            raise ValueError("a threshold needs score, the column that it applies to.")
        return self

    @model_validator(mode="after")
    def _check_layout(self) -> Self:
        if self.reached and (self.column or any(self.meanings.values())):
            raise ValueError(
                "a stage with reached takes its decisions from progress or status_history. "
                "Remove column, and the lists of its values, here."
            )
        if self.file and not (self.column or self.score):
            raise ValueError("file goes with column or score. For a list of names, use progress.")
        if (self.reason or self.not_applicants) and not self.column:
            raise ValueError("reason and not_applicants go with column, or in progress.")
        if self.column and not (self.passed or self.failed):
            raise ValueError("add passed and failed, the values that mean selected and rejected.")
        if not (self.column or self.reached or self.has_threshold):
            raise ValueError(
                "give column with passed and failed, or score with at_least or at_most or top, "
                "or reached."
            )
        return self


class FinalStatuses(Decisions):
    beyond: Words = []
    """Names of steps after the last audited stage. Whoever reached one passed every stage."""


class Progress(FinalStatuses):
    layout: Literal["furthest", "dates", "counts", "files"] = "furthest"
    """What shows how far people got: a column with the furthest stage, a column of dates for each
    stage, a column of counts for each, or a file for each."""

    column: Text | None = None
    """The column with the furthest stage reached."""

    files: dict[str, Annotated[JoinedFile, short_for("file", JoinedFile)]] = {}
    """With `layout: files`, the file that lists who came to each step after the first."""

    status: Text | None = None
    """The column with the status. Under `passed`, list those that mean every stage was passed.
    With dates or files it may be left out, and whoever went no further then counts as rejected."""

    @model_validator(mode="after")
    def _check_layout(self) -> Self:
        if self.layout == "furthest" and not (self.column and self.status):
            raise ValueError("add column and status, or choose layout: dates, counts or files.")
        if self.layout != "furthest" and self.column:
            raise ValueError(f"layout: {self.layout} has no use for column. Remove it.")
        if bool(self.files) != (self.layout == "files"):
            raise ValueError("files goes with layout: files. Give both or neither.")
        if self.layout == "counts" and self.status:
            raise ValueError("a row of counts has no one status. Remove status.")
        if not self.status and (self.reason or any(self.meanings.values())):
            raise ValueError("add status, the column whose values are listed here.")
        if not (self.beyond or self.passed or self.layout == "furthest"):
            raise ValueError("add beyond, the step that shows who passed the last stage.")
        return self


class StatusHistory(FinalStatuses):
    status: Text
    """The column with the status. Under `passed`, list those that mean every stage was passed."""

    file: ConfigPath | None = None
    """The file with one row for each change of status. By default, the export itself."""

    sheet: Words = []
    """The worksheet, where several hold the columns, or a list of them to read as one."""

    id: Text | None = None
    """This file's id column, if its name differs from the export's."""

    date: Text
    """The column with the date of each change."""

    column: Text | None = None
    """The column with the stage, if that is not in the `status` column."""

    ignored: Words = []
    """Statuses that change nothing, such as an e-mail being sent."""


def progress_columns(progress: Progress | None, stages: Iterable[Stage]) -> list[str]:
    """Give the columns of dates or counts that show who came to each step after the first."""
    if progress is None or progress.layout not in ("dates", "counts"):
        return []
    steps = [stage.reached for stage in stages if stage.reached]
    return [*chain(*steps[1:]), *progress.beyond]
