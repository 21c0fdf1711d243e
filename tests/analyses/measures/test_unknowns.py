from fractions import Fraction
from itertools import combinations_with_replacement, product

import numpy as np
import pandas as pd
import pytest

from audit.analyses.measures.unknowns import bound_ratios
from tests.analyses.cases import rated
from tests.counted import decisions


def bound(**cells):
    return bound_ratios(*rated(decisions(**cells))[1:]).set_index("race")


def ratio(cells, name):
    rates = {label: Fraction(int(k), int(n)) for label, (k, n) in cells.items()}
    return rates[name] / max(rates.values())


def test_the_reference_moves_too():
    rows = bound(A=(100, 1000), B=(100, 1000), Missing=(4, 40), Declined=(3, 30), Unknown=(3, 30))
    assert rows.index.tolist() == ["A", "B"]
    assert rows["worst_ratio"].tolist() == pytest.approx([0.842] * 2, abs=5e-4)
    assert rows["best_ratio"].tolist() == [1, 1]
    assert not rows["could_change"].any()


@pytest.mark.parametrize(("seed", "names"), list(product(range(6), ["AB", "ABC"])))
def test_bounds_hold_over_every_assignment(seed, names):
    rng = np.random.default_rng(seed)
    cells = {name: (rng.integers(3, 9), 12) for name in names}
    rows = bound(**cells, Missing=(3, 7))
    worlds = [
        {c: (k + won.count(c), n + won.count(c) + lost.count(c)) for c, (k, n) in cells.items()}
        for won in combinations_with_replacement(names, 3)
        for lost in combinations_with_replacement(names, 4)
    ]
    for name in names:
        ratios = [float(ratio(world, name)) for world in worlds]
        assert rows.loc[name, "worst_ratio"] == pytest.approx(min(ratios))
        slack = 1e-12 if len(names) == 2 else 0.04
        assert -1e-12 <= rows.loc[name, "best_ratio"] - max(ratios) <= slack


@pytest.mark.parametrize("seed", range(12))
def test_tipping_points_are_the_fewest_that_cross_four_fifths(seed):
    rng = np.random.default_rng(seed)
    cells = {name: (rng.integers(10, 25), 40) for name in "ABC"}
    rows = bound(**cells, Missing=(9, 20))

    def fewest(name, joined):
        (k, n), below = cells[joined], ratio(cells, name) < Fraction(4, 5)
        moves = [(x, (k + x, n + x)) for x in range(10)] + [(x, (k, n + x)) for x in range(12)]
        crossed = (
            x
            for x, moved in moves
            if (ratio(cells | {joined: moved}, name) < Fraction(4, 5)) != below
        )
        return min(crossed, default=None)

    for name, row in rows.iterrows():
        found = [None if pd.isna(x) else x for x in row[["needed_in_cell", "needed_in_highest"]]]
        assert found == [fewest(name, name), fewest(name, row["highest_other"])]


def test_a_partial_answer_limits_the_cells_that_someone_could_join():
    rows = [
        (race, sex, outcome, 20)
        for race in "AB"
        for sex in "FM"
        for outcome in ("selected", "rejected")
    ]
    rows += [("A", "Missing", "rejected", 10), ("Declined", "Missing", "selected", 2)]
    table = bound_ratios(*rated(rows, groups=("race", "sex"))[1:]).query("view == 'race+sex'")
    assert table["unknown_rejected"].tolist() == [10, 10, 0, 0]
    assert table["unknown_selected"].tolist() == [2] * 4
    assert table["worst_ratio"].iloc[0] == pytest.approx((20 / 50) / (22 / 42))


def test_with_no_unknowns_the_bounds_are_the_ratio():
    b = bound(A=(50, 100), B=(30, 100)).loc["B"]
    assert b[["worst_ratio", "best_ratio"]].tolist() == pytest.approx([0.6, 0.6])
    assert b["status"] == "no unknowns"
