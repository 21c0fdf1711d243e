import numpy as np
import pandas as pd
import pytest

from audit.reading.ids import match_ids, number_ids


@pytest.mark.parametrize(
    ("typed", "known", "expected"),
    [
        (["101.0", "102", "A7", "0101"], ["101", "101", "102", "a7"], [0, 2, 3, -1]),
        (["a0b", "a0C"], ["a0B", "a0b", "a0c"], [1, -1]),
    ],
)
def test_case_and_a_decimal_point_are_ignored_unless_they_tell_ids_apart(typed, known, expected):
    assert match_ids(pd.Series(typed), pd.Series(known)).tolist() == expected


@pytest.mark.parametrize("rows", [0, 1, 2, 1024, 5000])
@pytest.mark.parametrize("prefix", ["C", "long" * 40])
def test_ids_are_numbered_as_they_first_appear_and_each_blank_is_another(rows, prefix):
    drawn = np.random.default_rng(rows).integers(0, rows + 1, rows)
    expected, held = pd.factorize(drawn)
    ids = pd.Series([None, *(f"{prefix}{number}" for number in drawn), None], dtype="str")
    assert number_ids(ids).tolist() == [len(held), *expected, len(held) + 1]
