import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from audit.analyses.labels.key import read_key
from audit.analyses.labels.packet.planning import plan_next_wave
from audit.analyses.labels.packet.waves import draw_wave
from audit.commands import packet
from audit.errors import AuditError
from audit.stats.counts import tally
from audit.stats.proportions import exact_interval, proportion
from benchmarks.labels.reviewing import world
from tests.analyses.labels.audits import CONFIG, applicants, fill_in, sheet_rows, write_audit
from tests.support import run_steps

PLAN = "rubric: rubric.md, packet: {show: [Work], find_names: false, budget: 160, waves: 2}"
EXPORT = applicants(White=400, Black=100)


def send_back(folder, sheets):
    for sheet in (folder / "review" / sheets).iterdir():
        fill_in(sheet, folder / "review/returned" / sheet.name)


def scored(seed=0, size=2000, passing=0.0):
    rng = np.random.default_rng(seed)
    merit = rng.normal(size=size)
    score = merit + rng.normal(0, 0.3, size)
    people = {"qualified": merit > 0, "score": score, "rejected": score < passing}
    return world(pd.DataFrame(people).assign(race=rng.choice(["A", "B"], size)), "race")


@pytest.mark.parametrize("applications_each", [1, 2])
def test_the_margins_between_waves_are_those_of_the_audit(applications_each):
    people = scored().people
    people = people.loc[people.index // applications_each].rename_axis("person").reset_index()
    simulated = world(people, "race")
    first = simulated.waves(400, seed=0)[0]
    plan = plan_next_wave(simulated.returned(first), first, 400, 3)
    chances = {"now": plan.before, "everyone": np.ones(len(people))}
    foreseen = plan.outlook.forecast(chances)
    now, everyone = map(
        simulated.rates, (simulated.count(simulated.labels(first)), simulated.census)
    )
    assert foreseen["rate"].tolist() == pytest.approx(now["rate"].tolist(), abs=1e-5)
    assert np.allclose(foreseen["now margin"], (now["high"] - now["low"]) / 2, rtol=1e-4)
    low, high = exact_interval(now["rate"] * everyone["effective"], everyone["effective"])
    assert np.allclose(foreseen["everyone margin"], (high - low) / 2, rtol=0.1)


def test_a_budget_is_previewed_then_spent_in_waves(tmp_path, capsys):
    config = write_audit(tmp_path, EXPORT, PLAN)
    packet.run(config, preview=True)
    assert "all 160" in capsys.readouterr().out
    assert not (tmp_path / "review").exists()

    packet.run(config)
    with pytest.raises(AuditError, match="Only 0 of the last wave's 80"):
        packet.run(config)
    send_back(tmp_path, "to-send")
    packet.run(config)
    assert "this draw would settle" in capsys.readouterr().out
    first, second = read_key(tmp_path / "review/key.json").waves
    assert len({*first.tokens.values(), *second.tokens.values()}) == 160
    sheet = next((tmp_path / "review/to-send-wave-2").iterdir())
    assert set(sheet_rows(sheet)["Token"]) == set(second.tokens)
    with pytest.raises(AuditError, match="larger --budget"):
        packet.run(config)

    # A wave that is still out must not dilute the one that is back.
    config = write_audit(
        tmp_path, EXPORT, f"{PLAN}, key: review/key.json, reviews: review/returned"
    )
    labels = run_steps(config, "join_labels").table("labels").query("label != 'unreviewed'")
    assert labels["weight"].sum() == pytest.approx(500, rel=0.02)
    send_back(tmp_path, "to-send-wave-2")
    results = run_steps(config, "estimate_rates")
    assert results.model("label_summary").draw.waves == [80, 80]
    rate = results.table("raw_rates").query("metric == 'false_negative'").iloc[0]
    assert rate["low"] < 1 / 3 < rate["high"]


def test_a_key_of_format_1_takes_a_further_wave(tmp_path):
    shutil.copytree(Path(__file__).with_name("packet-format-1"), tmp_path, dirs_exist_ok=True)
    config, key_file = tmp_path / "audit.yaml", tmp_path / "review/key.json"
    config.write_text(config.read_text().replace("per_cell", "find_names: false, per_cell"))
    old = read_key(key_file)
    packet.run(config, budget=30)
    new = read_key(key_file)
    assert new.waves[0].tokens == old.tokens
    assert len(new.tokens) > len(old.tokens)
    labels = run_steps(config, "join_labels").table("labels")
    assert set(labels["weight"][labels["label"] != "unreviewed"]) == {1, 4}


def test_a_wave_draws_each_with_the_chance_that_the_key_records():
    before, after = np.array([0.2, 0.5, 0.1, 0.4]), np.array([0.6, 0.5, 1.0, 0.7])
    order, rng, drawn = pd.DataFrame({"place": range(4)}), np.random.default_rng(0), np.zeros(4)
    for seed in range(2000):
        taken = rng.random(4) < before
        taken[draw_wave(before, after, ~taken, order, [seed])] = True
        drawn += taken
    assert drawn / 2000 == pytest.approx(after, abs=0.03)


def test_later_waves_go_to_doubtful_cases_and_stay_mixed():
    audit = scored(passing=-0.3)
    for wave in audit.waves(400, seed=0)[-1].waves[1:]:
        drawn = audit.people.iloc[list(map(int, wave.tokens.values()))]
        assert 0.32 < drawn["rejected"].mean() < 0.68
        assert drawn["score"].abs().mean() < 0.9 * audit.people["score"].abs().mean()


def test_scores_sharpen_the_estimate_from_the_same_reviews():
    audit = scored()
    labels = audit.labels(audit.even_packet(100, seed=0))
    truth = audit.rates(audit.census, ())["rate"].iloc[0]
    assisted = audit.rates(audit.count(labels), ()).iloc[0]
    assert assisted["low"] < truth < assisted["high"]
    share = labels["qualified"].groupby(audit.people["race"]).mean()
    assert share.tolist() == pytest.approx(
        audit.people.groupby("race")["qualified"].mean(), abs=0.06
    )
    assert labels["qualified"][labels["label"] == "unreviewed"].corr(audit.people["score"]) > 0.8


def test_a_predictive_value_is_no_surer_than_its_reviews_allow():
    # With nothing to predict from, the 100 reviewed of those who passed are all that is known.
    rng = np.random.default_rng(0)
    people = pd.DataFrame(rng.random((4000, 2)) < 0.5, columns=["qualified", "rejected"])
    audit = world(people.assign(race="A"), "race")
    counts = audit.count(audit.labels(audit.even_packet(200, seed=0)))
    precision = proportion(tally(counts, audit.taxonomy, ()), "positive_predictive").iloc[0]
    assert precision["effective"] == pytest.approx(precision["denominator"], rel=0.2)


@pytest.mark.parametrize("size", ["budget: 320", "per_cell: 20"])
def test_a_declared_question_gets_reviews_first_and_the_rates_stay_right(tmp_path, size, capsys):
    export = applicants(White=600, Black=600, Asian=600).assign(Site=list("AAABBBCCC") * 200)
    plan = f"rubric: rubric.md, packet: {{show: [Work], find_names: false, {size}}}"
    plan += ", key: review/key.json, reviews: review/returned"
    question = (
        "by: [Site]\nquestions: [{cell: {race: black}, where: {Site: C}, why: A complaint.}]\n"
    )
    config = write_audit(tmp_path, export, plan, CONFIG + question)
    packet.run(config)
    assert "A question names Black applicants" in capsys.readouterr().out
    send_back(tmp_path, "to-send")
    if "budget" in size:
        packet.run(config)
        send_back(tmp_path, "to-send-wave-2")
    is_asked = (export["Race"] == "Black") & (export["Site"] == "C")
    for wave in read_key(tmp_path / "review/key.json").waves:
        is_drawn = export["Application ID"].isin(wave.tokens.values())
        assert is_drawn[is_asked].mean() > 3 * is_drawn[~is_asked].mean()
    counts = run_steps(config, "count_cells").table("counts")
    stood_for = counts.filter(regex="^(un)?qualified_(selected|rejected)_w$").sum(axis=1)
    by_site = stood_for[counts["race"] == "Black"].groupby(counts["Site"] == "C").sum()
    assert by_site.tolist() == pytest.approx([402, 198], rel=0.3)
