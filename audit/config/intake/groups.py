"""Settings for one group: where its answers are, and how they become labels."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, model_validator

from audit.cells import fold, words_of
from audit.config.base import ConfigPath, ConfigSection, Text, Words
from audit.vocabulary import names_career_gap


def short_for(key: str, section: type[ConfigSection]) -> BeforeValidator:
    """Let a section be written as the value of its main key alone."""

    def expand(given: Any) -> Any:
        return {key: given} if isinstance(given, str) and given else given

    return BeforeValidator(expand, json_schema_input_type=str | section)


class JoinedFile(ConfigSection):
    file: ConfigPath
    """The file, folder or zip, in any format that `applicants` takes."""

    sheet: Words = []
    """The worksheet, where several hold the columns, or a list of them to read as one."""

    id: Text | None = None
    """This file's id column. By default it has the name of `matches`."""

    matches: Text | None = None
    """The export's column that holds the same ids, such as a candidate id. By default `id`."""


class Employment(JoinedFile):
    start: Text
    """The column with each job's first day or month."""

    end: Text
    """The column with each job's last day or month."""

    applied: Text
    """The export's column with the date of the application. Time up to it counts."""

    present: Words = ["Present", "Current", "Now", "Ongoing", "To date"]
    """What `end` holds for a job that had not ended. Add `""` if a blank means that."""


class HispanicQuestion(ConfigSection):
    column: Text
    """The column with the answer about Hispanic origin."""

    positive: Words = []
    """Answers that mean Hispanic, beyond Yes, True, 1 and Hispanic or Latino."""

    negative: Words = []
    """Answers that mean not Hispanic, beyond No, False, 0 and Not Hispanic or Latino."""

    rule: Literal["overrides", "combines"] = "overrides"
    """Whether Hispanic origin replaces the race, as on the EEO-1 form, or is one more answer."""


class Group(ConfigSection):
    column: Text | None = None
    """The column with the answers. `race: Race` is short for `race: {column: Race}`."""

    columns: Words = []
    """Several columns that each hold one of a person's answers."""

    checkboxes: Words = []
    """Yes-or-no columns, one for each answer. The column's name is the answer."""

    employment: Employment | None = None
    """A file of jobs, from which the longest career gap is worked out in months."""

    born: Text | None = None
    """The column with the date of birth, from which the age is worked out in whole years."""

    applied: Text | None = None
    """With `born`, the export's column with the day on which the age is taken."""

    separator: str | None = None
    """What stands between several answers in one field."""

    tabulate: Literal["combinations", "alone_or_in_combination"] = "combinations"
    """Whether a person with several answers is in one exact combination, or counts under each."""

    hispanic: Annotated[HispanicQuestion, short_for("column", HispanicQuestion)] | None = None
    """A separate question on Hispanic origin. Its column's name alone is enough."""

    rename: dict[str, Text] = {}
    """Answers and the labels to show for them. Several answers may share a label."""

    declined: Words = []
    """Answers that are refusals, beyond the common spellings."""

    missing: Words = []
    """Answers that mean nothing was recorded, beyond a blank."""

    over: float | None = None
    """Splits a number in two: strictly above this, and the rest."""

    bands: list[float] = []
    """Splits a number into bands. Each value starts a new band."""

    labels: Words = []
    """Names for the parts made by `over` or `bands`, lowest first. A career gap's are No gap and
    Gap."""

    called: dict[str, Text] = {}
    """Labels and the phrase that the reports use for each, where their own choice reads badly, as
    in `{"Yes": applicants who use a wheelchair}`. If the phrase holds the word "applicants", that
    gives way to "women" or "men" where the reports name both."""

    rationale: Text | None = None
    """Why this group is audited, and why with these labels. Printed in the appendix."""

    protocol: Text | None = None
    """How the answers were collected. Printed in the appendix."""

    consulted: Words = []
    """Who was consulted about the labels. Printed in the appendix."""

    @property
    def is_numeric(self) -> bool:
        return self.over is not None or bool(self.bands)

    def is_career_gap(self, name: str) -> bool:
        return bool(self.employment) or names_career_gap(name, self.column)

    def is_age(self, name: str) -> bool:
        """Whether it is called an age, and is split where working people's ages can be."""
        edges = self.bands if self.over is None else [self.over]
        is_named = "age" in words_of(f"{name} {words_of(self.column or '')}").split()
        return is_named and all(14 <= edge <= 90 for edge in edges)

    @property
    def answer_columns(self) -> list[str]:
        return [*filter(None, [self.column, self.born]), *self.columns, *self.checkboxes]

    @property
    def source_columns(self) -> list[str]:
        return [*self.answer_columns, *([self.hispanic.column] if self.hispanic else [])]

    @model_validator(mode="after")
    def _check_source(self) -> Self:
        sources = (self.column, self.columns, self.checkboxes, self.employment, self.born)
        if sum(map(bool, sources)) != 1:
            raise ValueError(
                "give exactly one of column, columns, checkboxes, employment and born."
            )
        if bool(self.born) != bool(self.applied):
            raise ValueError("born goes with applied, the date of the application. Give both.")
        if self.born and not self.is_numeric:
            raise ValueError("add bands, the ages at which to split, as in bands: [40].")
        if self.employment and not self.is_numeric:
            raise ValueError("add over, the months that a gap must exceed, as in over: 14.")
        if self.separator == "" or set(self.separator or "") & set("“”‘’"):
            raise ValueError('put the separator in straight quotes, as in separator: ";".')
        if both := set(map(fold, self.declined)) & set(map(fold, self.missing)):
            raise ValueError(f'"{min(both)}" is in both declined and missing. Keep one.')
        if "" in map(fold, self.declined):
            raise ValueError("a blank is always Missing. Remove it from declined.")
        return self

    @model_validator(mode="after")
    def _check_numbers(self) -> Self:
        if self.over is not None and self.bands:
            raise ValueError("give over or bands, not both.")
        if self.bands != sorted(set(self.bands)):
            raise ValueError("list the bands in rising order, each once.")
        several = self.columns or self.checkboxes or self.separator or self.hispanic
        if self.is_numeric and (several or self.tabulate != "combinations"):
            raise ValueError(
                "over and bands split one number. Remove the keys for several answers."
            )
        parts = max(len(self.bands), 1) + 1 if self.is_numeric else 0
        if self.labels and not parts:
            raise ValueError("labels names the parts of over or bands. For answers, use rename.")
        if self.labels and not len(self.labels) == len(set(self.labels)) == parts:
            raise ValueError(f"labels needs {parts} different names, lowest first.")
        return self
