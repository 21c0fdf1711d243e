"""Work out each applicant's longest spell without a job, from an employment history."""

from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.intake.answers import band_numbers
from audit.analyses.intake.export import Export
from audit.analyses.intake.joining import read_joined
from audit.config.intake.groups import Group
from audit.errors import name_rows
from audit.reading.dates import are_fillers
from audit.reading.ids import locate
from audit.reading.values import holds

# Time is counted in 31 steps to the month, so the same day 14 months on is exactly 14 months.
_STEPS: Final = 31
_DAY: Final = pd.Timedelta(days=1)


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
