import numpy as np
import pandas as pd
import pytest
from fairlearn import metrics
from sklearn.metrics import precision_score

from audit.analyses.measures.error_rates import estimate_error_rates, widest_gaps
from tests.analyses.cases import write_audit
from tests.counted import counted
from tests.support import run_steps


def estimate(rows, **options):
    return estimate_error_rates(*counted(rows, **options), "screen")


def gap(rates, measure, scope="all", view="race"):
    return widest_gaps(rates).set_index(["view", "measure", "scope"]).loc[view, measure, scope]


@pytest.mark.parametrize("weighted", [False, True])
def test_rates_and_gaps_agree_with_fairlearn(weighted):
    rng = np.random.default_rng(2)
    race, sex = rng.choice(["A", "B", "Missing"], 600), rng.choice(["F", "M"], 600)
    truth = rng.random(600) < np.where(race == "A", 0.6, 0.4)
    chosen = rng.random(600) < 0.2 + 0.5 * truth + 0.15 * (sex == "M")
    weight = np.where(weighted & (sex == "M"), 3.0, 1.0)
    outcome, label = (
        np.where(chosen, "selected", "rejected"),
        np.where(truth, "qualified", "unqualified"),
    )
    rows = list(zip(race, sex, outcome, [1] * 600, label, weight, strict=True))
    rates = estimate(rows, groups=("race", "sex"))
    for view, features in (("race", race), ("race+sex", np.column_stack([race, sex]))):
        given = {"y_true": truth, "y_pred": chosen, "sensitive_features": features}
        expected = {
            "demographic_parity": metrics.demographic_parity_difference(**given),
            "equal_opportunity": metrics.equal_opportunity_difference(
                **given, sample_weight=weight
            ),
            "equalised_odds": metrics.equalized_odds_difference(**given, sample_weight=weight),
        }
        assert {m: gap(rates, m, view=view)["gap"] for m in expected} == pytest.approx(expected)
    by_race = rates[rates["view"] == "race"].pivot(index="race", columns="metric", values="rate")
    for name, row in by_race.iterrows():
        y, p, w = truth[race == name], chosen[race == name], {"sample_weight": weight[race == name]}
        assert row["false_positive"] == pytest.approx(metrics.false_positive_rate(y, p, **w))
        assert row["positive_predictive"] == pytest.approx(precision_score(y, p, **w))
        assert row["negative_predictive"] == pytest.approx(precision_score(~y, ~p, **w))
        assert row["qualified"] == pytest.approx(np.average(y, weights=w["sample_weight"]))


def test_a_cell_with_no_denominator_sets_no_gap():
    rows = [
        *(("A", "selected", 30, "qualified"), ("A", "rejected", 10, "qualified")),
        *(("B", "selected", 20, "qualified"), ("B", "rejected", 20, "qualified")),
        *(("C", "rejected", 4, "unqualified"), ("D", "rejected", 1, "qualified")),
    ]
    rates = estimate(rows)
    c = rates.query("race == 'C' and metric == 'false_negative'").iloc[0]
    assert np.isnan(c["rate"])
    assert c["status"] == "nobody labelled qualified"
    assert gap(rates, "equal_opportunity")[["gap", "highest_cell"]].tolist() == [0.75, "D"]
    assert gap(rates, "equal_opportunity", "established")["gap"] == 0.25
    assert np.isnan(gap(rates, "equalised_odds")["gap"])


def test_withheld_labels_give_no_rate():
    rates = estimate([(race, "selected", 9, "qualified", 0.0) for race in "AB"])
    assert rates.query("metric != 'selection'")["rate"].isna().all()
    assert rates.query("metric == 'qualified'")["status"].str.startswith("withheld").all()


def test_a_gap_that_comes_from_where_people_applied_is_gone_within_jobs(tmp_path):
    # Half of the unqualified pass in one job and a tenth in the other, whatever their race.
    sizes = {("A", "easy"): 400, ("B", "easy"): 100, ("A", "hard"): 100, ("B", "hard"): 400}
    rows = [
        (race, job, result, "N", round(size * share))
        for (race, job), size in sizes.items()
        for result, share in zip("YN", (0.5, 0.5) if job == "easy" else (0.1, 0.9), strict=True)
    ]
    config = write_audit(
        tmp_path,
        pd.DataFrame(rows, columns=["Race", "Job", "Result", "Met", "People"]),
        count="People",
        strata="Job",
        groups={"race": "Race"},
        stages={"screen": {"column": "Result", "passed": "Y", "failed": "N"}},
        qualification={"stage": "screen", "column": "Met", "qualified": "Y", "unqualified": "N"},
    )
    rates = run_steps(config, "error_rates").table("error_rates")
    rates = rates.query("metric == 'false_positive' and view == 'race'")
    assert rates["rate"].tolist() == pytest.approx([0.42, 0.18])
    assert rates["within_jobs"].tolist() == [0, 0]
    assert rates["within_jobs_high"].tolist() == pytest.approx([0.064] * 2, abs=0.001)
