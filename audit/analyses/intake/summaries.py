"""Refuse what a pivot table leaves in an export: totals among the counts, and labels given once."""

import re
from collections.abc import Sequence
from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.intake.export import Export
from audit.analyses.intake.people import read_counts
from audit.config.intake.stages import progress_columns
from audit.errors import AuditError, name_rows
from audit.reading.asides import TOTAL
from audit.reading.problems import place, quote, rows_hold
from audit.reading.values import holds, match_key, translate
from audit.vocabulary import is_standard

_EVERYONE: Final = re.compile(
    rf"{TOTAL}|sum( of .*)?|\(?all\)?|all (?!others?\b).*|.* all|overall|combined|everyone"
    r"|both sexes|both genders|(company|firm|organi[sz]ation)[- ]?wide"
)
_FEWEST_ROWS: Final = 6


def leave_out_sums(export: Export) -> None:
    """With a count for each stage, a row that adds up others in every count is their total.

    It is the last row, or has a total's label or none. Any other is left for `refuse_totals`.
    """
    rows = export.rows
    counts = np.column_stack([read_counts(export, name) for name in _count_columns(export)])
    may_be = np.arange(len(rows)) == len(rows) - 1
    for name in _dimensions(export):
        may_be |= _are_called_totals(rows[name]) | rows[name].isna().to_numpy()
    is_sum, start = np.zeros(len(rows), dtype=bool), 0
    for at in np.flatnonzero(may_be).tolist():
        for others in (counts[start:at], counts[:at][~is_sum[:at]], counts[at + 1 :]):
            if np.count_nonzero(others[:, 0]) > 1 and (others.sum(axis=0) == counts[at]).all():
                is_sum[at], start = True, at + 1
    # In so small a table, one group can well equal two others by chance.
    if is_sum[-1] and len(rows) < _FEWEST_ROWS:
        is_sum[-1] = not any(is_standard(str(rows[name].iloc[-1])) for name in _dimensions(export))
    if is_sum.any():
        export.exclude(is_sum, "The sum of other rows")


def _are_called_totals(column: pd.Series) -> np.ndarray:
    return translate(column, lambda value: bool(_EVERYONE.fullmatch(match_key(value))), bool)


def _count_columns(export: Export) -> list[str]:
    config = export.config
    has_counts = config.progress and config.progress.layout == "counts"
    later = progress_columns(config.progress, config.stages.values()) if has_counts else []
    return [config.count or "", *later]


def refuse_totals(export: Export, sizes: np.ndarray) -> None:
    """In a table of counts, find totals by their words, or else by their sums."""
    config, rows = export.config, export.rows
    for name in rows.columns.difference([*_count_columns(export), *config.only], sort=False):
        column = rows[name]
        if column.nunique(dropna=False) < 2:
            continue
        totals = _are_called_totals(column)
        if totals.any() and not _may_be_totals(export, name, totals, sizes):
            totals = np.zeros(len(rows), dtype=bool)
        # Half of every group can well have one result, and a total there is an unlisted value.
        if not totals.any() and name not in config.outcome_columns:
            totals = _sums_the_rest(rows, name, _dimensions(export), sizes)
        if totals.any():
            raise AuditError(
                f"{rows_hold(export.name, column[totals])}, which looks like a total and would "
                "count people twice. Delete the rows of totals, or list the values to keep, as "
                f"in only: {{{quote(name)}: [...]}}."
            )


def _may_be_totals(export: Export, name: str, marked: np.ndarray, sizes: np.ndarray) -> bool:
    """A total is no smaller than a row of the same cell. One that repeats no cell has a blank."""
    dimensions = _dimensions(export)
    others = export.rows[[other for other in dimensions if other != name]]
    if others.columns.empty or others[marked].isna().any(axis=None):
        return True
    cell = others.groupby(list(others), dropna=False, observed=True).ngroup()
    largest = pd.Series(sizes, others.index).mask(marked).groupby(cell).transform("max")[marked]
    return bool((sizes[marked] >= largest).any() or (name in dimensions and largest.hasnans))


def _dimensions(export: Export) -> list[str]:
    counts = _count_columns(export)
    return [name for name in export.audited if name in export.rows and name not in counts]


def _sums_the_rest(
    rows: pd.DataFrame, name: str, dimensions: Sequence[str], sizes: np.ndarray
) -> np.ndarray:
    """Mark the last label, or the blank, if in every cell it equals all the others together."""
    column = rows[name].astype("str").fillna("")
    others = [rows[other].astype("str").fillna("") for other in dimensions if other != name]
    for label in dict.fromkeys([column.iloc[-1], ""]) if others and column.nunique() > 2 else []:
        own = (column == label).to_numpy()
        excess = pd.Series(np.where(own, sizes, -sizes), rows.index).groupby(others).sum()
        if len(excess) > 1 and own.any() and not excess.any() and not is_standard(label):
            return np.asarray(own)
    return np.zeros(len(rows), dtype=bool)


def refuse_labels_given_once(export: Export, columns: Sequence[str]) -> None:
    """A pivot or grouped report writes a label on its first row, and leaves blanks beneath."""
    for name in filter(export.rows.__contains__, columns):
        column = export.rows[name]
        blank = column.isna().to_numpy()
        if blank.any() and not blank[0] and _is_outline(export, name, blank):
            raise AuditError(
                f"{place(export.name, column)}: a label is given once with blanks beneath it, as "
                f"in a pivot table, on {name_rows(column.index[blank])}. Repeat each label on "
                "every row (in Excel: Report Layout, Repeat All Item Labels), and write Missing "
                "where there is no answer."
            )


def _is_outline(export: Export, name: str, blank: np.ndarray) -> bool:
    rows = export.rows
    labels = pd.factorize(rows[name][~blank])[0]
    if len(labels) < 2 or (labels[1:] == labels[:-1]).any():
        return False
    if not export.config.count:
        return len(rows) >= _FEWEST_ROWS and bool(blank.mean() > 0.5)
    if export.config.id:
        return False
    # Filled down, each row of a pivot is another cell. True blanks would repeat the cell above.
    left = [other for other in rows if other != export.config.count and not _is_number(rows[other])]
    return (
        not rows[[*dict.fromkeys([name, *left, *_dimensions(export)])]].ffill().duplicated().any()
    )


def _is_number(column: pd.Series) -> bool:
    return bool(column.dropna().astype("str").str.fullmatch(r"[\d.,% -]+").all())


def refuse_total_labels(column: pd.Series, file_name: str, listed: set[str]) -> None:
    """Where each row is an application, no group's answer is a total."""
    labels = [
        label
        for label in column.cat.categories
        if re.fullmatch(r"(grand |sub-?)?totals?:?", match_key(label)) and label not in listed
    ]
    if labels and (totals := holds(column, labels)).any():
        raise AuditError(
            f"{rows_hold(file_name, column[totals])}, which would count people twice. Delete the "
            "rows of totals. If each row stands for several people, name that column in count."
        )
