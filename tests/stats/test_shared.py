"""The rules that several analyses share."""

import numpy as np
import pytest
from scipy.stats import hypergeom

from audit.stats import four_fifths
from audit.stats.agreement import cohens_kappa
from audit.stats.hypergeometric import upper_tails
from audit.stats.reference import can_be_reference, highest
from audit.stats.two_rates import Z_95, difference_interval, ratio_interval, score_z


def test_a_ratios_interval_is_koopmans():
    assert np.array(ratio_interval(6, 20, 40, 80)) == pytest.approx([0.28, 1.10], abs=0.005)


def test_a_ratios_interval_ends_where_the_score_test_rejects():
    rng = np.random.default_rng(0)
    n = np.hstack([rng.integers(1, 6, (2, 500)), 10 ** rng.uniform(-0.5, 4, (2, 1500))])
    k = n * rng.uniform(-0.2, 1.2, n.shape).clip(0, 1)
    sides = k[0], n[0], k[1], n[1]
    low, high = ratio_interval(*sides)
    assert (np.isnan([low, high]) == (k[1] == 0)).all()
    assert ((low == 0) == ((k[0] == 0) & (k[1] > 0))).all()
    assert score_z(*sides, low)[low > 0] == pytest.approx(Z_95, abs=1e-5)
    assert score_z(*sides, high)[high > 0] == pytest.approx(-Z_95, abs=1e-5)


def test_newcombes_difference_of_56_in_70_and_48_in_80():
    found = difference_interval((0.8, 0.6918, 0.8770), (0.6, 0.4905, 0.7004))
    assert np.array(found) == pytest.approx([0.2, 0.0524, 0.3339], abs=1e-4)


def test_an_exact_tie_is_not_below_four_fifths():
    assert four_fifths.is_below([600, 599], 1000, 750, 1000).tolist() == [False, True]
    assert four_fifths.estimate_is_below([0.6 / 0.75, 0.7999]).tolist() == [False, True]
    assert four_fifths.shortfall(12, 40, 48, 80) == pytest.approx(7.2)


@pytest.mark.parametrize(("any_size", "tops"), [(False, [1, 5]), (True, [0, 5])])
def test_a_small_or_unknown_cell_is_not_the_reference(any_size, tops):
    decided, rate = [5, 100, 100, 40, 4, 5], [1, 0.5, 0.4, 0.9, 0.2, 0.4]
    known, table = [True, True, True, False, True, True], np.array([0, 0, 0, 0, 1, 1])
    eligible = can_be_reference(decided, known, any_size, table)
    assert highest(rate, decided, eligible, table)[[0, 4]].tolist() == tops


def test_upper_tails_are_scipys():
    k, n, other_k, other_n = np.array([[12, 40, 48, 80], [9, 10, 3, 50], [0, 5, 0, 5]]).T
    expected = hypergeom.sf(k - 1, n + other_n, k + other_k, n)
    assert upper_tails(k, n, other_k, other_n) == pytest.approx(expected)


def test_kappa_is_undefined_where_every_verdict_is_the_same():
    assert cohens_kappa(0.7, 0.5, 0.6) == pytest.approx(0.4)
    assert np.isnan(cohens_kappa(1, 1, 1))
