import numpy as np
import pytest

from audit.analyses.measures.funnel import trace_funnel
from tests.analyses.cases import rated, through_stages

TWO = ("exam", "promotion")


def trace(rows, stages=TWO, reference=None):
    declared = {"race": reference} if reference else None
    funnel = trace_funnel(*rated(rows, stages=stages, reference=declared))
    return funnel.set_index(["race", "stage"]).sort_index(level=0, sort_remaining=False)


@pytest.mark.parametrize(("twentieths", "whole"), [(19, 0.815), (18, 0.656), (17, 0.522)])
def test_four_passing_stages_compound(twentieths, whole):
    start = 40**4
    rows = through_stages("A", start, *(start // 2**s for s in range(1, 5)))
    rows += through_stages("B", start, *(start * twentieths**s // 40**s for s in range(1, 5)))
    b = trace(rows, stages=tuple("wxyz")).loc["B"]
    each, stages = twentieths / 20, b.loc[list("wxyz")]
    assert b.loc["overall", "ratio"] == pytest.approx(whole, abs=5e-4)
    assert stages["ratio"].tolist() == pytest.approx([each] * 4)
    assert stages["running_ratio"].tolist() == pytest.approx([each**s for s in range(1, 5)])
    assert stages["share_of_gap"].tolist() == pytest.approx([0.25] * 4)
    assert stages["funnel_at_parity"].tolist() == pytest.approx([each**3] * 4)
    assert not stages["below_four_fifths"].any()
    assert (b.loc["overall", "pattern"] == "compounding") == (whole < 0.8)


@pytest.mark.parametrize("reference", ["White", None])
def test_teal_reports_the_exam_though_the_total_favours_the_group(reference):
    rows = through_stages("Black", 48, 26, 11) + through_stages("White", 259, 206, 35)
    black = trace(rows, reference=reference).loc["Black"]
    assert black.loc["exam", "impact_ratio"] == pytest.approx(0.681, abs=5e-4)
    assert black.loc["overall", "pattern"] == "offset"
    if reference:
        assert black.loc["exam", "ratio"] == pytest.approx(0.681, abs=5e-4)
        assert black.loc["overall", "ratio"] == pytest.approx((11 / 48) / (35 / 259))
        assert black["share_of_gap"].isna().all()


def test_withdrawals_are_a_factor_apart():
    rows = through_stages("A", 200, 100, 50)
    rows += [
        ("B", "rejected", "not_reached", 100),
        ("B", "selected", "withdrew", 40),
        ("B", "selected", "selected", 30),
        ("B", "selected", "rejected", 30),
    ]
    whole = trace(rows, reference="A").loc["B"].loc["overall"]
    assert whole["ratio"] == pytest.approx(1)
    assert whole["retention_ratio"] == pytest.approx(0.6)
    assert whole["ratio_with_retention"] == pytest.approx(30 / 50)
    assert np.isnan(whole["unconditional_ratio"])


def test_unconditional_ratios_do_not_multiply_when_stages_agree():
    rows = [
        ("A", "selected", "selected", 50),
        ("A", "rejected", "rejected_after_exit", 50),
        ("B", "selected", "selected", 40),
        ("B", "rejected", "rejected_after_exit", 60),
    ]
    b = trace(rows).loc["B"]
    assert b["unconditional_ratio"].tolist() == pytest.approx([0.8, 0.8, 0.64])
    assert b.loc["overall", "ratio"] == pytest.approx(0.8)
    assert b.loc["overall", "unconditional_error"] == pytest.approx(-0.16)


def test_a_stage_that_nobody_passes_holds_the_whole_gap():
    b = trace(through_stages("A", 100, 50, 25) + through_stages("B", 40, 0, 0)).loc["B"]
    assert b["running_ratio"].tolist() == [0, 0, 0]
    assert b["share_of_gap"].tolist()[:2] == [1, 0]
    assert np.isnan(b.loc["exam", "funnel_at_parity"])
    assert 0 < b.loc["overall", "ratio_high"] < 0.8


def test_the_interval_covers_a_true_ratio_despite_withdrawals():
    rng, rows = np.random.default_rng(3), through_stages("A", 10**6, 500_000, 200_000)
    for cell in range(600):
        passed = rng.binomial(150, 0.45)
        stayed = rng.binomial(passed, 0.7)
        chosen = rng.binomial(stayed, 0.3)
        ends = {"withdrew": passed - stayed, "selected": chosen, "rejected": stayed - chosen}
        rows += [(f"B{cell}", "selected", end, people) for end, people in ends.items()]
        rows.append((f"B{cell}", "rejected", "not_reached", 150 - passed))
    whole = trace(rows, reference="A").xs("overall", level="stage").drop("A")
    truth = 0.45 * 0.3 / 0.2
    assert 0.925 < ((whole["ratio_low"] < truth) & (truth < whole["ratio_high"])).mean() < 0.975
