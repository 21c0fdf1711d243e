"""Work out each applicant's age in whole years on the day of the application."""

import numpy as np
import pandas as pd

from audit.analyses.intake.answers import OLDEST, YOUNGEST, Spellings, band_numbers
from audit.analyses.intake.export import Export
from audit.cells import DECLINED, UNKNOWN_LABELS
from audit.config.intake.groups import Group
from audit.errors import AuditError, name_rows
from audit.reading.values import translate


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
