import re

import numpy as np
import pandas as pd
import pytest

from audit.analyses.ll144.eeo1 import place_labels
from audit.analyses.ll144.measures import scoring, selection
from audit.analyses.ll144.page import summary_document
from audit.analyses.ll144.tabulation import tabulate
from audit.config.loading import load_config
from audit.config.measures import SMALL_CATEGORY_JUSTIFICATION, Ll144
from audit.engine.declarations import Zone
from audit.errors import AuditError
from audit.runs.plan import Plan
from tests.analyses.cases import text_of, write_audit
from tests.counted import counted
from tests.support import run_steps

# Above the median and applicants, for men and then women.
RULE_EXAMPLE = {
    "Hispanic": [(12, 16), (6, 12)],
    "White": [(7, 20), (8, 20)],
    "Black": [(10, 20), (6, 12)],
    "Pacific Islander": [(3, 4), (2, 4)],
    "Asian": [(7, 12), (3, 12)],
    "Native American": [(5, 8), (5, 8)],
    "Two or More": [(6, 12), (4, 8)],
}
AUDIT = {
    "groups": {"race": "Race", "gender": "Gender"},
    "stages": {"screen": {"score": "Score", "at_least": 10}},
    "ll144": {"sex": "gender", "race": "race"},
}


def tables(cells, **settings):
    """Tabulate (race, gender, selected, decided)."""
    rows = [
        (race, gender, outcome, people)
        for race, gender, k, n in cells
        for outcome, people in (("selected", k), ("rejected", n - k))
    ]
    records = pd.DataFrame(rows, columns=["race", "gender", "outcome", "people"])
    taxonomy = counted(rows, groups=("race", "gender"))[1]
    asked = Ll144(sex="gender", race="race", **settings)
    axes = place_labels(records, records["people"], taxonomy, asked)
    table = tabulate(records, records, [selection(records["outcome"])], axes, asked)
    return [table[table["table"] == name].set_index(name) for name in ("sex", "race")] + [table]


def test_the_rules_scoring_example(tmp_path):
    people = [
        (race, sex, score, number)
        for race, sides in RULE_EXAMPLE.items()
        for sex, (above, total) in zip(("Men", "Women"), sides, strict=True)
        for score, number in ((80, above), (20, total - above))
    ]
    export = pd.DataFrame(people, columns=["Race", "Gender", "Score", "People"])
    results = run_steps(write_audit(tmp_path, export, count="People", **AUDIT), "render_ll144")
    table = results.table("ll144").query("measure == 'scoring'")
    assert table["table"].value_counts().to_dict() == {"intersectional": 14, "race": 7, "sex": 2}
    ratio = table.fillna({"sex": "", "race": ""}).set_index(["sex", "race"])["impact_ratio"]
    cells = [("Women", ""), ("", "White"), ("", "Black"), ("", "Asian"), ("Women", "Asian")]
    assert ratio[cells].round(2).tolist() == [0.82, 0.58, 0.78, 0.65, 0.33]
    scored = results.model("ll144_summary").results[1]
    assert (scored.assessed, scored.median.score, scored.median.tied) == (168, 50, 0)
    assert "This summary is incomplete" in results.inputs["ll144_summary.html"].read_text()


@pytest.mark.parametrize(("lower_is_better", "better"), [(False, 1), (True, 2)])
def test_ties_at_the_median_are_not_better_than_it(lower_is_better, better):
    people = pd.Series([2, 4, 1, 9])
    measure = scoring(pd.Series([1, 5, 9, np.nan]), people, lower_is_better)
    assert (measure.median.score, measure.median.tied) == (5, 4)
    assert (people[measure.counted].sum(), people[measure.assessed].sum()) == (better, 7)


def test_labels_are_placed_as_eeo1_requires():
    white = "White (Not Hispanic or Latino)"
    sex, race, table = tables(
        [
            (white, "Man", 5, 10),
            ("Hispanic or Latino + White", "Woman", 1, 4),
            ("Asian + Black", "Woman", 1, 3),
            ("Hmong", "Woman", 2, 2),
            ("Asian (my own words)", "Man", 1, 1),
            (white, "Non-binary", 3, 6),
            (white, "Declined", 0, 7),
            ("Missing", "Non-binary", 0, 8),
        ],
        categories={"Asian (my own words)": "Asian"},
    )
    sizes = race["applicants"][race["applicants"] > 0].to_dict()
    assert sizes == {"Hispanic or Latino": 4, white: 23, "Asian": 3, "Two or More Races": 3}
    assert sex.index.tolist() == ["Man", "Woman"]
    totals = table.groupby("table", sort=False).agg(
        {"applicants": "sum", "unknown": "max", "outside": "max"}
    )
    assert totals.to_numpy().tolist() == [[20, 7, 14], [33, 8, 0], [20, 15, 6]]


@pytest.mark.parametrize(
    ("label", "category"),
    [
        ("White or European", "White"),
        ("Middle Eastern or North African", "White"),
        ("White + Middle Eastern or North African", "White"),
        ("White, not of Hispanic origin", "White"),
        ("White - British (United Kingdom)", "White"),
        ("Black or of African descent", "Black or African American"),
        ("Black/African-American, non-Hispanic", "Black or African American"),
        ("Hispanic, Latinx or of Spanish Origin", "Hispanic or Latino"),
        ("Mexican American", "Hispanic or Latino"),
        ("Southeast Asian", "Asian"),
        ("Asian Indian", "Asian"),
        ("East Asian + South Asian", "Asian"),
        ("East Asian + White or European", "Two or More Races"),
        ("Mixed - White and Black Caribbean", "Two or More Races"),
        ("Indigenous, American Indian or Alaskan Native", "American Indian or Alaska Native"),
        ("Black, not of Hispanic, Latino, or Spanish origin", "Black or African American"),
        ("Non-Hispanic White", "White"),
        ("WHITE_NOT_HISPANIC_OR_LATINO", "White"),
        ("Central American Indian", "American Indian or Alaska Native"),
        ("White (Hispanic)", "Hispanic or Latino"),
        ("Asian (e.g., Chinese, Filipino)", "Asian"),
        ("Samoan", "Native Hawaiian or Other Pacific Islander"),
    ],
)
def test_a_forms_wording_reaches_its_category(label, category):
    race = tables([(label, "Cisgender woman", 4, 10)])[1]
    assert race["applicants"][race["applicants"] > 0].to_dict() == {category: 10}


@pytest.mark.parametrize(
    "label",
    [
        *("Asian or Pacific Islander", "Indian", "Non-White", "Caribbean", "Hispanic (No)"),
        *("Mexican Indian", "South African", "Black or Hispanic", "Anything but White"),
    ],
)
def test_an_ordinary_label_with_no_sure_category_stops_the_run(label):
    cells = [("White", "Male", 200, 400), (label, "Male", 4, 10)]
    with pytest.raises(AuditError, match=re.escape(f'categories: {{"{label}": CATEGORY}}')):
        tables(cells)
    assert tables(cells, categories={label: "outside"})[1]["outside"].iloc[0] == 10
    assert tables(cells, categories={label: "Asian"})[1].loc["Asian", "applicants"] == 10


def test_some_other_race_is_outside_and_even_one_unknown_answer_stops():
    cells = [("White", "Male", 20, 400), ("Some other race", "Female", 4, 10)]
    assert tables(cells)[1]["outside"].iloc[0] == 10
    for cell, label in ((("Jedi", "Male", 0, 1), "Jedi"), (("White", "Femal", 0, 1), "Femal")):
        with pytest.raises(AuditError, match=f'"{label}": CATEGORY'):
            tables([*cells, cell])


def test_only_the_chosen_small_categories_are_excluded():
    cells = [("White", sex, 200, 500) for sex in ("Male", "Female")]
    cells += [("Asian", "Male", 9, 10), ("Pacific Islander", "Female", 5, 5)]
    _, race, table = tables(cells, exclude_under_2_percent=["Pacific Islander"])
    assert table[table["excluded"]]["race"].tolist() == ["Pacific Islander"] * 2
    assert race.loc["White", "impact_ratio"] == pytest.approx(0.4 / 0.9)
    table = tables(cells, exclude_under_2_percent=["Asian men"])[2]
    assert table[table["excluded"]][["sex", "race"]].to_numpy().tolist() == [["Male", "Asian"]]
    with pytest.raises(AuditError, match="1,000 of the 1,015"):
        tables(cells, exclude_under_2_percent=["White"])


def test_a_category_under_two_percent_keeps_its_rate_and_cannot_be_the_reference():
    cells = [("White", "Male", 400, 800), ("Black", "Male", 40, 161), ("Asian", "Male", 19, 19)]
    cells.append(("Hispanic", "Male", 5, 20))
    race = tables(cells, exclude_under_2_percent=True)[1]
    assert race.loc["Asian", ["applicants", "rate", "excluded"]].tolist() == [19, 1, True]
    assert np.isnan(race.loc["Asian", "impact_ratio"])
    assert race.loc[["White", "Hispanic"], "impact_ratio"].tolist() == [1, 0.5]
    assert tables(cells)[1].loc["White", "impact_ratio"] == 0.5


@pytest.mark.parametrize(
    ("race", "categories", "message"),
    [
        ("7", {}, "no label of the group"),
        ("White", {"Hmong": "Asain"}, 'Did you mean "Asian"'),
        ("White", {"Missing": "White"}, "inferred"),
    ],
)
def test_categories_that_cannot_be_right_are_refused(race, categories, message):
    with pytest.raises(AuditError, match=message):
        tables([(race, "Male", 1, 2)], categories=categories)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"ll144": {"sex": "gendr", "race": "race"}}, 'Did you mean "gender"'),
        ({"ll144": {"sex": "race", "race": "race"}}, "same group"),
        ({"simulation": {"stage": "offer"}}, "not among the stages"),
        ({"simulation": {"intersections": {"race+age": 1}}}, '"age" is not among the groups'),
    ],
)
def test_settings_are_checked_against_the_audit(tmp_path, change, message):
    with pytest.raises(AuditError, match=message):
        load_config(write_audit(tmp_path, pd.DataFrame(), **AUDIT | change))


def test_the_summary_is_restricted_and_holds_no_applicants_own_words(tmp_path):
    export = pd.DataFrame(
        {"Race": ["White"] * 59 + ["Asian"], "Gender": ["F", "M", "Stargazer"] * 20}
    )
    settings = AUDIT["ll144"] | {"rate": "selection", "exclude_under_2_percent": True}
    settings |= {"data_source": "The 2026 export", "first_used": "2025-03-01"}
    settings["categories"] = {"Stargazer": "outside"}
    audit = AUDIT | {"ll144": settings, "date": "2026-09-30"}
    config = write_audit(tmp_path, export.assign(Score=range(60)), **audit)
    summary = run_steps(config, "ll144").model("ll144_summary")
    assert sum(row.selected for row in summary.results[0].tables[1].rows) == 50
    assert "Stargazer" not in summary.model_dump_json()
    text = text_of(summary_document(summary).sections)
    assert SMALL_CATEGORY_JUSTIFICATION in text
    assert "incomplete" not in text
    zones = {artifact.zone for artifact, _ in Plan(config).delivered() if "ll144" in artifact.name}
    assert zones == {Zone.RESTRICTED}
