"""Turn columns of text into codes and numbers, working on distinct values and never by row."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Final

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from audit.cells import INVISIBLE, fold
from audit.errors import AuditError
from audit.reading.problems import rows_hold
from audit.vocabulary import BLANK_WORDS

NO_VALUE: Final = (*BLANK_WORDS, "-", "–", "—")
"""What programs write for a blank, in a column of numbers, dates or decisions."""

_CODES: Final = (
    *(-1, -7, -8, -9, -77, -88, -98, -99, -888, -998, -999, -9998, -9999, -99999, -999999),
    *(98, 99, 777, 888, 997, 998, 999, 8888, 9997, 9998, 9999, 99999, 999999),
)
_RANGES_APART: Final = 5
_DOUBTFUL_MARK: Final = (
    ", where the mark could separate decimals or thousands. "
    "Add decimal_mark: point or decimal_mark: comma to the config."
)
_WRITTEN_WITH: Final = {
    "point": r"[+-]?(\d+\.?\d*|\.\d+|[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?)(e[+-]?\d+)?",
    "comma": r"[+-]?(\d+,?\d*|,\d+|[1-9]\d{0,2}(\.\d{3})+(,\d*)?)(e[+-]?\d+)?",
}


def distinct(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Give each row's position among the column's values. A blank is the last value, ""."""
    held = column.astype("category").cat
    return held.codes.to_numpy(), [*held.categories, ""]


def translate(column: pd.Series, meaning: Callable[[str], object], dtype: type) -> np.ndarray:
    codes, values = distinct(column)
    translated: np.ndarray = np.array([meaning(value) for value in values], dtype=dtype)[codes]
    return translated


def match_key(value: str) -> str:
    """Reduce a value so that case, spacing, underscores, a full stop and ".0" are ignored.

    So are the curly quotes that a word processor puts round a value in a config.
    """
    folded = re.sub(r"(?<=[^\W\d])_+(?=[^\W\d])", " ", fold(value.replace("\0", "")))
    folded = re.sub("^[“‘„](.*)[”’“]$", r"\1", folded).replace("’", "'")
    return re.sub(r"^(-?\d+)[.,]0{1,2}$|(?<=[^\W\d])\.$", r"\1", folded)


def holds(column: pd.Series, words: Iterable[str]) -> np.ndarray:
    keys = set(map(match_key, words))
    return translate(column, lambda value: match_key(value) in keys, bool)


def repeats_header(table: pd.DataFrame) -> np.ndarray:
    """Paged reports, and exports pasted one below another, repeat their header."""
    at = np.arange(len(table))
    for name in sorted(table.columns, key=lambda name: table[name].dtype != "category"):
        column = table[name] if len(at) == len(table) else table[name].iloc[at]
        is_few = column.dtype == "category"
        at = at[holds(column, [name]) if is_few else column.str.lower() == name.lower()]
    repeats = np.zeros(len(table), dtype=bool)
    repeats[at] = True
    return repeats


def code_listed(column: pd.Series, lists: Mapping[int, Iterable[str]], unlisted: int) -> np.ndarray:
    """Give each row the code of the last list that holds its value."""
    codes = {match_key(word): code for code, words in lists.items() for word in words}
    return translate(column, lambda value: codes.get(match_key(value), unlisted), np.int8)


def common_spellings(weighted: Iterable[tuple[str, float]]) -> dict[str, str]:
    """Choose the spelling to show for each match key: the most used, then the first in order."""
    totals: dict[str, float] = {}
    for spelling, weight in weighted:
        tidy = " ".join(spelling.replace("\u200b", "").strip(INVISIBLE).split())
        totals[tidy] = totals.get(tidy, 0) + weight
    ranked = sorted(totals, key=lambda text: (-totals[text], text.isupper(), text), reverse=True)
    return {match_key(spelling): spelling for spelling in ranked}


def respelt(column: pd.Series, spellings: Iterable[str]) -> np.ndarray:
    """Give each value in the spelling that is already in use, if there is one."""
    shown = {match_key(spelling): spelling for spelling in spellings}
    return translate(column, lambda value: shown.get(match_key(value), value), object)


def parse_numbers(
    column: pd.Series, file_name: str, decimal_mark: str | None = None, *, remedy: str = ""
) -> pd.Series:
    """Read numbers with a decimal point or comma, whichever the column's values show.

    A blank is NaN, and 62% is 0.62.
    """
    if decimal_mark != "comma":
        with suppress(pa.ArrowInvalid):
            plain = _parse_plain(column)
            if not np.isinf(plain).any():
                return pd.Series(plain, column.index, name=column.name)
    return _parse_written(column, file_name, decimal_mark, remedy)


def refuse_doubtful_points(column: pd.Series, file_name: str) -> None:
    """Where commas do not separate the fields, 1.234 may be a thousand and more."""
    marked = column[column.astype("str").str.contains(r"\d[.,]\d")]
    if len(marked) and marked.astype("str").str.fullmatch(r"\D*[1-9]\d{0,2}\.\d{3}\D*").all():
        raise AuditError(rows_hold(file_name, marked) + _DOUBTFUL_MARK)


def _parse_plain(column: pd.Series) -> np.ndarray:
    if isinstance(column.dtype, pd.CategoricalDtype):
        values = _parse_plain(column.cat.categories.astype("str").to_series())
        return np.asarray(np.append(values, np.nan)[column.cat.codes])
    numbers = pc.cast(pa.array(column, pa.large_string()), pa.float64())
    return np.asarray(numbers.to_numpy(zero_copy_only=False))


def _parse_written(column: pd.Series, file_name: str, mark: str | None, remedy: str) -> pd.Series:
    codes, values = pd.factorize(column.astype("str").fillna(""))
    text = pd.Series(values).str.normalize("NFKC").str.lower()
    blank = text.isin(NO_VALUE)
    # A leading dollar or pound sign goes with a decimal point, so $64,000 is not in doubt.
    if mark is None and text.str.fullmatch(r"[$£]\d{1,3}(,\d{3})+").any():
        mark = "point"
    text = text.str.replace("−", "-").str.replace(r"^'|[$€£]", "", regex=True).str.strip()
    text = text.str.replace(r"[ '’](\d{3})", r"\1", regex=True)
    percent, text = text.str.endswith("%"), text.str.rstrip("% ")
    fits = {name: text.str.fullmatch(form) | blank for name, form in _WRITTEN_WITH.items()}

    def refuse(wrong: pd.Series, ending: str) -> None:
        if wrong.any():
            raise AuditError(rows_hold(file_name, column[wrong.to_numpy()[codes]]) + ending)

    remedy = remedy or "Correct it, or leave it blank."
    refuse(~(fits["point"] | fits["comma"]), f", which is not a number. {remedy}")
    if mark is None and fits["point"].all() and fits["comma"].all():
        refuse(text.str.contains(","), _DOUBTFUL_MARK)
    mark = mark or max(fits, key=lambda name: fits[name].to_numpy()[codes].sum())
    refuse(~fits[mark], f", but the column is read with a decimal {mark}. Use one mark throughout.")
    text = text.str.replace("," if mark == "point" else ".", "").str.replace(",", ".")
    numbers = text.mask(blank).astype(float)
    # Dividing would leave 57% a hair under 0.57, and so on the wrong side of a threshold.
    numbers = numbers.mask(percent, (numbers / 100).round(12))
    refuse(np.isinf(numbers), f", which is too large. {remedy}")
    return pd.Series(numbers.to_numpy()[codes], column.index, name=column.name)


def are_codes(numbers: pd.Series) -> pd.Series:
    """Mark numbers such as -1 and 9999 that lie apart from the rest, and so stand for none."""
    if -1 < numbers.min() <= numbers.max() < 98:
        return pd.Series(False, numbers.index)
    values = numbers.dropna().unique()
    is_code = np.isin(values, _CODES)
    rest = values[~is_code]
    # On a scale from -1 to 2, -1 is no code. Nor is 99 beside only one or two other numbers.
    apart = np.abs(values) > max(3 * np.abs(rest).max(initial=0), 100 * (len(rest) < 3))
    apart |= (values < 0) & (len(rest) > 3) & (rest >= 0).all()
    return numbers.isin(values[is_code & apart])


def are_off_scale(numbers: pd.Series) -> pd.Series:
    """Where the numbers fall in two ranges far apart, mark those of the less used range."""
    if not numbers.max() > 2:
        return pd.Series(False, numbers.index)
    values = np.sort(numbers.dropna().unique())
    top = np.maximum(values[:-1], -values[0])
    is_far = (values[1:] > _RANGES_APART * top) & (top >= 0.5) & (values[1:] > values[-1] / 20)
    # A long tail has gaps too. So the lower range ends as scales do, or the gap is far wider.
    below = np.arange(1, len(values))
    is_far &= (top <= 1) | ((top <= 10) & (below >= 5)) | (values[1:] > 20 * top)
    if len(far := np.flatnonzero(is_far & (below >= 3))):
        split = values[far[-1]]
    else:
        # Fractions among scores out of 100 crowd below 1, and leave the next few points empty.
        crowded = numbers.between(0, 1, inclusive="neither").sum()
        is_mixed = crowded >= 5 + 5 * numbers.between(1, 4, inclusive="right").sum()
        split = 1 if is_mixed and (numbers > 10).sum() > numbers.between(1.01, 10).sum() else np.inf
    return min(numbers > split, numbers <= split, key=pd.Series.sum)
