"""Match ids, as another file or a person spells them, to the ids on record."""

from typing import Final

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from audit.errors import AuditError, name_rows
from audit.reading.buffers import hash_text, may_hold
from audit.reading.problems import place, quote, rows_hold
from audit.reading.values import NO_VALUE

_ROUNDED: Final = r"\d[.,]\d+[eE]\+?\d\d?|\d[eE]\+\d\d?"
_STAND_IN: Final = (
    r"\W*(anonymi[sz]ed|anonymous|deleted|redacted|removed|purged|unknown|withheld|none|no\W?reply"
    r"|no\W?e?mail|n/?a|tbd|x{3,})\W*(@.*)?"
)
_SAMPLED: Final = 50_000
_FEWEST_IDS: Final = 10
_MOST_TRIED: Final = 10


def locate(ids: pd.Series, among: pd.Series) -> np.ndarray:
    """Give the first position of each id among the others, or -1. A blank matches nothing."""
    found = pc.index_in(_arrow(ids), value_set=_arrow(among), skip_nulls=True)
    return np.asarray(found.fill_null(-1)).copy()


def read_ids(ids: pd.Series, file_name: str) -> pd.Series:
    """Refuse ids that a spreadsheet has rounded, and make software's words for a blank null."""
    refuse_rounded(ids, file_name)
    blanks = [spelt for word in NO_VALUE for spelt in {word, word.upper(), word.title()}]
    blank = ids.isin([*blanks, "NaN", "None"])
    return ids.mask(blank) if blank.any() else ids


def find_placeholders(ids: pd.Series, answers: pd.DataFrame) -> list[str]:
    """Find what stands in for removed ids: a repeated value that is not written as the ids are.

    An odd id whose rows all give the same answers may well be one person's, and is let be.
    """
    sizes = ids.iloc[:: len(ids) // _SAMPLED + 1].value_counts()
    values = sizes.index.astype("str").to_series(index=sizes.index)
    is_word = values.str.fullmatch(_STAND_IN, case=False)
    # Where ids count from nought, 0 is somebody's, and is used no more than the others.
    is_odd = values.str.fullmatch(r"\D*(0+|9{4,})(-0+)*|-1")
    is_odd &= sizes > 2 * sizes[~(is_odd | is_word)].max()
    for sign in (r"[\d@]", "@"):
        has_sign = values.str.contains(sign)
        is_odd |= ~has_sign & (has_sign.mean() > 0.9)
    odd = values[is_odd & ~is_word & (sizes > 1) & (len(sizes) >= _FEWEST_IDS)].iloc[:_MOST_TRIED]
    mixed = (value for value in odd if max(answers[ids == value].nunique(), default=0) != 1)
    return [*values[is_word & (sizes > 1)], *mixed]


def refuse_rounded(ids: pd.Series, file_name: str) -> None:
    held = _arrow(ids.cat.categories if ids.dtype == "category" else ids)
    if may_hold(held, b"+", b".") and (wrong := ids.str.fullmatch(_ROUNDED, na=False)).any():
        raise AuditError(
            f"{rows_hold(file_name, ids[wrong])}. A spreadsheet has rounded these long ids to "
            "scientific notation, so they no longer tell anyone apart. Export the file again, with "
            "the column as text."
        )


def may_repeat(ids: pd.Series) -> bool:
    ordered = np.sort(hash_text(_arrow(ids)))
    return bool((ordered[1:] == ordered[:-1]).any())


def number_ids(ids: pd.Series) -> np.ndarray:
    """Number the different ids from 0. Each blank is another, and an e-mail address has no case."""
    known, numbers = ids.notna().to_numpy(), np.empty(len(ids), dtype=np.int32)
    text = (ids if known.all() else ids[known]).astype("str")
    if may_hold(_arrow(text), b".", b"@"):
        text = _whole(text).mask(text.str.contains("@", regex=False), text.str.lower())
    numbers[known] = numbered = _number_in_order(hash_text(_arrow(text)))
    numbers[~known] = numbered.max(initial=-1) + 1 + np.arange(len(ids) - len(text))
    return numbers


def _number_in_order(hashes: np.ndarray) -> np.ndarray:
    """Number values as they first appear. A hash table of millions takes thrice as long."""
    # With each row's number in place of its last bits, a plain sort finds those that may repeat.
    last_bits = np.uint64(2 ** len(hashes).bit_length() - 1)
    packed = hashes & ~last_bits
    packed |= np.arange(len(hashes), dtype=np.uint32)
    packed.sort()
    is_like_next = np.zeros(len(hashes), dtype=bool)
    is_like_next[:-1] = (packed[1:] ^ packed[:-1]) <= last_bits
    rows = (packed[is_like_next | np.roll(is_like_next, 1)] & last_bits).astype(np.int32)
    _, first, kind = np.unique(hashes[rows], return_index=True, return_inverse=True)
    firsts = rows[first[kind]]
    is_first = np.ones(len(hashes), dtype=bool)
    is_first[rows] = rows == firsts
    numbers = is_first.cumsum(dtype=np.int32) - 1
    numbers[rows] = numbers[firsts]
    return numbers


def match_ids(typed: pd.Series, known: pd.Series) -> np.ndarray:
    """Locate ids, ignoring case and a spreadsheet's ".0" unless those tell any known ids apart."""
    positions = locate(typed, known)
    if (stray := positions < 0).any():
        first = np.flatnonzero(~known.duplicated())
        loose = _loosely(known.iloc[first])
        if loose.is_unique:
            positions[stray] = np.append(first, -1)[locate(_loosely(typed[stray]), loose)]
    return positions


def lost_zeros(typed: pd.Series, known: pd.Series) -> np.ndarray:
    """Locate ids as a spreadsheet would that took them for numbers."""
    return locate(_whole(typed).str.lstrip("0"), _whole(known).str.lstrip("0"))


def align_ids(theirs: pd.Series, file_name: str, ours: pd.Series) -> pd.Series:
    """Respell another file's ids as the export does, where `match_ids` finds them."""
    theirs, ours = read_ids(theirs.astype("str"), file_name), ours.astype("str")
    if theirs.isna().any():
        blank = theirs[theirs.isna()]
        raise AuditError(
            f"{place(file_name, theirs)}: no id on {name_rows(blank.index)}. Fill it in, "
            "or delete the row."
        )
    at = match_ids(theirs, ours)
    stray = theirs[at < 0]
    theirs = theirs.where(at < 0, ours.array.take(at, allow_fill=True))
    if stray.empty:
        return theirs
    unmet = ours[locate(ours, theirs) < 0]
    at = lost_zeros(stray, unmet)
    if (at >= 0).any():
        raise AuditError(
            f"{rows_hold(file_name, stray[at >= 0])}, where the export has "
            f"{quote(unmet.iloc[at[at >= 0][0]])}. A spreadsheet has probably removed leading "
            "zeros from one file. Export it again with the id column as text."
        )
    if len(stray) == len(theirs):
        raise AuditError(
            f"{place(file_name, theirs)}: none of its ids, such as {quote(theirs.iloc[0])}, is in "
            f'the export\'s column "{ours.name}". Check that both hold the same kind of id.'
        )
    return theirs


def _loosely(ids: pd.Series) -> pd.Series:
    return _whole(ids).str.lower()


def _whole(ids: pd.Series) -> pd.Series:
    return ids.astype("str").str.replace(r"^(\d+)\.0+$", r"\1", regex=True)


def _arrow(ids: pd.Series | pd.Index) -> pa.Array | pa.ChunkedArray:
    return pa.array(ids.astype("str"), pa.large_string())
