import numpy as np
import pandas as pd
import pytest

from audit.analyses.cutoffs.prediction import calibrate, score_prediction
from audit.analyses.cutoffs.scored import gather_scored
from audit.cells import Taxonomy


def measured(measure, race, scores, qualified, people=1, weight=1.0):
    frame = pd.DataFrame({"race": race, "score": scores, "people": people, "weight": weight})
    frame = frame.assign(outcome="selected", threshold=np.nan, stratum="", period="")
    frame = frame.assign(label=np.where(qualified, "qualified", "unqualified"), person=frame.index)
    taxonomy = Taxonomy(levels={"race": sorted(set(race))}, views=[("race",)])
    labels = frame[["label", "weight"]]
    scored = gather_scored(frame, frame[["race"]], frame, labels, taxonomy, "screen", True)
    return pd.concat(measure(scored))


def test_a_score_that_understates_a_group_is_measured():
    rng = np.random.default_rng(1)
    race, score = rng.choice(["A", "B"], 8000), rng.uniform(0, 0.8, 8000)
    qualified = rng.random(8000) < score + 0.2 * (race == "B")
    table = measured(calibrate, race, score, qualified)
    assert table.query("view == ''")["denominator"].tolist() == [800] * 10
    by_race = table.groupby("race")["difference"].mean()
    assert by_race.tolist() == pytest.approx([-0.1, 0.1], abs=0.02)
    b = measured(score_prediction, race, score, qualified).iloc[1]
    assert 0.15 < b["understated_low"] < 0.2 < b["understated_high"] < 0.25


def test_sampling_weights_undo_a_sample_that_favours_a_groups_qualified():
    rng = np.random.default_rng(2)
    race, score = rng.choice(["A", "B"], 8000), rng.random(8000)
    qualified = rng.random(8000) < score
    weight = np.where((race == "B") & ~qualified, 4.0, 1.0)
    drawn = rng.random(8000) < 1 / weight
    sample = race[drawn], score[drawn], qualified[drawn]
    assert measured(score_prediction, *sample).iloc[1]["z"] < -5
    b = measured(score_prediction, *sample, weight=weight[drawn]).iloc[1]
    assert b["understated_low"] < 0 < b["understated_high"]
    assert b["low"] < 5 / 6 < b["high"]


def test_calibration_counts_people_and_skips_missing_scores():
    scores, qualified = [1, 1, 2, np.nan], [True, False, True, True]
    table = measured(calibrate, list("AAAB"), scores, qualified, [3, 1, 5, 7])
    everyone = table.query("view == ''")[["score_from", "numerator", "denominator"]]
    assert everyone.to_numpy().tolist() == [[1, 3, 4], [2, 5, 5]]
    assert table.query("race == 'B'")["rate"].isna().all()


def test_compas_deciles_are_each_a_band(real_data):
    data = pd.read_csv(real_data / "compas.csv")
    table = measured(calibrate, data["race"], data["decile_score"], data["two_year_recid"] == 0)
    expected = (data["two_year_recid"] == 0).groupby([data["race"], data["decile_score"]]).mean()
    found = table.dropna(subset=["race", "rate"]).set_index(["race", "score_from"])["rate"]
    assert found.to_dict() == pytest.approx(expected.to_dict())
