import pandas as pd
import pytest

from audit.analyses.ll144 import section
from audit.analyses.ll144.artifacts import Ll144Summary
from audit.analyses.ll144.page import summary_document
from audit.commands import check
from audit.errors import AuditError
from tests.analyses.cases import text_of, write_audit
from tests.support import run_steps

# Half of each sex is above the median, and the cut-off passes six men for each woman.
EXPORT = pd.DataFrame(
    [
        *(("M", 95, "Top", "NYC", 120), ("M", 70, "Middle", "NYC", 80)),
        *(("F", 95, "Top", "NYC", 20), ("F", 70, "Middle", "NYC", 180)),
        *(("M", 10, "Low", "NYC", 200), ("F", 10, "Low", "NYC", 200)),
        *(("M", 95, "Top", "Boston", 10), ("F", 95, "Top", "Boston", 30)),
    ],
    columns=["Gender", "Score", "Tier", "Site", "People"],
).assign(Race="White")


def audit(folder, export=EXPORT, ll144=(), **changes):
    settings = {
        "count": "People",
        "only": {"Site": ["NYC"]},
        "groups": {"race": "Race", "gender": "Gender"},
        "stages": {"screen": {"score": "Score", "at_least": 90}},
        "ll144": {"sex": "gender", "race": "race", **dict(ll144)},
    }
    return write_audit(folder, export, **settings | changes)


def page_text(results):
    return text_of(summary_document(results.model("ll144_summary")).sections)


def womens_ratios(results):
    return results.table("ll144").query("table == 'sex' and sex == 'F'")["impact_ratio"].tolist()


def test_a_score_with_a_cut_off_gets_both_rates_and_the_scope(tmp_path):
    results = run_steps(audit(tmp_path), "ll144")
    assert womens_ratios(results) == pytest.approx([1 / 6, 1])
    text = page_text(results)
    assert "0.17" in text
    assert "2 rows left out: Site is not NYC" in text
    [remark, *_] = section.remarks(results)
    assert "0.17, for “F” (20 of 400) against the highest, “M” (120" in remark.text


def test_a_summary_cut_down_to_one_rate_is_cautioned(tmp_path):
    results = run_steps(audit(tmp_path, ll144={"rate": "scoring"}), "ll144")
    assert womens_ratios(results) == [1]
    assert "only scoring rates" in text_of(section.sections(results))


def test_each_class_of_a_tiered_tool_gets_its_tables(tmp_path):
    stages = {"screen": {"column": "Tier", "passed": ["Top", "Middle"], "failed": ["Low"]}}
    config = audit(tmp_path, ll144={"classes": ["Top", "Middle", "Low"]}, stages=stages)
    results = run_steps(config, "ll144")
    assert womens_ratios(results) == pytest.approx([1, 1 / 6, 1, 1])
    assert "Class “Middle”: intersectional categories" in page_text(results)
    assert "“Top”, the lowest impact ratio is 0.17" in section.remarks(results)[0].text


def test_check_finds_an_unlisted_class_and_an_unplaced_label(tmp_path):
    with pytest.raises(AuditError, match=r'"Low", which ll144.classes does not list'):
        check.run(audit(tmp_path, ll144={"classes": ["Top", "Middle"], "class_column": "Tier"}))
    with pytest.raises(AuditError, match=r"ll144\.categories"):
        check.run(audit(tmp_path, EXPORT.assign(Race=["White", "Indian"] * 4)))


def test_test_data_and_other_employers_data_are_explained(tmp_path):
    assert "an explanation of the test data" in page_text(
        run_steps(audit(tmp_path, simulated=True), "ll144")
    )
    given = {"test_data": {"why": "The tool is new.", "how": "By a panel."}}
    config = audit(tmp_path, ll144=given | {"other_employers": "never_used"}, simulated=True)
    text = page_text(run_steps(config, "ll144"))
    assert all(words in text for words in ("The tool is new.", "By a panel.", "has never used"))
    assert "an explanation of the test data" not in text


def test_a_summary_in_a_release_of_format_1_opens():
    row = {"sex": "Male", "race": None, "applicants": 9, "selected": 3, "rate": 1 / 3}
    rows = [row | {"impact_ratio": 1, "excluded": False}]
    result = {"measure": "scoring", "assessed": 11}
    result["median"] = {"score": 5, "tied": 1, "lower_is_better": False}
    result["tables"] = [{"name": "sex", "rows": rows, "unknown": 2, "outside": 0}]
    unset = ["justification", "date", "auditor", "employer", "tool", "data_source", "first_used"]
    stored = {"stage": "screen", "title": "Old", "simulated": False} | dict.fromkeys(unset)
    summary = Ll144Summary.model_validate(stored | result)
    assert summary.model_dump(exclude_unset=True)["results"] == [result]


def test_each_unit_gets_its_own_tables_in_the_restricted_copy_only(tmp_path):
    results = run_steps(audit(tmp_path, only={}, by=["Site"]), "render_ll144")
    rows = results.table("ll144").query("table == 'sex' and sex == 'F'").fillna({"Site": "all"})
    assert rows.set_index(["Site", "measure"])["selected"].to_dict() == {
        **{("all", "selection"): 50, ("NYC", "selection"): 20, ("Boston", "selection"): 30},
        **{("all", "scoring"): 50, ("NYC", "scoring"): 20, ("Boston", "scoring"): 30},
    }
    assert womens_ratios(results)[2:] == pytest.approx([1, 1, 1 / 6, 1 / 6])
    assert "Site: Boston" in results.inputs["ll144_summary.html"].read_text()
    assert "Boston" not in results.inputs["ll144_summary"].read_text()


@pytest.mark.parametrize("sites", [["Acme", "Bolt"], ["Acme", "Bolt", "Cog / Wheel"]])
def test_each_employer_gets_the_pooled_tables_and_no_others_own_figures(tmp_path, sites):
    export = pd.concat(
        EXPORT[:6].assign(Site=site, People=EXPORT["People"][:6] + 7 * n)
        for n, site in enumerate([*sites, "Dropped"])
    )
    ll144 = {"employers": {"column": "Site", "first_used": {"acme": "2025-03-01"}}}
    config = audit(tmp_path, export, ll144, by=["Site"], only={"Site": sites})
    folder = run_steps(config, "render_ll144_employers").inputs["ll144_employers"]
    assert len(list(folder.glob("*.pdf"))) == len(sites)
    acme, bolt = ((folder / f"{name}.html").read_text() for name in ("acme", "bolt"))
    assert not [other for other in ("Bolt", "Wheel", "Dropped", "27 of 421") if other in acme]
    assert ("2025-03-01" in acme, "2025-03-01" in bolt) == (True, False)
    # With two employers, one's own figures would give the other's by subtraction.
    assert ("20 of 400" in acme) == ("27 of 421" in bolt) == (len(sites) > 2)


def test_the_unknown_are_counted_in_people_as_well_as_applications(tmp_path):
    genders = ["M", "F"] * 20 + [""] * 5
    export = pd.DataFrame({"Who": [*range(41), *[41] * 4], "Gender": genders})
    export = export.assign(Race="White", Score=[95, 95, 10] * 15, Site="NYC")
    config = audit(tmp_path, export, person="Who")
    config.write_text(config.read_text().replace("count: People\n", ""))
    results = run_steps(config, "ll144")
    assert "5 applications (from 2 people) with sex unknown" in page_text(results)
