from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from audit.documents import formats as f


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (f.percent(0), "0%"),
        (f.percent(1), "100%"),
        (f.percent(7 / 17), "41.2%"),
        (f.percent(1 / 5000), "<0.1%"),
        (f.percent(4999 / 5000), ">99.9%"),
        (f.percent(0.996, digits=0), ">99%"),
        (f.ratio(0.7), "0.70"),
        (f.ratio(0.7 / 0.8), "0.88"),
        (f.ratio(0.625), "0.63"),
        (f.percent(1 / 16), "6.3%"),
        (f.ratio(0.798), "0.798"),
        (f.ratio(0.79996), "<0.80"),
        (f.ratio(0.6 / 0.75), "0.80"),
        (f.ratio(0.001), "<0.01"),
        (f.ratio(float("inf")), "∞"),
        (f.p_value(7e-18, named=True), "p < 0.001"),
        (f.p_value(0.027, named=True), "p = 0.027"),
        (f.p_value(0.0496), "0.0496"),
        (f.p_value(0.75706), "0.76"),
        (f.points(-0.15), "−15.0 points"),
        (f.points(-0.0001), "0.0 points"),
        (f.points(0.032, unit=False), "+3.2"),
        (f.interval(0.292, 1), "29.2–100%"),
        (f.interval(0.0001, 0.02), "<0.1% to 2.0%"),
        (f.interval(-0.02, 0.05, f.points), "−2.0 to +5.0 points"),
        (f.estimate(0.15, 0.123, 0.18), "15.0% (12.3–18.0%)"),
        (f.k_of_n(np.int64(235), 2435.0), "235 of 2,435"),
        (f.plural(1, "person", "people"), "1 person"),
        (f.view_title("race+career_gap"), "Race × career gap"),
        (f.stage_words("overall"), "the whole funnel"),
    ],
)
def test_wording(written, expected):
    assert written == expected


@pytest.mark.parametrize("undefined", [None, float("nan"), pd.NA])
def test_undefined_is_never_a_number(undefined):
    formats = (f.number, f.count, f.percent, f.points, f.ratio, f.p_value)
    assert {show(undefined) for show in formats} == {f.UNDEFINED}
    assert f.estimate(undefined, 0, 1) == f.interval(undefined, 1) == f.UNDEFINED


@given(st.integers(2, 10**5), st.integers(1, 100), st.integers(-1, 1))
def test_a_ratio_reads_as_below_four_fifths_exactly_when_it_is(size, multiple, more):
    selected, highest, decided = 4 * size + more, 5 * size, 5 * size * multiple + 1
    written = f.ratio((selected / decided) / (highest / decided))
    reads_below = written.startswith("<") or float(written) < 0.8
    assert reads_below == (Fraction(selected, highest) < Fraction(4, 5))


@given(st.integers(2, 10**8), st.integers(0, 2))
def test_one_person_is_never_rounded_away(people, digits):
    for share in (1 / people, 1 - 1 / people):
        written = f.percent(share, digits)
        assert written[0] in "<>" or 0 < float(written[:-1]) < 100


@pytest.mark.parametrize(
    ("numbers", "words"),
    [([2], "finding 2"), ([1, 2], "findings 1 and 2"), ([2, 3, 4], "findings 2 to 4")],
)
def test_things_are_named_by_their_numbers(numbers, words):
    assert f.numbered("finding", numbers) == words


def test_a_rate_that_is_not_its_counts_quotient_says_so():
    assert f.counted_rate(0.3, 12, 40) == "30.0% (12 of 40)"
    assert f.counted_rate(0.1, 12, 40) == "10.0% (estimated; 12 of 40 counted)"
    assert f.counted_rate(float("nan"), 0, 0) == f.UNDEFINED
