import pandas as pd
import pytest

from audit import vocabulary
from tests.analyses.intake.audits import Read, refusal

GAP = (
    """{career_gap: {over: 14, employment: {file: jobs.csv, start: From, end: To, applied: On}}}"""
)


def export(header, *answers):
    return "\n".join([f"{header},Result", *(f"{answer},Pass" for answer in answers)])


def test_labels_stay_as_written_and_unknowns_stay_apart(tmp_path):
    answers = [
        "Two  Spirit",
        "two spirit",
        "Two Spirit",
        "NA",
        "None",
        "",
        "I don’t wish to answer",
    ]
    read = Read(tmp_path, export("Race", *answers))
    assert read["race"] == [*["Two Spirit"] * 3, "Missing", "None", "Missing", "Declined"]
    assert read.taxonomy.levels["race"] == ["None", "Two Spirit", "Declined", "Missing"]


def test_settings_rename_and_combine_answers(tmp_path):
    group = '{race: {column: Race, separator: ";", declined: [Skip], rename: {AA: Black}}}'
    rows = export("Race", "aa", "White; AA", "black;White;", "skip", "Skip;White")
    read = Read(tmp_path, rows, groups=group, reference="{race: AA}")
    assert read["race"] == ["Black", "Black + White", "Black + White", "Declined", "White"]
    assert (read.taxonomy.reference, read.taxonomy.members) == ({"race": "Black"}, {})


def test_alone_or_in_combination_overlaps(tmp_path):
    group = "{race: {columns: [R1, R2], tabulate: alone_or_in_combination}}"
    read = Read(tmp_path, export("R1,R2", "Black,", "White,Black", ","), groups=group)
    assert read.taxonomy.shown("race") == {
        "Black": ["Black", "Black + White"],
        "White": ["Black + White"],
        "Missing": ["Missing"],
    }


def test_checkboxes_are_answers(tmp_path):
    rows = export("Asian,White", "Yes,No", "1,x", "No,", "Decline,")
    read = Read(tmp_path, rows, groups="{race: {checkboxes: [Asian, White]}}")
    assert read["race"] == ["Asian", "Asian + White", "Missing", "Declined"]


def test_a_separate_question_on_hispanic_origin(tmp_path):
    answers = [
        "White,Yes",
        "White,Not Hispanic or Latino",
        ",No",
        ",Opt Out",
        "Asian,",
        "Decline,Y",
    ]
    rows, hispanic = export("Race,H", *answers), vocabulary.HISPANIC
    read = Read(tmp_path, rows, groups="{race: {column: Race, hispanic: H}}")
    assert read["race"] == [hispanic, "White", "Missing", "Declined", "Asian", hispanic]
    group = "{race: {column: Race, hispanic: {column: H, rule: combines}}}"
    assert Read(tmp_path, rows, groups=group)["race"][0] == f"{hispanic} + White"
    assert '"Maybe", which is not yes or no' in refusal(
        tmp_path, rows + "\nA,Maybe,Pass", groups=group
    )


def test_numbers_are_banded(tmp_path):
    rows = export("N", "14", "14.5", "40", "", "Prefer not to say")
    groups = "{career_gap: {column: N, over: 14}, age: {column: N, bands: [14.5, 40]}}"
    read = Read(tmp_path, rows, groups=groups)
    assert read["career_gap"] == ["No gap", "Gap", "Gap", "Missing", "Declined"]
    assert read["age"] == ["Under 14.5", "14.5 to under 40", "40 and over", "Missing", "Declined"]
    assert read.taxonomy.views == [("career_gap",), ("age",), ("career_gap", "age")]
    assert "below zero" in refusal(tmp_path, export("N", "-99"), groups=groups)


def test_free_text_and_an_unheld_reference_are_refused(tmp_path):
    message = refusal(tmp_path, export("Race", *(f"Note {n}" for n in range(50))))
    assert 'export.csv, column "Race" has 50 different answers' in message
    assert "200 characters" in refusal(tmp_path, export("Race", "word " * 50))
    message = refusal(tmp_path, export("Race", "White"), reference="{race: Wite}")
    assert 'Did you mean "White"' in message


def test_too_many_cells_are_refused(tmp_path):
    rows = export("Race", *(f"L{n % 47}" for n in range(94)))
    assert "103,823 cells" in refusal(tmp_path, rows, groups="{a: Race, b: Race, c: Race}")


@pytest.mark.parametrize(
    ("jobs", "label"),
    [
        (["2015-01,2020-01", "2021-04,Present"], "No gap"),
        (["2015-01,2020-01", "2021-05,Present"], "Gap"),
        (["2015-01-01,2020-01-01", "2021-04-01,Present"], "No gap"),
        (["2015-01-05,2020-02-14", "2021-04-15,present"], "No gap"),
        (["2015-01-05,2020-02-14", "2021-04-16,Present"], "Gap"),
        (["2010-01,Present", "2012-01,2012-06", "2020-01,2020-06"], "No gap"),
        (["2010-01,2024-09"], "Gap"),
        (["2010-01,2024-10", "2028-01,Present"], "No gap"),
        (["2010-01,2025-12", "2012-01,"], "Missing"),
        ([",Present"], "Missing"),
        (["2020-01,2019-01"], "Missing"),
        (["2010,2015", "2015,Present"], "No gap"),
        (["2010,2015", "2016,Present"], "Missing"),
        (["2010,2015", "2019,Present"], "Gap"),
    ],
)
def test_the_career_gap_from_an_employment_history(tmp_path, jobs, label):
    history = {"jobs.csv": "\n".join(["ID,From,To", *(f"1,{job}" for job in jobs)])}
    rows = export("ID,On", "2,2026-01-01", "1,2026-01-01")
    assert Read(tmp_path, rows, history, id="ID", groups=GAP)["career_gap"] == ["Missing", label]


def test_the_spellings_of_tracking_systems_are_known(real_data):
    known = pd.read_csv(real_data / "ats_vocabulary.csv")
    known = known[known["field"].str.contains("race|gender|veteran|disability", case=False)]
    unread = [
        value
        for value in known["value"]
        if not (vocabulary.is_standard(value) or vocabulary.is_refusal(value))
        and not vocabulary.is_unanswered(value)
    ]
    assert unread == ["Asian (Indian) (India)"]


@pytest.mark.parametrize(
    ("label", "category"),
    [
        ("7-White (Not Hispanic or Latino) (United States of America)", "White"),
        ("Not Hispanic or Latino", None),
        ("White (Hispanic or Latino)", "Hispanic or Latino"),
        ("Black + Hispanic or Latino", "Hispanic or Latino"),
        ("Asian + White", "Two or More Races"),
        ("African American + Black", "Black or African American"),
        ("Missing", None),
    ],
)
def test_eeo1_categories(label, category):
    assert vocabulary.eeo1_race(label) == category


@pytest.mark.parametrize("label", ["Two-spirit", "Woman (trans)", "White + Sámi", "Man ⚧"])
def test_an_applicants_own_words_are_not_standard(label):
    assert not vocabulary.is_standard(label)


def test_words_for_no_answer_keep_their_spelling_and_name_no_group(tmp_path):
    rows = export("R1,R2", "White,N/A", "Unknown,", "Unknown,Opt Out", "Not specified,Unknown")
    groups = "{race: {columns: [R1, R2]}}"
    read = Read(tmp_path, rows, groups=groups)
    assert read["race"] == ["White", "Unknown", "Declined", "Not specified"]
    assert read.taxonomy.levels["race"] == ["White", "Declined", "Not specified", "Unknown"]
    message = refusal(tmp_path, rows, groups=groups, reference="{race: Unknown}")
    assert "Unknown is never a reference" in message


def test_unknown_is_missing_where_it_cannot_be_a_label(tmp_path):
    groups = "{race: {column: Race, hispanic: H}, gap: {column: Gap, over: 14}}"
    rows = export("Race,H,Gap", "Asian,Not Specified,Unknown", ",Unknown,3")
    read = Read(tmp_path, rows, groups=groups)
    assert (read["race"], read["gap"]) == (["Asian", "Missing"], ["Missing", "No gap"])


def test_refusals_as_forms_word_them(tmp_path):
    answers = ["I’d rather not say", "I prefer not to disclose my gender", "Wish not to answer"]
    read = Read(tmp_path, export("Race", *answers, "-- Select --", "#N/A"))
    assert read["race"] == [*["Declined"] * 3, *["Missing"] * 2]


def test_a_reference_that_the_settings_name_may_be_empty(tmp_path):
    groups = "{gap: {column: Gap, over: 14}, sex: {column: Sex, rename: {M: Man, F: Woman}}}"
    reference = "{gap: No gap, sex: Man}"
    read = Read(tmp_path, export("Gap,Sex", "20,F", ",F"), groups=groups, reference=reference)
    assert read.taxonomy.levels == {"gap": ["No gap", "Gap", "Missing"], "sex": ["Man", "Woman"]}
    assert (read["gap"], read["sex"]) == (["Gap", "Missing"], ["Woman", "Woman"])


def test_a_separator_in_curly_quotes_is_refused(tmp_path):
    groups = "{race: {column: Race, separator: “;”}}"
    assert "straight quotes" in refusal(tmp_path, export("Race", "A;B"), groups=groups)
