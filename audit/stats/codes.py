"""Small whole numbers that stand for labels, or for combinations of them."""

from collections.abc import Iterable

import numpy as np
import pandas as pd


def ordered_codes(column: pd.Series) -> np.ndarray:
    """Give small numbers that sort as the column's values do."""
    if column.dtype == "category":
        return np.asarray(column.array.codes)
    return np.asarray(pd.factorize(column, sort=True)[0])


def renumber(codes: np.ndarray) -> np.ndarray:
    """Close the gaps between codes. A look-up table is quicker than hashing, if short enough."""
    top = int(codes.max(initial=0))
    if codes.dtype.kind != "i" or codes.min(initial=0) < 0 or top > 8 * len(codes):
        return np.asarray(pd.factorize(codes, sort=True)[0])
    held = np.zeros(top + 1, dtype=bool)
    held[codes] = True
    return codes.astype(np.int64) if held.all() else np.asarray((held.cumsum() - 1)[codes])


def combine(columns: Iterable[np.ndarray]) -> np.ndarray:
    """Number the distinct rows of some columns of codes, from 0 and in sorted order."""
    first, *others = columns
    combined = renumber(first)
    span = int(combined.max(initial=0)) + 1
    for codes in others:
        if top := int(codes.max(initial=0)):
            if span * (top + 1) > len(combined):
                combined = renumber(combined)
                span = int(combined.max()) + 1
            combined *= top + 1
            combined += codes
            span *= top + 1
    return renumber(combined)


def examples(numbers: np.ndarray) -> np.ndarray:
    """Give a position at which each number, from 0, is held."""
    positions = np.zeros(numbers.max(initial=-1) + 1, int)
    positions[numbers] = np.arange(len(numbers))
    return positions
