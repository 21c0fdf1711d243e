"""Find the rows of a report that are no records: totals, footers and headings.

Only the columns that were asked for are looked at. A row with a listed result or an id of its own
is always a record, and a doubtful row is kept, for the caller to stop at.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Final

import numpy as np
import pandas as pd

from audit.errors import AuditError, name_rows
from audit.reading.values import holds, repeats_header
from audit.vocabulary import is_standard

TOTAL: Final = r"(\S+ ){0,5}\(?(sub-?)?totals?\)?( ?:.*| \(?\d[\d,]*\)?( \w+)?)?|totals? for .*"
# A spreadsheet's Subtotal command labels its rows "Nurse Count" and "Grand Average".
_SUMMARY: Final = (
    rf"{TOTAL}|(.* )?(sum|count|average|avg|mean|median|max|min|std ?dev)( ?:.*)?"
    r"|(sum|count|average) of .*"
)
_NUMBER: Final = r"[-+$£€]?[\d.,]+(e[-+]?\d+)? ?%?|#.*"
_SAMPLED: Final = 2000


@dataclass(frozen=True)
class Aside:
    line: int
    text: str


@dataclass(frozen=True)
class Marks:
    """The columns that show a row to be a record."""

    id: str | None = None

    needs_id: bool = True
    """False where `id` is the person's, which a record may leave blank."""

    results: Mapping[str, Collection[str]] = field(default_factory=dict)
    """Columns of decisions, each with the values that are listed for it."""

    measures: Sequence[str] = ()
    """Columns of scores or counts that stand for a decision. A total holds numbers there too."""

    answers: Sequence[str] = ()

    blank_is_result: bool = False

    def renamed(self, headers: Mapping[str, str]) -> "Marks":
        """Give the same marks for a file that has its own headers."""
        return replace(
            self,
            id=headers.get(self.id or "", self.id),
            results={headers.get(name, name): words for name, words in self.results.items()},
            measures=[headers.get(name, name) for name in self.measures],
            answers=[headers.get(name, name) for name in self.answers],
        )


def find_asides(table: pd.DataFrame, marks: Marks, file_name: str) -> list[Aside]:
    is_record = _plain_records(table, marks)
    if is_record.all() or not is_record.any():
        return []
    rows = table[~is_record]
    kept = repeats_header(rows)
    if marks.id in table:
        sample = np.flatnonzero(is_record)[:: is_record.sum() // _SAMPLED + 1]
        kept |= _are_like(rows[marks.id].astype("str"), table[marks.id].iloc[sample])
    if kept.all():
        return []
    rows, records = rows[~kept].astype("str"), table[is_record]
    numbers = rows.apply(lambda column: column.str.fullmatch(_NUMBER))
    shared = rows.apply(lambda column: _are_shared(column, records[column.name]))
    answers = [name for name in marks.answers if name in rows]
    is_like = (shared & ~numbers).any(axis=1) | shared[answers].any(axis=1)
    own = rows.mask(shared | numbers)
    sums = own.apply(lambda column: column.str.lower().str.fullmatch(_SUMMARY))
    has_other_result = rows.mask(sums | numbers).filter(items=marks.results).notna().any(axis=1)
    is_summary = sums.any(axis=1) & ~(has_other_result & is_like)
    is_summary &= ~shared[answers].any(axis=1) | (not marks.blank_is_result)

    after = table.index[table.index >= max([records.index[-1], *rows.index[is_like][-1:]])]
    is_last = rows.index > after[0]
    is_set_off = rows.index.isin(after[np.asarray(after - after[0]) > np.arange(len(after))])
    # An unlisted result, or an answer in someone's own words, may be all that an applicant has.
    said = own[list(dict.fromkeys([*answers, *(name for name in marks.results if name in own)]))]
    is_prose = said.map(_is_prose).to_numpy(bool).any(axis=1) & (own.count(axis=1) == 1)
    is_silent = said.isna().all(axis=1) | (is_last & is_prose)
    is_nobody = ~is_like & (is_silent | is_set_off)
    # Where every record has an id, a row with none is nobody, whatever number it holds.
    has_no_id = rows[marks.id].isna() & marks.needs_id if marks.id in table else False
    measured = rows.filter(items=marks.measures).notna().any(axis=1) & np.logical_not(has_no_id)
    is_nobody &= ~measured | is_set_off | _are_sums(table, marks, rows.index[measured & is_nobody])
    if marks.blank_is_result and not (marks.needs_id and marks.id in table):
        _refuse_doubtful(rows.index[is_nobody & is_last & ~is_set_off & ~is_summary], file_name)
        is_nobody &= is_set_off
    found = rows[is_summary | is_nobody]
    return [Aside(line, " ".join(row.dropna())) for line, row in found.iterrows()]


def _plain_records(table: pd.DataFrame, marks: Marks) -> np.ndarray:
    found = np.zeros(len(table), dtype=bool)
    for name in filter(table.__contains__, marks.results):
        found |= holds(table[name], filter(None, marks.results[name]))
    if measures := [name for name in marks.measures if name in table]:
        answered = table.filter(items=marks.answers or [marks.id or ""]).notna().any(axis=1)
        found |= np.asarray(table[measures].notna().any(axis=1) & answered)
    if measures or not table.columns.intersection(list(marks.results)).empty or table.empty:
        return found
    filled = table.notna().sum(axis=1).to_numpy()
    found = filled > max(np.median(filled) / 2, len(table.columns) > 1)
    for name in [marks.id] if marks.id in table else table.columns[:3]:
        found &= ~table[name].astype("str").str.lower().str.fullmatch(TOTAL).to_numpy()
    return np.asarray(found)


def _are_like(cells: pd.Series, ids: pd.Series) -> np.ndarray:
    """Whether each is written as the ids are: with letters, digits or spaces only if they are."""
    ids = ids.dropna().astype("str")
    like = cells.notna()
    if len(ids) and ids.str.isdigit().all():
        # A count of the rows is shorter than ids of a fixed length.
        is_number = cells.str.isdigit()
        like &= ~is_number | (cells.str.len() >= ids.str.len().min())
        if is_number.all():
            return np.asarray(like)
    for kind in (r"[^\W\d]", r"\d") if len(ids) else ():
        like &= cells.str.contains(kind) | (not ids.str.contains(kind).all())
    for kind in (r"\s", ":", r"^\d+[-/.]\d+[-/.]\d+$") if len(ids) else ():
        like &= ~cells.str.contains(kind) | ids.str.contains(kind).any()
    return np.asarray(like & ~cells.str.lower().str.fullmatch(TOTAL))


def _are_shared(cells: pd.Series, held: pd.Series) -> pd.Series:
    """Whether a record holds the same value, or else the same kind of date or code."""
    if not cells.count():
        return cells.notna()
    shared = cells.isin(held[held.isin(cells.dropna().unique())].unique())
    if held.dtype != "category":
        forms = _form(held.iloc[:_SAMPLED].dropna())
        shared |= _form(cells).isin(forms[forms.str.contains("0")].unique())
    return shared & cells.notna()


def _form(cells: pd.Series) -> pd.Series:
    return cells.str.replace(r"\d+", "0", regex=True)


def _is_prose(cell: object) -> bool:
    return isinstance(cell, str) and bool(re.search(r":|\d|( \S+){3}", cell)) > is_standard(cell)


def _are_sums(table: pd.DataFrame, marks: Marks, lines: pd.Index) -> bool:
    """Whether most of these rows hold the sum or mean of all the others, or of those just above."""
    bare = table.index.isin(lines)
    for name in filter(table.__contains__, marks.measures if len(lines) else ()):
        numbers = pd.to_numeric(table[name].astype("str").str.replace(",", "."), errors="coerce")
        block, rest = bare.cumsum() - bare, numbers.mask(bare)
        above = [rest.groupby(block).transform(how) for how in ("sum", "mean")]
        fits = [(numbers - one).abs() < 0.006 for one in (*above, rest.sum(), rest.mean())]
        if np.any(fits, axis=0)[bare].mean() > 0.5 and rest.nunique() > 2:
            return True
    return False


def _refuse_doubtful(lines: pd.Index, file_name: str) -> None:
    if len(lines):
        raise AuditError(
            f"{file_name} ends with {name_rows(lines)} that could be a footer, or an applicant "
            "whose result is blank. Name the column of ids in id. If there is none, delete a "
            "footer, or move an applicant's row further up."
        )
