"""Give each of the screener's columns its type, and say what a model needs to be re-scored."""

import re
from collections.abc import Callable, Mapping
from typing import Final, Literal, Protocol

import numpy as np
import pandas as pd

from audit.cells import fold
from audit.errors import AuditError

type FeatureKind = Literal["number", "category", "text"]
type Inputs = dict[str, np.ndarray]
"""Features as a model has encoded them: an array each, whose first axis is the records."""

type NumberParser = Callable[[pd.Series], pd.Series]

_NO_NUMBER: Final = ("n/a", "#n/a", "na", "nan", "null", "none", "unknown", "?", "-", "–", ".")
TRUTH: Final = {"true": "1", "false": "0"}
_NUMBER: Final = r"[-+−$€£]?\s?[\d.,'\s]*\d(?:[eE][-+]?\d+)?\s?%?"
_POSTAL_HEADER: Final = re.compile(r"(?:zip|postal|post|fips)[ _]?(?:code|area|prefix)?[ _]?\d?")
# A name that ends like this only ever raises a question.
_LIKE_A_CODE: Final = re.compile(
    r"(?<![a-z])(?:(?:zip|postal|post ?code|fips|id)(?:[ _]?(?:code|area|prefix))?|(?P<code>code))"
    r"[\W\d_]*(?:\(.*\))?$"
)
_PEOPLE_A_CODE: Final = 5


class Scorer(Protocol):
    """A model whose inputs can be swapped. Its margin is its score, before any cut is taken off."""

    def encode(self, features: pd.DataFrame) -> Inputs: ...

    def margin(self, inputs: Inputs, keys: np.ndarray) -> np.ndarray: ...


def kind_of(column: pd.Series) -> FeatureKind:
    """Name the type of a column that `type_features` made."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return "category"
    return "number" if pd.api.types.is_float_dtype(column) else "text"


def type_features(
    raw: pd.DataFrame, kinds: Mapping[str, FeatureKind], parse: NumberParser
) -> pd.DataFrame:
    """Turn columns of text into floats, categories and text. `kinds` overrides the guess."""
    typed = {}
    for name, column in raw.items():
        match kinds.get(name) or _guess_kind(name, column):
            case "number":
                typed[name] = _as_numbers(column, parse)
            case "category":
                typed[name] = column.astype("category")
            case "text":
                typed[name] = column.fillna("")
    return pd.DataFrame(typed).reset_index(drop=True)


def unify_spellings(features: pd.DataFrame) -> pd.DataFrame:
    """Make one category of spellings that differ only in case or spacing."""
    unified = {}
    for name, column in features.select_dtypes("category").items():
        rarest_first = column.value_counts().sort_index().sort_values(kind="stable").index
        usual = {fold(level): level for level in rarest_first}
        if len(usual) < len(rarest_first):
            spellings = {level: usual[fold(level)] for level in rarest_first}
            unified[name] = column.map(spellings).astype("str").astype("category")
    return features.assign(**unified)


def take(inputs: Inputs, rows: np.ndarray) -> Inputs:
    return {name: values[rows] for name, values in inputs.items()}


def _guess_kind(name: str, column: pd.Series) -> FeatureKind:
    counts = column.value_counts()
    counts = counts[~counts.index.str.lower().isin(_NO_NUMBER)]
    spellings = counts.index.str
    if counts.empty or spellings.fullmatch(r"0\d+").any() or _are_codes(name, counts):
        return "category"
    # A few stray words among numbers are reported, as they would turn an amount into a code.
    return (
        "number" if counts[spellings.fullmatch(_NUMBER)].sum() > 0.9 * counts.sum() else "category"
    )


def _are_codes(name: str, counts: pd.Series) -> bool:
    """Tell whole numbers that are codes from amounts. Read as an amount, a postal code would seem
    to do nothing, so where the values and the header point different ways the auditor is asked."""
    if not counts.index.str.fullmatch(r"[0-9]{1,18}(\.0)?").all():
        return False
    if _POSTAL_HEADER.fullmatch(fold(name)):
        return True
    digits = counts.index.str.removesuffix(".0")
    one_length = digits.str.len().min() == digits.str.len().max() > 2
    named = _LIKE_A_CODE.search(fold(name))
    if named and one_length:
        return True
    # "Code" can also be a subject that is tested.
    if (named and not named["code"]) or (one_length and _are_scattered(digits, counts.sum())):
        raise AuditError(
            f'screener.features: "{name}" holds whole numbers, which could be codes or amounts. '
            f'Say which under screener, as `types: {{"{name}": category}}` for codes, or '
            f'`types: {{"{name}": number}}` for amounts.'
        )
    return False


def _are_scattered(digits: pd.Index, people: int) -> bool:
    """Codes are shared by many, and lie far apart. Amounts are round, rare, or fill a scale."""
    values = np.unique(digits.astype("int64"))
    if len(values) < 3 or people < _PEOPLE_A_CODE * len(values) or not (values % 5).any():
        return False
    return bool(np.median(steps := np.diff(values)) > 2 * np.gcd.reduce(steps))


def _as_numbers(column: pd.Series, parse: NumberParser) -> pd.Series:
    lower = column.str.lower()
    cleaned = column.mask(lower.isin(_NO_NUMBER))
    for word, digit in TRUTH.items():
        cleaned = cleaned.mask(lower == word, digit)
    try:
        return parse(cleaned).astype(float)
    except AuditError as error:
        raise AuditError(
            f'{error} If "{column.name}" holds codes, give it as category under screener.types.'
        ) from error
