from itertools import product

import numpy as np
import pytest
from scipy import stats

from audit.analyses.simulation.applicants import ApplicantPool, affected_labels, gather_pool
from audit.analyses.simulation.choice import GroupBoundedChoice, choose_by_intersection
from audit.analyses.simulation.policies import bias_powers, compare_policies, utility_at
from audit.config.measures import Simulation
from audit.errors import AuditError
from tests.counted import counted


def pool(sizes, chosen):
    groups = int(np.log2(len(sizes)))
    membership = np.array(list(product((0, 1), repeat=groups)))
    return ApplicantPool(tuple("abcd"[:groups]), membership, np.array(sizes), chosen)


def simulate(people, factor, **settings):
    settings = {"utilities": ["uniform"], "bias": ["product"], "factors": [factor]} | settings
    return compare_policies(people, Simulation(**settings), seed=1).set_index("policy")


def test_single_group_bounds_can_do_no_better_than_eight_ninths():
    rows = simulate(pool([600] * 4, 1200), 0.0001, trials=100)
    assert rows.loc["single_group", "utility_ratio"] == pytest.approx(8 / 9, abs=0.0015)
    assert rows.loc["intersectional", "utility_ratio"] == pytest.approx(1, abs=0.0005)
    bounds = [int(part.split(": ")[1]) for part in rows.loc["single_group", "bounds"].split("; ")]
    assert bounds == pytest.approx([2400 / 6] * 2, rel=0.03)


@pytest.mark.parametrize(
    ("factor", "expected", "within"),
    [
        (0.25, [0.86, 0.97, 0.996], [0.005, 0.005, 0.0007]),
        (0.5, [0.92, 0.994, 0.996], [0.005, 0.0007, 0.0007]),
    ],
)
def test_reference_table(factor, expected, within):
    ratios = simulate(pool([60] * 4, 120), factor, trials=600)["utility_ratio"]
    assert (np.abs(ratios - expected) <= within).all(), ratios


def test_the_bounded_choice_is_the_best_of_all_choices():
    rng, people = np.random.default_rng(0), pool([1, 2, 2, 2, 2, 2, 2, 1], 5)
    membership = people.membership[people.intersection_of]
    choices = np.array([c for c in product((0, 1), repeat=14) if sum(c) == 5])
    solver, split = GroupBoundedChoice(membership, np.ones(14), 5), 0
    for _ in range(150):
        seen, bounds = rng.random(14) * rng.choice([0.1, 1], 14), rng.integers(2, 6, 3)
        allowed = choices[(choices @ membership >= bounds).all(axis=1)]
        solver.see(seen)
        relaxed, chosen = solver.relaxed(bounds), solver.exact(bounds)
        if len(allowed) == 0:
            assert chosen is None
            continue
        split += not np.allclose(relaxed, np.rint(relaxed))
        assert chosen.tolist() == allowed[(allowed @ seen).argmax()].tolist()
    assert split > 0, "some cases must need the integer program"


def test_a_split_choice_in_a_large_pool_is_settled_exactly():
    membership = np.repeat([[0, 0, 0], [1, 1, 0], [1, 0, 1], [0, 1, 1]], 60, axis=0)
    seen = np.random.default_rng(1).random((4, 60)) * [[1], [0.1], [0.1], [0.1]]
    solver, bounds = GroupBoundedChoice(membership, np.ones(240), 80), np.full(3, 41)
    solver.see(seen.ravel())
    assert (solver.relaxed(bounds) % 1 > 0.4).any()
    tops = -np.sort(-seen).cumsum(axis=1)
    best = max(
        tops[0, 79 - x - y - z] + tops[1, x - 1] + tops[2, y - 1] + tops[3, z - 1]
        for x, y, z in product(range(15, 27), repeat=3)
        if min(x + y, x + z, y + z) >= 41
    )
    assert solver.exact(bounds) @ seen.ravel() == pytest.approx(best)


def test_intersectional_bounds_are_filled_first():
    chosen = choose_by_intersection(pool([3, 2], 3), np.array([9, 8, 7, 2, 1]), np.array([1, 1]))
    assert sorted(chosen) == [0, 1, 3]


@pytest.mark.parametrize("sizes", [[70, 50], [30, 9, 25, 4, 20, 6, 18, 8], [15] * 16])
def test_any_number_of_groups_and_every_assumption(sizes):
    settings = Simulation(factors=[0.3, 1], trials=8)
    table = compare_policies(pool(sizes, 48), settings, seed=1)
    ratios = table.pivot(
        index=["factor", "bias", "utility"], columns="policy", values="utility_ratio"
    )
    assert ratios.shape == (12, 3)
    assert table["hypothetical"].all()
    assert (ratios.loc[1, "none"] == 1).all()
    assert (ratios["single_group"] >= ratios["none"]).all()
    assert (ratios <= 1).all(axis=None)
    biased = ratios.loc[0.3, "product"]
    assert (biased["intersectional"] > biased["none"] + 0.02).all()


def test_utilities_follow_their_distributions():
    quantile = np.linspace(0, 1, 11)
    normal, power_law = stats.truncnorm(-2.5, 2.5, 0.5, 0.2), stats.truncpareto(1, 10)
    assert utility_at("normal", quantile) == pytest.approx(normal.ppf(quantile))
    assert utility_at("power_law", quantile) == pytest.approx(power_law.ppf(quantile))


def test_bias_by_product_and_by_intersection():
    people = pool([1] * 4, 2)
    assert bias_powers(people, "product", {}).tolist() == [0, 1, 1, 2]
    assert bias_powers(people, "intersection", {}).tolist() == [0, 0, 0, 1]
    assert bias_powers(people, "intersection", {"b + a": 1, "a": 3}).tolist() == [0, 0, 3, 1]


def test_the_pool_has_the_audits_sizes_and_selection_share():
    rows = [("A", "M", "selected", 50), ("B", "M", "rejected", 30), ("B", "F", "selected", 5)]
    rows += [("Missing", "F", "rejected", 7), ("A", "F", "withdrew", 99)]
    counts, taxonomy = counted(rows, groups=("race", "sex"), reference={"sex": "F"})
    assert affected_labels(counts, taxonomy, {}) == {"race": ["B"], "sex": ["M"]}
    people = gather_pool(counts, affected_labels(counts, taxonomy, {"race": ["b"], "sex": ["F"]}))
    sizes = dict(zip(people.names, people.sizes, strict=True))
    assert (sizes, people.chosen) == ({"": 50, "sex": 7, "race": 30, "race+sex": 5}, 55)
    with pytest.raises(AuditError, match='nobody has the label "C"'):
        affected_labels(counts, taxonomy, {"race": ["C"]})


def test_a_huge_pool_is_scaled_down_and_keeps_every_intersection():
    small = pool([6_000_000, 3_000_000, 1_000_000, 2], 2_500_000).scaled_down()
    assert (small.sizes.tolist(), small.chosen) == ([6000, 3000, 1000, 1], 2500)


@pytest.mark.parametrize("chosen", [1, 300, 495, 496])
def test_extreme_bias_in_four_groups_is_solved(chosen):
    ratios = simulate(pool([1, 61] * 8, chosen), 0.0001, trials=3)["utility_ratio"]
    assert 0 < ratios["none"] <= ratios["single_group"] <= 1
