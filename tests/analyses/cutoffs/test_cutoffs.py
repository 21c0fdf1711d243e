import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from statsmodels.stats.contingency_tables import StratifiedTable

from audit.analyses.cutoffs import section
from tests.analyses.cases import text_of, write_audit
from tests.support import run_steps

SCREEN = {"score": "Score", "at_least": 50}
RECORDED = SCREEN | {"column": "Result", "passed": "Y", "failed": "N"}
LABELS = {"stage": "screen", "column": "Met", "qualified": "Y", "unqualified": "N"}


def applicants(size=1200, penalty=0, job_gap=0):
    """Four in five of B apply to the job `hard`, and one in five of A."""
    rng = np.random.default_rng(size)
    race, merit = rng.choice(["A", "B"], size), rng.normal(size=size)
    hard = rng.random(size) < np.where(race == "B", 0.8, 0.2)
    score = (55 + 10 * merit - penalty * (race == "B") - job_gap * hard).round()
    return pd.DataFrame(
        {
            "Race": race,
            "Team": np.where(hard, "hard", "easy"),
            "Score": score,
            "Result": np.where(score >= 50, "Y", "N"),
            "Met": np.where(merit + rng.normal(size=size) > 0, "Y", "N"),
        }
    )


def audit(folder, export, screen=SCREEN, **settings):
    settings = {
        "groups": {"race": "Race"},
        "stages": {"screen": screen},
        "pooling": "off",
    } | settings
    rules = ["cutoffs", "trace_scores", "tabulate_rates"]
    rules += ["overrides"] * ("column" in screen and "at_least" in screen)
    rules += ["calibration"] * ("qualification" in settings)
    return run_steps(write_audit(folder, export, **settings), *rules)


def of_b(results, table):
    return results.table(table).query("race == 'B'")


def notes(results):
    finding = results.model("findings").findings[0]
    return {note.aspect: note for note in section.about(finding, results)}


def gists(results):
    return {aspect: note.gist for aspect, note in notes(results).items()}


def test_every_figure_agrees_with_a_direct_calculation(tmp_path):
    export = applicants(penalty=6)
    results = audit(tmp_path, export, qualification=LABELS)
    a, b = (export[export["Race"] == race] for race in "AB")
    rows = of_b(results, "cutoffs")
    assert rows["cutoff"].tolist() == sorted(set(export["Score"]))
    for row in rows.itertuples():
        passed, others = ((side["Score"] >= row.cutoff).mean() for side in (b, a))
        assert row.rate == pytest.approx(passed)
        assert row.impact_ratio == pytest.approx(passed / max(passed, others))
        assert row.false_negative_rate == pytest.approx(
            (b.query("Met == 'Y'")["Score"] < row.cutoff).mean()
        )
    assert rows.query("in_use")["cutoff"].tolist() == [50]

    pooled = sum((len(s) - 1) * s["Score"].var() for s in (a, b)) / (len(export) - 2)
    cohens_d = (b["Score"].mean() - a["Score"].mean()) / np.sqrt(pooled)
    gap = of_b(results, "score_differences").iloc[0]
    assert gap[["mean_score", "score_sd", "standardised_difference"]].tolist() == pytest.approx(
        [b["Score"].mean(), b["Score"].std(), cohens_d]
    )
    prediction = of_b(results, "score_prediction").iloc[0]
    assert prediction["auc"] == pytest.approx(roc_auc_score(b["Met"] == "Y", b["Score"]))
    assert "The score understates applicants whose race is “B”" in text_of(
        section.sections(results)
    )
    relief = rows[rows["ratio_within_jobs"].lt(0.8).cumsum() == 0]["cutoff"].max()
    assert f"A cut-off of {relief:g} would pass" in str(notes(results)["alternative"])


@pytest.mark.parametrize(("penalty", "is_offered"), [(5, True), (12, False)])
def test_a_cut_off_that_would_pass_nearly_everyone_is_no_alternative(tmp_path, penalty, is_offered):
    export = applicants(penalty=penalty)
    note = notes(audit(tmp_path, export))["alternative"]
    cutoff = int(re.search(r"A cut-off of (\d+)", str(note))[1])
    assert ((export["Score"] < cutoff).sum() > (export["Score"] < 50).sum() / 2) == is_offered
    assert bool(note.gist) == is_offered


def test_applying_to_a_job_with_low_scores_is_no_gap_within_jobs(tmp_path):
    export = applicants(job_gap=10)
    results = audit(tmp_path, export, strata="Team", qualification=LABELS)
    gap = of_b(results, "score_differences").iloc[0]
    assert gap["across_jobs"] < -0.4
    assert gap["low"] < 0 < gap["high"]
    assert section.remarks(results) == []
    tables = [
        pd.crosstab(job["Race"] == "A", job["Score"] < 50).to_numpy()
        for _, job in export.groupby("Team")
    ]
    in_use = of_b(results, "cutoffs").query("in_use").iloc[0]
    assert in_use["ratio_within_jobs"] == pytest.approx(StratifiedTable(tables).riskratio_pooled)
    assert in_use["impact_ratio"] < 0.8


def test_one_persons_many_applications_are_no_evidence_about_a_group(tmp_path):
    export = applicants(300).assign(Who=range(300))
    again = export.iloc[[0] * 80].assign(Race="B", Score=[20, 20, 20, 60] * 20, Who=-1)
    for repeats in (4, 80):
        results = audit(tmp_path, pd.concat([export, again[:repeats]]), person="Who")
        assert of_b(results, "score_differences")["high"].item() > 0
        rate = of_b(results, "raw_rates")[["rate", "low", "high"]].to_numpy()
        in_use = of_b(results, "cutoffs").query("in_use")[["rate", "low", "high"]]
        assert in_use.to_numpy() == pytest.approx(rate)
        assert "clearest gap" not in text_of(section.sections(results))


def test_a_table_of_counts_with_lower_scores_passing_mirrors_the_export(tmp_path):
    export = applicants(400, penalty=6)[["Race", "Score"]]
    plain = audit(tmp_path, export)
    tables = {name: plain.table(name) for name in ("cutoffs", "score_differences")}
    counts = export.assign(Score=-export["Score"]).value_counts().reset_index(name="N")
    mirrored = audit(tmp_path, counts, {"score": "Score", "at_most": -50}, count="N")
    for name, turned in (("cutoffs", "cutoff"), ("score_differences", "mean_score")):
        table = mirrored.table(name)
        pd.testing.assert_frame_equal(table.assign(**{turned: -table[turned]}), tables[name])


def test_each_jobs_own_cut_off_is_in_use_and_moves_with_the_others(tmp_path):
    export = applicants(job_gap=10)
    needed = {"easy": 55, "hard": 45}
    results = audit(tmp_path, export, {"score": "Score", "at_least": needed, "per": "Team"})
    b = export[export["Race"] == "B"]
    rows = of_b(results, "cutoffs").dropna(subset="moved_by").set_index("moved_by")
    for step in (-3, 0, 4):
        assert rows.loc[step, "numerator"] == (b["Score"] >= b["Team"].map(needed) + step).sum()
    assert rows.index[rows["in_use"]].tolist() == [0]
    assert of_b(results, "score_differences")["p_adjusted"].item() > 0.05


def test_overrides_can_be_the_whole_harm(tmp_path):
    export = applicants()
    met = export.query("Race == 'B' and Score >= 50").index
    export.loc[met[::2], "Result"] = "N"
    results = audit(tmp_path, export, RECORDED)
    counts = f"{len(met[::2])} of {len(met)} who met the cut-off were rejected, against 0 of"
    assert f"“B”: {counts}" in section.remarks(results)[0].text
    assert counts in gists(results)["driver"]
    assert "with no departures" in gists(results)["alternative"]


def test_discretion_near_the_cut_off_is_not_blamed_on_a_group_that_scores_there(tmp_path):
    export = applicants(3000, penalty=10)
    close = np.random.default_rng(0).uniform(50, 62, 3000) > export["Score"]
    results = audit(tmp_path, export.assign(Result=export["Result"].mask(close, "N")), RECORDED)
    row = of_b(results, "overrides").iloc[0]
    assert row["rate"] > 1.4 * row["others_numerator"] / row["others_denominator"]
    assert section.remarks(results) == []


def test_a_person_of_two_races_is_in_both_cells(tmp_path):
    export = applicants(300).assign(Race=["A", "B", "A;B"] * 100)
    race = {"column": "Race", "separator": ";", "tabulate": "alone_or_in_combination"}
    results = audit(tmp_path, export, groups={"race": race})
    gap = results.table("score_differences").query("race.str.startswith('B')").iloc[0]
    assert gap["mean_score"] == pytest.approx(export.query("Race != 'A'")["Score"].mean())


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"Score": 60, "Result": "Y"}, "none of 40 decisions departs"),
        ({"Race": ""}, "Too few people"),
        ({"Met": "Y"}, "Too few are labelled"),
        ({"Score": ["", 70] * 20}, "20 of 40 decisions have no score"),
        ({"Score": ""}, "Nobody has both"),
    ],
)
def test_an_audit_at_the_edge_says_what_is_undefined(tmp_path, change, words):
    results = audit(tmp_path, applicants(40).assign(**change), RECORDED, qualification=LABELS)
    text = text_of(section.sections(results))
    assert words in text
    assert not re.search(r"\b(nan|None|inf)\b|<NA>", text)
