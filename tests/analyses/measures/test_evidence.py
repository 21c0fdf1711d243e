from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact, hypergeom
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportions_ztest

from audit.analyses.measures.evidence import weigh_evidence
from audit.analyses.measures.section import adverse_impact as section
from audit.stats.hypergeometric import fisher_p, lower_tail
from audit.stats.two_rates import holm, ratio_interval, score_z
from tests.analyses.cases import rated, write_audit
from tests.counted import decisions
from tests.support import run_steps

SIDES = st.integers(1, 400).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))


def weigh(**cells):
    return weigh_evidence(*rated(decisions(**cells))[1:]).set_index("race")


@pytest.mark.parametrize(
    ("focal", "reference", "z", "p", "shortfalls", "reverses"),
    [
        ((12, 40), (48, 80), -3.0984, 0.00341, [8, 12, 7.2], False),
        ((3, 20), (16, 80), -0.5098, 0.75706, [0.8, 1, 0.2], True),
        ((2, 10), (15, 25), -2.1390, 0.05991, [2.857, 4, 2.8], False),
    ],
)
def test_reference_values(focal, reference, z, p, shortfalls, reverses):
    row = weigh(A=reference, B=focal).loc["B"]
    assert row["z"] == pytest.approx(z, abs=5e-5)
    assert row["fisher_p"] == row["p_adjusted_in_view"] == pytest.approx(p, abs=5e-6)
    assert row.filter(like="shortfall").tolist() == pytest.approx(shortfalls, abs=5e-4)
    assert row["one_swap_reverses_order"] == reverses


def test_selections_to_four_fifths_are_whole_and_a_tie_needs_none():
    rows = weigh(A=(100, 200), B=(42, 120), C=(32, 80))
    assert rows.loc["B", "difference_points"] == pytest.approx(-15)
    assert rows["selections_to_four_fifths"].tolist()[1:] == [6, 0]
    assert rows["one_swap_crosses_four_fifths"].tolist()[1:] == [False, True]
    assert rows["comparisons"].tolist()[1:] == [3, 3]


def test_no_test_for_the_highest_an_empty_cell_or_no_selections():
    rows = weigh(A=(5, 10), B=(0, 0))
    assert rows["fisher_p"].isna().all()
    assert rows["status"].tolist() == ["highest rate", "no applicants"]
    assert weigh(A=(0, 4), B=(0, 4))[["z", "fisher_p", "ratio_high"]].isna().all(axis=None)


@given(SIDES, SIDES)
def test_tests_agree_with_scipy_and_statsmodels(one, other):
    (k, n), (other_k, other_n) = one, other
    expected = fisher_exact([[k, n - k], [other_k, other_n - other_k]]).pvalue
    assert fisher_p(*np.array([[k], [n], [other_k], [other_n]])) == pytest.approx(expected)
    if 0 < k < n and 0 < other_k < other_n:
        z = proportions_ztest([k, other_k], [n, other_n])[0]
        assert score_z(*one, *other) == pytest.approx(z, abs=1e-9)
        ends = confint_proportions_2indep(
            *one, *other, method="score", compare="ratio", correction=False
        )
        assert np.array(ratio_interval(*one, *other)) == pytest.approx(ends, rel=1e-5)


def test_fisher_holds_for_millions_and_far_tails():
    tables = np.array([[1_000_000, 4_000_000, 1_505_000, 6_000_000], [20, 100, 80, 100]])
    expected = [fisher_exact([[k, n - k], [j, m - j]]).pvalue for k, n, j, m in tables.tolist()]
    assert fisher_p(*tables.T) == pytest.approx(expected, rel=1e-5, abs=0)


def test_the_exact_tail_over_strata_is_a_convolution():
    first, second = hypergeom(30, 12, 10), hypergeom(9, 6, 5)
    expected = sum(first.pmf(k) * second.cdf(4 - k) for k in range(5))
    assert lower_tail(*np.array([[1, 10, 11, 20], [3, 5, 3, 4]]).T) == pytest.approx(expected)


def test_holm_counts_the_untested_pairs():
    p = np.array([0.004, np.nan, 0.001, 0.3])
    expected = multipletests([0.004, 0.001, 0.3, 1, 1, 1], method="holm")[1][:3]
    assert holm(p, 6)[[0, 2, 3]] == pytest.approx(expected)
    assert np.isnan(holm(p, 6)[1])


def test_a_reference_picked_for_being_highest_does_not_inflate_the_evidence():
    audits, groups = 500, 12
    selected = np.random.default_rng(0).binomial(400, 0.5, (audits, groups))
    size, top = np.full(groups, 400), selected.max(axis=1)
    pairs = weigh(**{f"G{i}": (k, 400) for i, k in enumerate(selected[0])})["comparisons"].max()
    p = fisher_p(selected.ravel(), np.tile(size, audits), top.repeat(groups), np.tile(size, audits))
    p = p.reshape(audits, groups)
    assert np.mean([holm(row, pairs).min() < 0.05 for row in p]) <= 0.05
    assert np.mean([holm(row, groups - 1).min() < 0.05 for row in p]) > 0.08


def standard_table(folder, rows, **settings):
    """Audit rows of (race, gender, site, hired, interviewed, applied)."""
    records = [
        (*keys, screen, offer, people)
        for *keys, hired, seen, applied in rows
        for screen, offer, people in (
            ("N", "", applied - seen), ("Y", "N", seen - hired), ("Y", "Y", hired)
        )
    ]  # fmt: skip
    export = pd.DataFrame(records, columns=["race", "gender", "Site", "screen", "offer", "n"])
    stages = {name: {"column": name, "passed": "Y", "failed": "N"} for name in ("screen", "offer")}
    groups = {"race": "race", "gender": "gender"}
    config = write_audit(
        folder, export, groups=groups, stages=stages, count="n", by=["Site"], **settings
    )
    return export, run_steps(config, "adverse_impact")


def test_the_standard_table_is_what_statsmodels_gives_from_the_export(tmp_path):
    rng = np.random.default_rng(1)
    rows = [
        (race, gender, site, *np.sort(rng.integers([2, 20, 80], [20, 80, 200])))
        for race, gender, site in product(["White", "Black"], ["Man", "Woman"], ["East", "West"])
    ]
    reference = {"race": "White", "gender": "Man"}
    export, results = standard_table(tmp_path, rows, reference=reference)
    table = results.table("adverse_impact").dropna(subset="p")
    assert len(table) == 3 * 3 * 5

    def counted(row, labels):
        own = export[(export[list(labels)] == pd.Series(labels)).all(axis=1)]
        own = own[own["screen"] == "Y"] if row["stage"] == "offer" else own
        passed = own["screen" if row["stage"] == "screen" else "offer"] == "Y"
        return own["n"][passed].sum(), own["n"].sum()

    for _, row in table.iterrows():
        labels = row[["race", "gender", "Site"]].dropna().to_dict()
        k, n = counted(row, labels)
        j, m = counted(row, {name: reference.get(name, x) for name, x in labels.items()})
        assert row[["selected", "applicants", "reference_selected"]].tolist() == [k, n, j]
        assert row["ratio"] == pytest.approx(Table2x2([[k, n - k], [j, m - j]]).riskratio)
        assert row["z"] == pytest.approx(proportions_ztest([k, j], [n, m])[0])
        assert row["p"] == pytest.approx(fisher_exact([[k, n - k], [j, m - j]]).pvalue)
        assert row["shortfall"] == pytest.approx(n * (k + j) / (n + m) - k)


@pytest.mark.parametrize(
    ("low", "named"),
    [
        ([("Black", "Man", "East", 4, 8, 40)], True),
        # Two people at one site are beyond two standard deviations, as a few of many rows will be.
        ([("Black", "Man", "East", 25, 50, 100), ("Black", "Woman", "West", 0, 0, 2)], False),
    ],
)
def test_a_low_group_that_is_no_finding_is_named_unless_chance_would_give_it(tmp_path, low, named):
    rest = [("White", "Man", "East", 20, 42, 100), ("White", "Man", "West", 6, 12, 14)]
    rest += [(race, "Woman", "East", 8, 16, 40) for race in ("White", "Asian", "Hispanic")]
    _, results = standard_table(tmp_path, rest + low)
    assert results.model("findings").findings == []
    assert results.table("adverse_impact")["look_into"].any()
    said = [remark.text for remark in section.remarks(results) if remark.topic == "look_into"]
    assert bool(said) == named
    assert all("Of Black applicants, 8 of 40 passed the screen" in text for text in said[:1])
