"""Who competes with whom. Every comparison within jobs takes its blocks from here.

A job is a stratum, in one of each kind of unit, in one period. Within a job, like is compared with
like: applications of the same attempt and, where any are still open, of about the same age. Such
a set of competitors is a block.
"""

from collections.abc import Sequence
from typing import Final

import numpy as np
import pandas as pd

from audit.stats.codes import combine, ordered_codes, renumber

ATTEMPTS: Final = np.array([1, 2, 3, 6])
"""The first attempt of each band. Those who come back were mostly rejected, and so are weaker."""

AGES: Final = np.array([0, 3, 7, 14, 21, 28, 42, 56, 91, 182, 365])
"""The first day of each band, counted back from the last application. Rejections come sooner than
passes, so the decided among recent applications are mostly rejections."""


def job_columns(units: Sequence[str]) -> list[str]:
    return ["stratum", *units, "period"]


def jobs_of_records(people: pd.DataFrame, units: Sequence[str]) -> np.ndarray:
    """Number the job of each application."""
    return combine(ordered_codes(people[name]) for name in job_columns(units) if name in people)


def attempts(people: pd.DataFrame) -> np.ndarray:
    """Give each application's band of ATTEMPTS, from how many its person made on earlier days.

    Without dates the order is unknown, and every application is taken for a first.
    """
    band = np.ones(len(people), np.int8)
    if "person" not in people or not _has_dates(people):
        return band
    person = people["person"].to_numpy(int)
    again = np.flatnonzero((np.bincount(person) > 1)[person])
    day = renumber(people["applied"].to_numpy("M8[D]")[again].astype(int))
    first_day = person[again] * (day.max(initial=0) + 1)
    moments, moment, sizes = np.unique(first_day + day, return_inverse=True, return_counts=True)
    before = sizes.cumsum() - sizes
    earlier = before[moment] - before[np.searchsorted(moments, first_day)]
    band[again] = _banded(earlier + 1, ATTEMPTS)
    return band


def ages(people: pd.DataFrame) -> np.ndarray:
    """Give each application's band of AGES, which is 0 without dates."""
    if not _has_dates(people):
        return np.zeros(len(people), np.int16)
    days = (people["applied"].max() - people["applied"]).dt.days.fillna(0)
    return _banded(days.to_numpy(), AGES).astype(np.int16)


def blocks(
    job: np.ndarray, attempt: np.ndarray, age: np.ndarray, is_open: np.ndarray
) -> np.ndarray:
    """Number the blocks of some applications, or of some rows of the counts.

    Args:
        job: A number for each job. Rows of different stages must have different ones.
        attempt: Each row's band of attempts.
        age: Each row's band of ages. Those older than a job's oldest open one are not told apart.
        is_open: Whether the row holds an application that awaits a decision.
    """
    oldest = np.full(job.max(initial=0) + 1, -1)
    np.maximum.at(oldest, job[is_open], age[is_open])
    return combine([job, attempt, np.minimum(age, oldest[job] + 1)])


def blocks_of_records(
    people: pd.DataFrame, outcome: pd.Series, units: Sequence[str], scope: np.ndarray | None = None
) -> np.ndarray:
    """Number the blocks of every application in the audit, at one stage.

    Args:
        people: The whole `people` table, since attempts and ages depend on all of it.
        outcome: Each application's result at the stage.
        units: The names of the columns of units.
        scope: Flags for the part of the audit that is to be compared, if it is not all of it.
            Attempts are told apart only if someone applied twice there.
    """
    job = jobs_of_records(people, units)
    is_plain = scope is not None and not people["person"][scope].duplicated().any()
    attempt = np.ones_like(job) if is_plain else attempts(people)
    return blocks(job, attempt, ages(people), (outcome == "pending").to_numpy())


def _has_dates(people: pd.DataFrame) -> bool:
    return "applied" in people and bool(people["applied"].notna().any())


def _banded(values: np.ndarray, starts: np.ndarray) -> np.ndarray:
    return np.asarray(starts[np.searchsorted(starts, values, side="right") - 1])
