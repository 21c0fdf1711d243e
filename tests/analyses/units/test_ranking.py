import numpy as np
import pandas as pd
import pytest

from audit.analyses.findings.sentences import in_short
from audit.analyses.pooling import sampler, series
from audit.analyses.pooling.place_ratios import pool_places, rank_places
from audit.analyses.units import section
from audit.analyses.units.ranking import rank
from audit.config.pooling import Pooling
from audit.stats.search.results import Concentration, Disparity
from benchmarks.employer import BASE, QUARTERS, simulate
from benchmarks.ranking import ranking_of
from tests.analyses.cases import text_of, write_audit
from tests.support import run_steps

SCREEN = {"screen": {"column": "Result", "passed": "Y", "failed": "N"}}
HARSH = ["Recruiter 3", "Recruiter 11", "Recruiter 12"]


def audit(folder, ratio, rest=1.0, steps=("tabulate_units",), **more):
    rng, size = np.random.default_rng(0), 12_000
    export = pd.DataFrame(
        {
            "Gender": rng.choice(["Woman", "Man"], size),
            "Recruiter": np.char.add("Recruiter ", rng.integers(20, size=size).astype(str)),
            "Requisition": (job := rng.integers(150, size=size)),
            "Site": np.array(["North", "South", "West"])[job % 3],
        }
    )
    harm = np.where(export["Recruiter"].isin(HARSH), ratio, rest)
    chance = 0.4 * np.where(export["Gender"] == "Woman", harm, 1)
    export["Result"] = np.where(rng.random(size) < chance, "Y", "N")
    settings = {"groups": {"gender": "Gender"}, "stages": SCREEN, "strata": "Requisition"}
    settings |= {"by": ["Site"], "breakdown": ["Recruiter"], "pooling": {"sensitivity": False}}
    return export, run_steps(write_audit(folder, export, **settings | more), *steps)


@pytest.fixture(scope="module")
def three_of_twenty(tmp_path_factory):
    return audit(tmp_path_factory.mktemp("few"), 0.4, steps=("tabulate_units", "disclose"))


def test_the_harsh_recruiters_are_named_and_nothing_else_is(three_of_twenty):
    export, results = three_of_twenty
    ranking = results.table("ranking")
    assert ranking.groupby("column").size().to_dict() == {
        "Recruiter": 20,
        "Requisition": 150,
        "Site": 3,
    }
    assert set(ranking.query("named")["unit"]) == set(HARSH)
    recruiters = ranking.query("column == 'Recruiter'").set_index("unit")
    assert set(recruiters.index[:3]) == set(HARSH)
    women = export.query("Gender == 'Woman'").groupby("Recruiter").size()
    assert recruiters["applicants"].to_dict() == women.to_dict()
    assert recruiters.loc[HARSH, "pooled_ratio"].between(0.3, 0.55).all()
    assert recruiters.drop(HARSH)["pooled_ratio"].between(0.9, 1.1).all()
    assert all(fit.attempts[-1].passed for fit in results.model("diagnostics").rankings)


def test_units_csv_has_the_rankings_figures(three_of_twenty):
    results = three_of_twenty[1]
    sites = results.table("ranking").query("column == 'Site'").set_index("unit").sort_index()
    units = results.table("units").query("gender == 'Woman'").set_index("Site").sort_index()
    for name in ("ratio", "shortfall", "pooled_ratio", "pooled_ratio_low"):
        assert list(units[name]) == pytest.approx(list(sites[name]))
    assert "no_large_gap" not in set(units["verdict"])


def test_the_documents_name_the_first_few_and_the_public_release_names_none(three_of_twenty):
    results = three_of_twenty[1]
    (finding,) = results.model("findings").findings
    opening = in_short(finding, results.model("taxonomy"))
    assert opening.startswith("For some of the 20 recruiters, women passed")
    assert "concentrated in some of the 20 recruiters" in section.about(finding, results)[0].gist
    (remark,) = section.remarks(results)
    assert all(name in remark.text for name in [*HARSH, "no verdict on any person"])
    assert "Recruiter 3 (named)" in text_of(section.sections(results))
    assert "Recruiter" not in results.inputs["release"].read_text()


def test_nobody_is_singled_out_for_a_gap_that_all_share(tmp_path):
    _, results = audit(tmp_path, 0.7, 0.7)
    (finding,) = results.model("findings").findings
    ranking = results.table("ranking")
    assert (ranking["probability_behind"] > 0.9).all()
    assert not ranking["named"].any()
    assert "in all 3 sites" in section.about(finding, results)[0].gist
    assert "none is singled out" in section.about(finding, results)[0].gist
    assert not section.remarks(results)
    assert "Recruiter " not in text_of(section.sections(results))


def test_a_question_is_ranked_without_a_finding_or_a_model(tmp_path):
    asked = [{"cell": {"gender": "Woman"}, "why": "A complaint."}]
    _, results = audit(tmp_path, 1, questions=asked, pooling="off")
    ranking = results.table("ranking")
    assert len(ranking) == 173
    assert ranking["ratio"].notna().all()
    assert ranking["pooled_ratio"].isna().all()
    assert not ranking["named"].any()
    assert "None is named" in text_of(section.sections(results))


def test_a_harm_that_began_late_is_ranked_from_its_start():
    def ratio(rows):
        is_late = (rows["period"] >= QUARTERS[6]) & (rows["family"] == "Family 2")
        return np.where(is_late & (rows["gender"] == "Women"), 0.3, 1)

    employer = simulate(np.random.default_rng(0), ratio=ratio, shape=BASE, people=30_000)
    ranking = ranking_of(employer, employer.search()).query("column == 'family'")
    assert set(ranking["since"]) == {QUARTERS[6]}
    assert list(ranking.query("named")["unit"]) == ["Family 2"]
    assert ranking["pooled_ratio"].iloc[0] == pytest.approx(0.3, abs=0.08)


def test_the_named_are_the_longest_list_with_at_most_a_tenth_wrong():
    worse = [0.8, 0.99, 0.3, 0.97, 0.85, 0.7]
    keys = {"stage": "screen", "view": "gender", "gender": "Woman", "column": "Recruiter", "z": -1}
    rows = pd.DataFrame({"probability_worse": worse}).assign(**keys)
    told = Concentration(stage="screen", column="Recruiter", units=6, exposed=0.5, p_adjusted=0)
    found = Disparity.model_construct(
        stage="screen", cell={"gender": "Woman"}, concentrated=[told], supported=True
    )
    named = rank(rows, [found], ("gender",), "Job")["named"]
    assert list(named) == [True, True, False, True, True, False]
    assert not rank(rows, [], ("gender",), "Job")["named"].any()


def places(k, n=100, other_k=120, other_n=400):
    rows = pd.DataFrame({"k": k, "n": n, "other_k": other_k, "other_n": other_n})
    keys = {"stage": "screen", "metric": "selection", "view": "gender", "gender": "Woman"}
    ratio = rows["k"] / n * other_n / other_k
    own = {"ratio": ratio, "ratio_low": 0.99 * ratio, "ratio_high": 1.01 * ratio}
    return rows.assign(**keys, **own, column="Site", breakdown="Site")


def test_the_sampler_agrees_with_summing_over_the_prior():
    rows = places([30, 28, 33, 26, 31, 35, 29, 17, 14, 20, 27, 32])
    sampled, _ = rank_places(rows, ("gender",), Pooling(draws=2000), 1)
    counts = rows[["k", "n", "other_k", "other_n"]].to_numpy(float).T
    weights = np.random.default_rng(0).normal(size=(2000, 6)) @ series.LOADINGS.T
    weights = np.exp(weights + series.LOG_WEIGHTS)
    weights /= weights.sum(axis=1, keepdims=True)
    summed = series.pool_series(counts, np.zeros(12, int), 0.1, weights)
    assert list(sampled["probability_worse"]) == pytest.approx(summed.worse, abs=0.04)
    assert list(sampled["pooled_ratio"]) == pytest.approx(summed.ratio, abs=0.04)
    quick = pool_places(rows, ("gender",), Pooling())
    assert list(quick["pooled_ratio"]) == pytest.approx(summed.ratio, abs=0.08)


def test_huge_units_keep_their_own_ratios_and_none_passing_is_no_obstacle():
    huge = places([150_000, 291_000, 300_000], 10**6, 300_000, 10**6)
    pooled, _ = rank_places(huge, ("gender",), Pooling(), 1)
    assert list(pooled["pooled_ratio"]) == pytest.approx([0.5, 0.97, 1])
    pooled, _ = rank_places(places([0, 0, 30, 30, 30]), ("gender",), Pooling(), 1)
    assert (pooled["pooled_ratio_high"][:2] < 0.25).all()
    everyone = pool_places(places([20, 20], 20, 40, 40), ("gender",), Pooling())
    assert (everyone["pooled_ratio_low"] > 0.85).all()


def test_a_ranking_that_fails_its_gates_is_withheld(monkeypatch):
    monkeypatch.setattr(sampler, "ATTEMPTS", ((0.02, 1),))
    pooled, (fit,) = rank_places(places([30, 15, 28]), ("gender",), Pooling(draws=100), 1)
    assert not fit.attempts[-1].passed
    assert pooled.isna().all(axis=None)
