import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.contingency_tables import StratifiedTable

from audit.analyses.pooling.place_ratios import pool_places
from audit.analyses.units import section
from audit.analyses.units.gaps import place_gaps
from audit.analyses.units.verdicts import judge
from audit.config.pooling import Pooling
from audit.documents.rate_rows import verdict_words
from audit.stats.search.engine import Search
from audit.stats.within.ledger import Ledger
from benchmarks.employer import LEVELS, QUARTERS, simulate
from tests.analyses.cases import text_of, write_audit
from tests.support import run_steps

SCREEN = {"screen": {"column": "Result", "passed": "Y", "failed": "N"}}


@pytest.fixture(scope="module")
def one_site(tmp_path_factory):
    """Women pass half as often in the North, and apply more often to the job that passes fewer."""
    rng = np.random.default_rng(1)
    site, woman = rng.choice(["North", "South", "West"], 3000), rng.random(3000) < 0.5
    hard = rng.random(3000) < np.where(woman, 0.7, 0.3)
    chance = np.where(hard, 0.4, 0.8) * np.where(woman & (site == "North"), 0.5, 1)
    export = pd.DataFrame(
        {
            "Gender": np.where(woman, "Woman", "Man"),
            "Site": site,
            "Job": np.char.add(site, np.where(hard, " hard", " easy")),
            "Result": np.where(rng.random(3000) < chance, "Y", "N"),
        }
    )
    settings = {"groups": {"gender": "Gender"}, "stages": SCREEN, "strata": "Job", "by": ["Site"]}
    config = write_audit(tmp_path_factory.mktemp("units"), export, **settings, pooling="off")
    return export, run_steps(config, "tabulate_units", "tabulate_rates")


def test_a_units_figures_agree_with_a_direct_calculation(one_site):
    export, results = one_site
    row = results.table("units").query("Site == 'North' and gender == 'Woman'").squeeze()
    north = export[export["Site"] == "North"].assign(passed=lambda rows: rows["Result"] == "Y")
    rates = north.groupby("Gender")["passed"].mean()
    tables = [
        pd.crosstab(job["Gender"], job["passed"]).to_numpy()[::-1, ::-1]
        for _, job in north.groupby("Job")
    ]
    assert row["rate"] == pytest.approx(rates["Woman"])
    assert row["impact_ratio"] == pytest.approx(rates["Woman"] / rates["Man"])
    assert row["ratio"] == pytest.approx(StratifiedTable(tables).riskratio_pooled)
    assert row["z"] ** 2 == pytest.approx(StratifiedTable(tables).test_null_odds().statistic)
    expected = north.groupby("Job")["passed"].transform("mean") - north["passed"]
    assert row["shortfall"] == pytest.approx(expected[north["Gender"] == "Woman"].sum())


def test_only_the_harmed_unit_is_behind(one_site):
    _, results = one_site
    (finding,) = results.model("findings").findings
    women = results.table("units").query("gender == 'Woman'").set_index("Site")
    assert women["verdict"].to_dict() == {
        "North": "behind",
        "South": "no_large_gap",
        "West": "no_large_gap",
    }
    assert women["explained_by"].dropna().to_dict() == {"North": finding.id}
    (note,) = section.about(finding, results)
    assert note.gist.startswith("None of the other sites shows")
    assert note.blocks[0].rows[0][0] == "North"
    assert "Of the 6 rates" in text_of(section.sections(results))


def test_a_findings_own_unit_repeats_its_figures(one_site):
    _, results = one_site
    (finding,) = results.model("findings").findings
    row = results.table("finding_places").query("place == 'North'").squeeze()
    assert (row["ratio"], row["z"]) == pytest.approx((finding.ratio, finding.z))
    assert row["numerator"] == finding.observed.numerator


def test_a_harm_in_a_pair_of_units_clears_neither_and_is_told_as_local(tmp_path):
    rows = [
        (gender, site, team, result, people)
        for site in ("North", "South", "West")
        for team in ("Sales", "Stock", "Tills")
        for gender in ("Man", "Woman")
        for passed in [800 if (gender, site, team) == ("Woman", "North", "Sales") else 1200]
        for result, people in (("Y", passed), ("N", 2000 - passed))
    ]
    export = pd.DataFrame(rows, columns=["Gender", "Site", "Team", "Result", "People"])
    settings = {"groups": {"gender": "Gender"}, "stages": SCREEN, "by": ["Site", "Team"]}
    config = write_audit(tmp_path, export, **settings, count="People", pooling="off")
    results = run_steps(config, "tabulate_units", "tabulate_rates")
    (finding,) = results.model("findings").findings
    behind = results.table("units").query("verdict == 'behind'")
    assert set(behind[["Site", "Team"]].fillna("").itertuples(index=False, name=None)) == {
        ("North", "Sales"),
        ("North", ""),
        ("", "Sales"),
    }
    assert set(behind["explained_by"]) == {finding.id}
    (note,) = section.about(finding, results)
    assert note.gist.startswith("No other Site in Sales or Team in North shows")
    assert note.blocks[0].rows[0][-2:] == [f"{-finding.z:.1f}", "200"]
    assert "3,200 of 6,000" in section.sections(results)[0].blocks[1].svg
    (everywhere,) = results.table("rates").query("gender == 'Woman'").to_dict("records")
    assert everywhere["gap_size"] == "slight"
    assert verdict_words(everywhere, [finding]) == "behind in part (see finding 1)"


def test_pooling_quiets_small_units_and_keeps_a_harmed_one_in_its_interval():
    def harm(rows):
        return 3.0 * ((rows["gender"] == "Women") & (rows["site"] == "Site 2"))

    rng = np.random.default_rng(2)
    shape = {"families": [1], "sites": 20, "quarters": QUARTERS[:1], "returning": lambda rows: 0}
    employer = simulate(rng, harm, people=1000, is_uneven=False, **shape)
    gaps = place_gaps(Ledger(employer.counts(), employer.taxonomy))
    gaps = gaps.query("breakdown == 'site'")
    pooled = pool_places(gaps, tuple(LEVELS), Pooling())
    rows = gaps.join(pooled).query("gender == 'Women'")
    women = rows.query("view == 'gender'").set_index("site")
    fair = women.drop("Site 2")
    assert (fair["pooled_ratio"] - 1).abs().mean() < 0.6 * (fair["ratio"] - 1).abs().mean()
    assert women.loc["Site 2", "pooled_ratio_low"] < 0.05
    assert rows.query("site == 'Site 2'")["pooled_ratio"].max() < 0.7


def _audit(folder, rows):
    rows = [(site, *row) for site in ("North", "South") for row in rows]
    export = pd.DataFrame(rows, columns=["Site", "Race", "Gender", "Result", "People"])
    stages = {"screen": SCREEN["screen"] | {"pending": "Open"}}
    settings = {"groups": {"race": "Race", "gender": "Gender"}, "stages": stages, "by": ["Site"]}
    config = write_audit(folder, export, **settings, count="People", pooling="off")
    return run_steps(config, "tabulate_units").table("units")


def test_missing_answers_are_never_behind_and_keep_a_unit_from_being_cleared(tmp_path):
    cells = {"Man": (500, 500), "Woman": (500, 500), "": (100, 900)}
    rows = [
        (race, gender, result, people)
        for race, share in (("A", 1), ("B", 2))
        for gender, (passed, failed) in cells.items()
        for result, people in (("Y", passed // share), ("N", passed + failed - passed // share))
    ]
    units = _audit(tmp_path, rows)
    assert set(units.query("view == 'race' and race == 'B'")["verdict"]) == {"behind"}
    assert set(units.query("view == 'gender' or gender == 'Missing'")["verdict"]) == {"cannot_tell"}


def test_being_left_undecided_does_not_put_a_selection_rate_behind(tmp_path):
    cells = {("A", "Man"): (300, 300, 0), ("A", "Woman"): (300, 300, 0)}
    cells |= {("B", "Man"): (110, 100, 400), ("B", "Woman"): (8, 12, 40)}
    rows = [
        (*cell, result, people)
        for cell, counts in cells.items()
        for result, people in zip(("Y", "N", "Open"), counts, strict=True)
    ]
    units = _audit(tmp_path, rows).dropna(subset="explained_by")
    assert set(units["metric"]) == {"advancement"}


def _verdicts(folder, cells, **settings):
    """Give each site and race its verdict, from (site, job, race): (passed, applied)."""
    rows = [
        (*cell, result, people)
        for cell, (passed, applied) in cells.items()
        for result, people in (("Y", passed), ("N", applied - passed))
    ]
    export = pd.DataFrame(rows, columns=["Site", "Job", "Race", "Result", "People"])
    settings = {"groups": {"race": "Race"}, "stages": SCREEN, "by": ["Site"]} | settings
    config = write_audit(folder, export, **settings, strata="Job", count="People", pooling="off")
    units = run_steps(config, "tabulate_units").table("units")
    return units.set_index(["Site", "race"])["verdict"]


def _site(site, job="Clerk", **races):
    return {(site, job, race): counts for race, counts in races.items()}


EVEN = {"A": (2000, 4000), "B": (2000, 4000), "C": (2000, 4000)}


def test_a_unit_is_not_cleared_while_its_own_best_cell_is_far_ahead(tmp_path):
    north = _site("North", A=(65, 100), B=(500, 1000), C=(500, 1000))
    verdicts = _verdicts(tmp_path, north | _site("South", **EVEN | {"C": (2100, 4000)}))
    assert (verdicts["North", "B"], verdicts["South", "B"]) == ("cannot_tell", "no_large_gap")


def test_a_unit_is_not_cleared_until_a_large_gap_with_the_reference_is_ruled_out(tmp_path):
    cells = _site("North", A=(12, 20), B=(500, 1000), C=(500, 1000)) | _site("South", **EVEN)
    verdicts = _verdicts(tmp_path, cells, reference={"race": "A"})
    assert (verdicts["North", "B"], verdicts["South", "B"]) == ("cannot_tell", "no_large_gap")


def test_a_unit_is_not_cleared_if_most_of_the_cell_there_had_no_competitor(tmp_path):
    north = _site("North", A=(500, 1000), B=(500, 1000)) | _site("North", "Porter", B=(100, 1100))
    verdicts = _verdicts(tmp_path, north | _site("South", **EVEN))
    assert (verdicts["North", "A"], verdicts["North", "B"]) == ("no_large_gap", "cannot_tell")


def test_missing_answers_count_in_the_unit_that_has_them(tmp_path):
    north = _site("North", A=(500, 1000), B=(500, 1000)) | {("North", "Clerk", ""): (20, 400)}
    verdicts = _verdicts(tmp_path, north | _site("South", **EVEN))
    assert (verdicts["North", "B"], verdicts["South", "B"]) == ("cannot_tell", "no_large_gap")


def test_missing_answers_that_are_clear_overall_count_in_a_unit_too_small_to_show_it(tmp_path):
    cells = _site("South", **EVEN) | {("South", "Clerk", ""): (600, 3000)}
    for site in ("North", "West"):
        cells |= _site(site, A=(1000, 2000), B=(100, 200))
    verdicts = _verdicts(tmp_path, cells | {("North", "Clerk", ""): (40, 100)})
    assert (verdicts["North", "B"], verdicts["West", "B"]) == ("cannot_tell", "no_large_gap")


def test_a_gap_that_only_reviewers_errors_could_explain_is_not_cleared(one_site):
    _, results = one_site
    (doubt,) = results.model("findings").findings
    doubt = doubt.model_copy(update={"unit": {"Site": "South"}})
    rows = results.table("place_gaps").query("gender == 'Woman'").set_index("Site", drop=False)
    rows = rows.assign(metric="false_negative", ratio_high=0.99)
    verdicts = judge(rows, results.model("taxonomy"), [], [doubt])["verdict"]
    assert (verdicts["South"], verdicts["West"]) == ("cannot_tell", "no_large_gap")


@pytest.mark.parametrize("seed", range(3))
def test_a_unit_is_cleared_as_an_audit_of_it_alone_would_be(seed):
    def harm(rows):
        return -0.5 * ((rows["race"] == "Race 3") & (rows["site"] == "Site 2"))

    rng = np.random.default_rng(seed)
    # How alike one person's applications fare is learned from the whole audit, so none has two.
    shape = {"families": [1], "sites": 2, "quarters": QUARTERS[:2], "returning": lambda rows: 0}
    employer = simulate(rng, harm, stages=2, **shape)
    taxonomy = employer.taxonomy.model_copy(update={"reference": {"race": "Race 4"}})
    counts, keys = employer.counts(), ["stage", "metric", "view", *LEVELS]
    for site, rows in (
        place_gaps(Ledger(counts, taxonomy)).query("breakdown == 'site'").groupby("site")
    ):
        alone = Search(counts[counts["site"] == site].reset_index(drop=True), taxonomy).cells
        both = rows.merge(alone.query("verdict != 'behind'"), on=keys)
        assert 0 < both["excludes_large"].sum() < len(both)
        assert both["excludes_large"].equals(both["verdict"] == "no_large_gap")
