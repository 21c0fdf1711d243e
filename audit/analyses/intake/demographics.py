"""Collect the group answers, from the export and from the files joined to it."""

from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.intake.answers import (
    OLDEST,
    YOUNGEST,
    Spellings,
    band_numbers,
    read_answers,
    refuse_unfit_labels,
)
from audit.analyses.intake.export import Export, listed_words
from audit.analyses.intake.joining import read_joined, refuse_conflicts
from audit.analyses.intake.summaries import refuse_total_labels
from audit.cells import DECLINED, UNKNOWN_LABELS
from audit.config.intake.groups import Group, JoinedFile
from audit.config.model import AuditConfig
from audit.errors import AuditError, name_rows
from audit.reading.dates import are_fillers
from audit.reading.ids import locate
from audit.reading.problems import Problems
from audit.reading.values import holds, translate

# Time is counted in 31 steps to the month, so the same day 14 months on is exactly 14 months.
_STEPS: Final = 31
_DAY: Final = pd.Timedelta(days=1)


def collect_answers(export: Export) -> pd.DataFrame:
    """Give the answers of the export's remaining rows."""
    config = export.config
    joined, at, joined_name = pd.DataFrame(), np.empty(0, dtype=int), ""
    if file := config.demographics:
        (joined, at), joined_name = _join(export, config, file), file.file.name
    problems, answers = Problems(), {}
    for name, group in config.group_rules.items():
        if group.employment:
            with problems.gathered():
                answers[f"{name}+number"] = longest_gaps(export, group)
                answers[f"{name}+declined"] = np.zeros(len(export.rows), dtype=bool)
        for source in group.source_columns:
            is_joined = source in joined
            column = joined[source] if is_joined else _own_column(export, source)
            file_name = joined_name if is_joined else export.name
            with problems.gathered():
                if group.born:
                    answers |= read_ages(export, name, column, file_name, at if is_joined else None)
                    continue
                if not group.is_numeric:
                    refuse_total_labels(column, file_name, listed_words(config))
                    refuse_unfit_labels(column, file_name, name, group, bool(config.count))
                read = read_answers(
                    column, file_name, name, group, config.decimal_mark, export.note
                )
                for part, values in read.items():
                    answers[part] = _spread(values, at) if is_joined else values.array
    problems.raise_any()
    return pd.DataFrame(answers, index=export.rows.index)


def _own_column(export: Export, name: str) -> pd.Series:
    config = export.config
    for title in [] if config.has_only_swaps else export.lacking.get(name, []):
        if not config.groups_optional:
            raise AuditError(
                f'{title} has no column "{name}", which other parts of the export have. Correct '
                "its header or, if nobody there was asked, add the column empty."
            )
        export.note(f'{title} has no column "{name}", so everyone in it is Missing.')
    if name in export.rows:
        return export.rows[name]
    return pd.Series(index=export.rows.index, dtype="str", name=name).astype("category")


def _spread(column: pd.Series, at: np.ndarray) -> pd.api.extensions.ExtensionArray:
    blank = False if column.dtype == bool else None
    return column.array.take(at, allow_fill=True, fill_value=blank)


def _join(export: Export, config: AuditConfig, file: JoinedFile) -> tuple[pd.DataFrame, np.ndarray]:
    """Give the file's rows that belong to an audited application, and each application's row."""
    name = file.file.name
    sources = [column for group in config.group_rules.values() for column in group.source_columns]
    table, ids, at = read_joined(
        export,
        file,
        file.matches or config.id or "",
        [column for column in sources if column not in export.rows],
        "demographics",
        "They stay in, as Missing.",
        optional=sources,
    )
    if table.columns.empty:
        raise AuditError(f"{name} has none of the group columns. Check it, or remove demographics.")
    export.account.notes += [
        f'Both files have a column "{column}". It was read from {name}.'
        for column in table.columns
        if column in export.rows
    ]
    first = locate(ids, ids)
    is_first = first == np.arange(len(ids))
    if is_first.all():
        return table, at
    refuse_conflicts(table, ids, first, name)
    # A repeated row may spell an answer another way, and which comes first must not matter.
    order = np.lexsort([table[column].cat.codes for column in table.columns])
    chosen = np.full(len(ids) + 1, -1)
    chosen[first[order]] = order
    return table, chosen[at]


def read_ages(
    export: Export, name: str, column: pd.Series, file_name: str, at: np.ndarray | None
) -> dict[str, np.ndarray]:
    """Give the group's columns of the answers table. `at` places the rows of a joined file."""
    group = export.config.group_rules[name]
    meaning = Spellings(group).plain_meaning

    def holding(*labels: str) -> np.ndarray:
        return translate(column, lambda answer: meaning(answer) in labels, bool)

    born = export.read_dates(column.mask(holding(*UNKNOWN_LABELS)), file_name)
    born = born.assign(declined=holding(DECLINED))
    if at is not None:
        born = born.reset_index(drop=True).reindex(at)
    declined = np.asarray(born["declined"].eq(True))
    return {f"{name}+number": _ages(export, born, group), f"{name}+declined": declined}


def _ages(export: Export, born: pd.DataFrame, group: Group) -> np.ndarray:
    """Give NaN where a date is blank, is a placeholder, or leaves the age's band open."""
    applied = export.dates(group.applied or "")
    least, most = _years(born["last"], applied["first"]), _years(born["first"], applied["last"])
    # Two-digit years are read as 1950 to 2049, so someone born in '48 is not yet born.
    century = np.where(most < 0, 100, 0)
    least, most = least + century, most + century
    absurd = (most < YOUNGEST) | (least >= OLDEST - century / 10)
    if absurd.sum() > np.isfinite(least).sum() / 2:
        raise AuditError(
            f'"{group.born}" and "{group.applied}" make most applicants under {YOUNGEST} or over '
            f"{OLDEST}. Check that born names the date of birth, and applied the application's."
        )
    filler = _is_filler(born) & ~absurd
    unsettled = ~(absurd | filler) & (band_numbers(least, group) != band_numbers(most, group))
    for wrong, why in (
        (absurd, f"the dates give an age under {YOUNGEST} or over {OLDEST}"),
        (filler, "the date of birth is one 1 January or 31 December that a system filled in"),
        (unsettled, "a date without its day leaves the age band open"),
    ):
        if wrong.any():
            rows = name_rows(export.rows.index[wrong])
            export.note(f"For {rows} of {export.name}, {why}, so the age is Missing.")
    return np.where(absurd | filler | unsettled, np.nan, least)


def _is_filler(born: pd.DataFrame) -> np.ndarray:
    """Systems store no date as 1970-01-01 or the like, which far too many people then share."""
    days = born["first"].where(born["first"] == born["last"])
    sizes = days.value_counts()
    at_new_year = sizes.index.strftime("%m-%d").isin(["01-01", "12-31"])
    # Where most dates are such, they stand for years of birth.
    if 2 * at_new_year.sum() > len(sizes):
        return np.zeros(len(days), dtype=bool)
    is_common = sizes >= max(10, 0.01 * sizes.sum(), 10 * sizes.median())
    return np.asarray(days.isin(sizes.index[at_new_year & is_common]))


def _years(born: pd.Series, day: pd.Series) -> np.ndarray:
    def stamp(days: pd.Series) -> np.ndarray:
        return np.asarray(days.dt.year * 10_000 + days.dt.month * 100 + days.dt.day, dtype=float)

    return np.asarray(np.floor((stamp(day) - stamp(born)) / 10_000))


def longest_gaps(export: Export, group: Group) -> np.ndarray:
    """Give the months for each of the export's rows, or NaN where the dates do not settle it."""
    source = group.employment
    assert source
    ours, name = source.matches or export.config.id or "", source.file.name
    table, ids, _ = read_joined(
        export,
        source,
        ours,
        [source.start, source.end],
        "employment history",
        "Their gap is Missing.",
    )
    ongoing = holds(table[source.end], source.present)
    start = export.read_dates(table[source.start], name)
    end = export.read_dates(table[source.end].mask(ongoing), name)
    applied = export.dates(source.applied)["first"]
    days = pd.concat([start["first"], end["first"]]).dropna().dt.day
    if len(days) and (days == 1).all():
        # A spreadsheet stores March 2020 as 1 March, and a job that ended then lasted the month.
        end["last"] += pd.offsets.MonthEnd(0)
    backwards = end["last"] < start["first"]
    # An end in 9999 is how systems say that a job goes on.
    undated = start["first"].isna() | (end["first"].isna() & ~ongoing) | are_fillers(start)
    for wrong, what in (
        (undated, "a date is blank or a filler"),
        (backwards, "the end is before the start"),
    ):
        if wrong.any():
            export.note(
                f"In {name_rows(table.index[wrong])} of {name}, {what}. "
                "Those applicants' career gap is Missing."
            )
    jobs = pd.DataFrame({"person": locate(ids, ids), "unusable": undated | backwards})
    applications = pd.DataFrame(
        {"person": locate(export.rows[ours], ids), "applied": _steps(applied)}
    )
    applications = applications.reset_index(names="row")

    def gaps(first_day: pd.Series, last_day: pd.Series) -> np.ndarray:
        spells = jobs.assign(start=_steps(first_day), stop=_steps(last_day + _DAY))
        spells.loc[ongoing, "stop"] = np.inf
        return _longest(applications.merge(spells, on="person"), len(applications))

    shortest = gaps(start["first"], end["last"])
    # A year alone leaves eleven months open. The gap is known only if that changes nothing.
    longest = gaps(
        start["first"].mask(_is_year(start), start["last"] - 30 * _DAY),
        end["last"].mask(_is_year(end), end["first"] + 30 * _DAY),
    )
    unsettled = ~np.isnan(shortest) & (
        band_numbers(shortest, group) != band_numbers(longest, group)
    )
    if unsettled.any():
        export.note(
            f"For {name_rows(export.rows.index[unsettled])} of {export.name}, jobs dated by year "
            "alone leave the career gap open, so it is Missing."
        )
    return np.where(unsettled, np.nan, shortest)


def _is_year(dates: pd.DataFrame) -> pd.Series:
    return dates["last"] - dates["first"] > 31 * _DAY


def _steps(days: pd.Series) -> np.ndarray:
    steps = (days.dt.year * 12 + days.dt.month) * _STEPS + days.dt.day
    return np.asarray(steps, dtype=float)


def _longest(jobs: pd.DataFrame, applications: int) -> np.ndarray:
    """Find the longest uncovered time between the first job's start and the application."""
    spoilt = jobs.loc[jobs["unusable"], "row"]
    jobs = jobs[jobs["start"] <= jobs["applied"]].sort_values(["row", "start", "stop"])
    covered = np.maximum(jobs["stop"], jobs["start"]).groupby(jobs["row"]).cummax()
    following = jobs.groupby("row")["start"].shift(-1).fillna(jobs["applied"])
    longest = (following - covered).clip(lower=0).groupby(jobs["row"]).max()
    months: np.ndarray = (longest / _STEPS).reindex(range(applications)).to_numpy(copy=True)
    months[spoilt] = np.nan
    return months
