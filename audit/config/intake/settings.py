"""Settings for the applicant export: who is audited, their groups, and the stages they met."""

from itertools import chain, combinations
from pathlib import Path
from typing import Annotated, Final, Literal, Self

from pydantic import Field, field_validator, model_validator

from audit.cells import OVERALL, View, fold
from audit.config.base import ConfigSection, Text, Words, require_among
from audit.config.intake.groups import Group, JoinedFile, short_for
from audit.config.intake.headers import JOB_HEADERS
from audit.config.intake.population import Cohort, Duplicates, Period
from audit.config.intake.sources import Applicants, DateOrder, Encoding, Source
from audit.config.intake.stages import Decisions, Progress, Stage, StatusHistory, progress_columns

__all__ = ["Group", "IntakeSettings", "Stage"]

_TAKEN: Final = ("id", "line", "person", "stratum", "people", "period", "applied", "stage", "unit")


class IntakeSettings(ConfigSection):
    applicants: Applicants
    """The export, with one row for each application: CSV, TSV, xlsx, xls, ods, Parquet, Stata or
    JSON, which may be compressed. One file, a folder, a zip file or a list."""

    sheet: Words = []
    """The export's worksheet, where several hold the columns, or a list of them to read as one."""

    hidden_rows: Literal["include", "exclude"] | None = None
    """What to do with rows that the export's worksheet hides, by a filter or otherwise. Without
    it, they stop the audit."""

    encoding: Encoding | None = None
    """The encoding of CSV files that are not UTF-8 or UTF-16. By default, Windows-1252."""

    source: Text | None = None
    """A name for a column that says which file or sheet each row is from, for `by` and `strata`.
    Ids and people of different sources are then kept apart."""

    id: Text | None = None
    """The column that identifies an application. Needed when another file is joined."""

    person: Text | None = None
    """The column that says who applied, or `none`. One person may have many applications. By
    default it is found from the other settings, or by a header such as Candidate ID."""

    demographics: Annotated[JoinedFile, short_for("file", JoinedFile)] | None = None
    """A file that holds group columns, joined by id. Its name alone is enough."""

    count: Text | None = None
    """The column that says how many people each row stands for."""

    only: dict[str, Words] = {}
    """Columns, and the values that a row must hold in each to be audited."""

    period: Period | None = None
    """The dates audited, and the periods that are compared."""

    duplicates: Annotated[Duplicates, short_for("keep", Duplicates)] | None = None
    """How to resolve repeated applications. Without it, a repeated id is refused."""

    date_order: DateOrder | None = None
    """How to read 03/04/2025 or 25-03-14, where the other dates in its column do not settle it."""

    time_zone: Text | None = None
    """The zone, such as America/New_York, in which to count the days of times that carry one. By
    default, a column's most used."""

    decimal_mark: Literal["point", "comma"] | None = None
    """How to read 1,234 or 1.234, where the other numbers in its column do not settle it."""

    strata: Words = []
    """The column or columns, such as the requisition, within which applicants compete, or `none`.
    By default it is found by a header such as Requisition ID."""

    by: Words = []
    """Columns of units, such as job family and site, that are reported and searched one by one.
    By default, the strata, if there are 100 or fewer."""

    breakdown: Words = []
    """Columns, such as the recruiter or the source, whose values are looked at one by one. They
    never change who is compared with whom, and their values are never published."""

    reasons: Words = []
    """Columns that say why people were rejected and decide no result, such as knock-out questions.
    Any `reason` is used as well. By default, so is a header such as Rejection Reason."""

    controls: Words = []
    """Columns of job-related factors, as numbers or categories, that may account for a gap. Each
    finding gets a ratio adjusted for them, and stays a finding."""

    groups: Annotated[dict[str, Annotated[Group, short_for("column", Group)]], Field(min_length=1)]
    """The attributes to cross, each under a name of your choice. Only an audit with
    `screener.swaps` can do without."""

    views: list[Words] | None = None
    """The crossings to tabulate and search. By default every one of up to three groups, and all."""

    every_view_by_place: bool = False
    """With four or more groups, the tables of units, strata and periods have each group alone, the
    first two crossed and the questions. Set this, or list `views`, to have every view there. The
    search covers them all either way."""

    reference: dict[str, Text] = {}
    """For each group, the label that others are compared with."""

    stages: Annotated[dict[str, Stage], Field(min_length=1)]
    """The decisions, in the order that applicants meet them."""

    progress: Progress | None = None
    """For an export that shows how far people got: by the furthest stage, or by a date, a count
    or a file for each stage."""

    status_history: StatusHistory | None = None
    """For a table with one row for each change of status."""

    cohorts: dict[str, Cohort] = {}
    """Targeted recruits and test panels, each analysed apart from the applicants."""

    @property
    def sources(self) -> list[Source]:
        given = self.applicants
        return [Source(file=given)] if isinstance(given, Path) else given

    @property
    def export_name(self) -> str:
        first, *others = dict.fromkeys(source.file.name for source in self.sources)
        rest = others[0] if len(others) == 1 else f"{len(others)} more"
        return f"{first} and {rest}" if others else first

    @property
    def all_decisions(self) -> list[Decisions]:
        return [*self.stages.values(), *filter(None, [self.progress, self.status_history])]

    @property
    def stage_names(self) -> list[str]:
        return list(self.stages)

    @property
    def group_names(self) -> list[str]:
        return list(self.groups)

    @property
    def group_rules(self) -> dict[str, Group]:
        """The groups without their prose, so that editing it recounts nothing."""
        blank: dict[str, object] = {"rationale": None, "protocol": None, "consulted": []}
        return {name: group.model_copy(update=blank) for name, group in self.groups.items()}

    @property
    def views_by_place(self) -> list[View] | None:
        names = self.group_names
        if self.views or self.every_view_by_place or len(names) < 4:
            return None
        return [*((name,) for name in names), tuple(names[:2])]

    @property
    def all_views(self) -> list[View]:
        names = self.group_names
        views = self.views or [
            *([name] for name in names),
            *(list(view) for size in (2, 3) for view in combinations(names, size)),
            names,
        ]
        return list({frozenset(view): tuple(view) for view in views}.values())

    @property
    def cohort_rows(self) -> dict[str, dict[str, list[str]]]:
        """What marks the rows of each cohort that is within the export."""
        return {name: cohort.where for name, cohort in self.cohorts.items() if not cohort.file}

    @property
    def groups_optional(self) -> bool:
        """Whether a panel supplies the attributes, so that the export may lack them."""
        return any(cohort.kind == "panel" for cohort in self.cohorts.values())

    @property
    def identity_columns(self) -> list[str]:
        """Every column that a group is read from."""
        columns = (column for group in self.groups.values() for column in group.source_columns)
        return list(dict.fromkeys(columns))

    @property
    def outcome_columns(self) -> list[str]:
        """Every column that holds a decision, a score, a stage reached or a status."""
        columns = [name for stage in self.stages.values() for name in (stage.column, stage.score)]
        if layout := self.progress or self.status_history:
            columns += [layout.column, layout.status]
        columns += progress_columns(self.progress, self.stages.values())
        columns += [decisions.reason for decisions in self.all_decisions]
        return list(dict.fromkeys(filter(None, columns)))

    @property
    def id_columns(self) -> list[str]:
        """Every column of the export that identifies an application or a person."""
        columns = [self.id, self.person_column, *(file.matches for file in self._joined())]
        return list(dict.fromkeys(filter(None, columns)))

    @property
    def person_column(self) -> str | None:
        return None if fold(self.person or "none") == "none" else self.person

    @property
    def strata_columns(self) -> list[str]:
        """The columns that the config names. The scope says which were used."""
        return [name for name in self.strata if fold(name) != "none"]

    def unit_name(self, column: str) -> str:
        """Name a column of units in the result tables, where its own name may be taken."""
        return f"{column} (unit)" if column in (*_TAKEN, *self.group_rules) else column

    def _joined(self) -> list[JoinedFile]:
        files = [self.demographics, *(group.employment for group in self.groups.values())]
        files += [stage.file for stage in self.stages.values()]
        files += self.progress.files.values() if self.progress else []
        return [file for file in files if file]

    @property
    def column_names(self) -> list[str]:
        """Every name that a group's or a unit's column can have in the result tables."""
        units = self.by or (self.strata_columns if self.strata else chain(*JOB_HEADERS))
        return [*self.group_rules, *map(self.unit_name, units)]

    @field_validator("groups")
    @classmethod
    def _check_group_names(cls, groups: dict[str, Group]) -> dict[str, Group]:
        for name in groups:
            if "+" in name or not name.strip():
                raise ValueError(f'"{name}" cannot name a group. Use a word or two, without "+".')
        return groups

    @field_validator("stages")
    @classmethod
    def _check_stage_names(cls, stages: dict[str, Stage]) -> dict[str, Stage]:
        if OVERALL in stages:
            raise ValueError(f'"{OVERALL}" stands for the whole funnel. Rename this stage.')
        return stages

    @model_validator(mode="after")
    def _check_named_groups_and_stages(self) -> Self:
        for view in self.views or []:
            if not view or len(set(view)) < len(view):
                raise ValueError("views: each view lists one or more groups, each once.")
            require_among("views", view, self.group_names, "groups")
        require_among("reference", list(self.reference), self.group_names, "groups")
        for name, cohort in self.cohorts.items():
            require_among(f"cohorts.{name}.stages", cohort.stages, self.stage_names, "stages")
            require_among(f"cohorts.{name}.groups", list(cohort.groups), self.group_names, "groups")
            if cohort.label and cohort.label.stage:
                met = cohort.stages or self.stage_names
                require_among(f"cohorts.{name}.label", [cohort.label.stage], met, "cohort's stages")
        return self

    @model_validator(mode="after")
    def _check_people_and_places(self) -> Self:
        if self.person_column and self.count:
            raise ValueError("a row of counts is no one person's. Remove person or count.")
        for key, columns in (
            ("strata", self.strata),
            ("by", self.by),
            ("breakdown", self.breakdown),
            ("reasons", self.reasons),
            ("controls", self.controls),
        ):
            if "" in columns or len(set(map(fold, columns))) < len(columns):
                raise ValueError(f"{key}: name each column once, or remove the key.")
        if self.source and self.source not in (*self.by, *self.strata):
            raise ValueError(f'add "{self.source}" to by or strata, or remove source.')
        if held := set(map(fold, self.by)) & set(map(fold, self.identity_columns)):
            raise ValueError(
                f'by: "{min(held)}" holds a group, and people are compared only within a unit. '
                "Keep it in groups, and remove it from by."
            )
        return self

    @model_validator(mode="after")
    def _check_breakdown(self) -> Self:
        others = {
            "is under by or strata, whose values are already ranked": [*self.by, *self.strata],
            "holds a group": self.identity_columns,
            "holds a result": self.outcome_columns,
            "identifies applicants": self.id_columns,
        }
        for reason, columns in others.items():
            if held := [name for name in self.breakdown if fold(name) in map(fold, columns)]:
                raise ValueError(f'breakdown: "{held[0]}" {reason}. Remove it from breakdown.')
        return self

    @model_validator(mode="after")
    def _check_reasons_and_controls(self) -> Self:
        for_both = {
            "holds a group": self.identity_columns,
            "identifies applicants": self.id_columns,
        }
        for_controls = {
            "follows from the decision, or makes it": [*self.outcome_columns, *self.reasons],
            "is under by or strata, so people are already compared within it": [
                *self.by,
                *self.strata,
            ],
            "is under breakdown, and so no job-related factor": self.breakdown,
        }
        decisions = [stage.column for stage in self.stages.values() if stage.column]
        checks = (
            ("reasons", self.reasons, for_both | {"holds a result": decisions}),
            ("controls", self.controls, for_both | for_controls),
        )
        for key, listed, others in checks:
            for why, columns in others.items():
                if held := [name for name in listed if fold(name) in map(fold, columns)]:
                    raise ValueError(f'{key}: "{held[0]}" {why}. Remove it from {key}.')
        return self

    @model_validator(mode="after")
    def _check_ids_and_layout(self) -> Self:
        unkeyed = self.duplicates and not self.duplicates.by
        history = self.status_history
        is_placed = history and not history.file and self.person_column and self.strata_columns
        joined = (history and not is_placed) or any(not file.matches for file in self._joined())
        if not self.id and (unkeyed or joined):
            need = "duplicates are found" if unkeyed else "rows are joined"
            raise ValueError(f"add id, the column by which {need}.")
        if self.progress and self.status_history:
            raise ValueError("give progress or status_history, not both.")
        layout = self.progress or self.status_history
        named = [fold(word) for stage in self.stages.values() for word in set(stage.reached)]
        if bool(named) != bool(layout):
            raise ValueError(
                "a stage's reached goes with progress or status_history. Give both or neither."
            )
        if layout and len({*named, *map(fold, layout.beyond)}) < len(named) + len(layout.beyond):
            raise ValueError("a name is listed twice under reached or beyond. List each once.")
        return self

    @model_validator(mode="after")
    def _check_steps(self) -> Self:
        if not (progress := self.progress):
            return self
        steps = [stage.reached for stage in self.stages.values() if stage.reached]
        if progress.layout == "files":
            later = [*chain(*steps[1:]), *progress.beyond]
            require_among("reached or beyond", later, list(progress.files), "files of progress")
            require_among("progress.files", progress.files, later, "steps after the first")
        if progress.layout == "counts":
            if [len(step) for step in (*steps, progress.beyond)] != [1] * (len(self.stages) + 1):
                raise ValueError("with layout: counts, each stage and beyond names one column.")
            if self.count != steps[0][0]:
                raise ValueError(f'add count: "{steps[0][0]}", the column of all who applied.')
            if self.duplicates or any(stage.score for stage in self.stages.values()):
                raise ValueError("layout: counts takes no score and no duplicates. Remove them.")
        return self
