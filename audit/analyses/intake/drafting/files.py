"""Draft the stages where each has a file or a worksheet of its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

import pandas as pd

from audit.analyses.intake.drafting.columns import (
    GUESS,
    REASON,
    UNUSED,
    Column,
    listed,
    scalar,
    stage_name,
)
from audit.analyses.intake.drafting.course import CourseColumns, status_lines
from audit.analyses.intake.drafting.keys import Keys
from audit.analyses.intake.drafting.meanings import meaning
from audit.analyses.intake.drafting.stages import (
    NO_STATUS,
    chain_lines,
    choice_columns,
    decision_columns,
    decision_lines,
    step_order,
)


@dataclass(frozen=True)
class ExportFile:
    """One file or worksheet, with its path as the config gives it."""

    file: str
    sheet: str | None
    columns: list[Column]

    @property
    def title(self) -> str:
        return self.sheet or PurePath(self.file).stem

    @property
    def size(self) -> int:
        return len(self.columns[0].fields)


@dataclass(frozen=True)
class StageFile:
    listing: ExportFile
    id: Column
    matches: Column

    def decision(self, export: Sequence[Column]) -> Column | None:
        """Give its column of decisions, unless that is a copy of one in the export."""
        own = decision_columns(self.listing.columns)
        return next((c for c in own if len(c.values) > 1 and not self.copies(c, export)), None)

    def copies(self, column: Column, export: Sequence[Column]) -> bool:
        same = (self.of_its_rows(one) for one in export if one.name == column.name)
        return any(theirs.fillna("").eq(column.tidy.fillna("")).all() for theirs in same)

    def of_its_rows(self, column: Column) -> pd.Series:
        """Give what a column of the export holds for each of this file's rows."""
        return self.id.fields.map(column.tidy.groupby(self.matches.fields).first())

    def setting(self, keys: Keys) -> str:
        named = {
            "file": self.listing.file,
            "sheet": self.listing.sheet,
            "id": self.id.name * (self.id.name != self.matches.name),
            "matches": self.matches.name * (self.matches is not keys.id),
        }
        return f"{{{', '.join(f'{key}: {scalar(text)}' for key, text in named.items() if text)}}}"


def find_stage_files(others: Sequence[ExportFile], keys: Keys) -> list[StageFile]:
    """Find those that are named for a stage, and whose ids are nearly all in the export."""
    found = []
    for listing in others:
        is_hire, place, _ = step_order(listing.title, 0)
        joins = (
            StageFile(listing, own, ours)
            for ours in filter(None, [keys.id, keys.person])
            for own in sorted(listing.columns, key=lambda own: own.name != ours.name)
            if own.distinct > listing.size / 2 and own.fields.isin(ours.fields).mean() > 0.8
        )
        if (is_hire or place < 99) and (join := next(joins, None)):
            found.append(join)
    return sorted(found, key=lambda one: step_order(one.listing.title, one.listing.size))


def file_lines(
    files: Sequence[StageFile], columns: Sequence[Column], keys: Keys
) -> tuple[list[str], list[Column]]:
    """A file with no decisions lists who came to a stage. Give the lines, and the columns used."""
    decisions = [file.decision(columns) for file in files]
    lists = next((at for at, column in enumerate(decisions) if column), len(files))
    own = next(iter(decision_columns(columns)), None)
    reasons = _reasons(columns)
    names: list[str] = []
    lines = [f"stages:  {GUESS}: the order. Use the one in which applicants meet them"]
    if own and not lists and _passed_all(own, files[0]):
        lines += [f"  {stage_name(own.name, names)}:", *decision_lines(own, reasons)]
    elif lists or files[0].listing.size < len(files[0].matches.fields):
        status = CourseColumns(own, None, reasons) if own else None
        lines = _progress_lines(files[: lists + 1], lists == len(files), status, keys, names)
    for file, column in zip(files[lists:], decisions[lists:], strict=True):
        if column:
            lines += [
                f"  {stage_name(file.listing.title, names)}:",
                f"    file: {file.setting(keys)}",
            ]
            lines += decision_lines(column, _reasons(file.listing.columns))
        else:
            lines.append(f"  {UNUSED}, as it holds no decisions: {scalar(file.listing.title)}")
    return lines, [*filter(None, [own]), *reasons]


def _progress_lines(
    files: Sequence[StageFile],
    is_all: bool,
    status: CourseColumns | None,
    keys: Keys,
    names: list[str],
) -> list[str]:
    titles = [file.listing.title for file in files]
    lines = [
        f"progress:  {GUESS}: each file lists who came to a stage",
        "  layout: files",
        "  files:",
    ]
    lines += [f"    {scalar(file.listing.title)}: {file.setting(keys)}" for file in files]
    lines += status_lines(status) if status else [NO_STATUS]
    has_hires = status and "passed" in map(meaning, status.status.sizes)
    if not (is_all and has_hires) or step_order(titles[-1], 0)[0]:
        lines.append(f"  beyond: {listed([titles.pop()])}")
    return lines + chain_lines([(title, title) for title in ["Applied", *titles]], names)


def _passed_all(decision: Column, file: StageFile) -> bool:
    """Whether the export's decision is the first stage's, and not how each application ended."""
    return {meaning(value) for value in file.of_its_rows(decision).dropna().unique()} == {"passed"}


def _reasons(columns: Sequence[Column]) -> list[Column]:
    return [column for column in choice_columns(columns) if column.is_called(REASON)]
