"""What real exports hold beside applications, and what spreadsheets do to them."""

import datetime
import re

import openpyxl
import pytest

from audit.analyses.intake.skips import count_skips
from audit.errors import AuditError
from audit.reading.tables import read_table
from audit.stats.counts import count_cells
from tests.analyses.intake.audits import Read, refusal

COUNTS = "Unit,Race,Result,N\n" + "".join(
    f"{unit},{race},{result},{n * size}\n"
    for unit, size in (("Sales", 1), ("Ops", 2), ("{total}", 3))
    for race, result, n in (("White", "Pass", 5), ("White", "Fail", 4), ("Black", "Fail", 3))
)
STAGES = "{screen: {reached: Review}, interview: {reached: Interview}, offer: {reached: Offer}}"
HISTORY = {
    "id": "ID",
    "stages": STAGES,
    "status_history": "{status: Status, date: On, passed: Hired, failed: Rejected}",
}


@pytest.mark.parametrize("total", ["Total", "All departments", "Sum", "Acme", ""])
def test_totals_among_counts_are_refused_by_word_or_by_sum(tmp_path, total):
    export = COUNTS.format(total=total)
    assert "count people twice" in refusal(tmp_path, export, count="N")
    assert Read(tmp_path, export, count="N", only="{Unit: [Sales, Ops]}").account.people == 36


def test_a_pivots_blank_labels_are_refused_and_a_true_blank_is_not(tmp_path):
    pivot = "Race,Result,N\nWhite,Pass,3\n,Fail,2\nBlack,Pass,1\n,Fail,3"
    assert "pivot table" in refusal(tmp_path, pivot, count="N")
    plain = "Race,Result,N\nWhite,Pass,3\nBlack,Pass,1\n,Pass,2\nWhite,Fail,3"
    assert Read(tmp_path, plain, count="N")["race"] == ["White", "Black", "Missing", "White"]


def test_a_job_given_once_is_refused_though_no_setting_names_it(tmp_path):
    rows = (f"{n},{'' if n % 4 else f'R{n}'},White,Pass" for n in range(12))
    assert "pivot table" in refusal(tmp_path, "\n".join(["ID,Requisition ID,Race,Result", *rows]))


@pytest.mark.parametrize(
    "export",
    [
        "ID,Race,Result,Employer,Note\n1,White,Pass,Total,\n2,Black,Fail,Acme,x",
        ",ID,Race,Result,Employer,Note\n,1,White,Pass,Total,\n,2,Black,Fail,Acme,x",
        "ID,Years,Race,Result,Note\nA1,5 in total,White,Pass,\nA2,6,Black,Fail,x",
    ],
)
def test_an_application_that_holds_the_word_total_is_no_total(tmp_path, export):
    assert Read(tmp_path, export)["race"] == ["White", "Black"]


@pytest.mark.parametrize(
    "settings",
    [{"person": "Key"}, {"strata": "Key"}, {"duplicates": "{keep: furthest, by: Key}"}],
)
def test_rounded_ids_are_refused_wherever_they_are_used(tmp_path, settings):
    export = "Key,Race,Result\n1.23E+11,White,Pass\n1.23E+11,Black,Fail"
    assert "scientific notation" in refusal(tmp_path, export, **settings)


def test_a_formula_with_no_value_and_a_stray_cell_are_refused(tmp_path):
    book = openpyxl.Workbook()
    for row in (["ID", "Race", "Day"], [1, "=A1", datetime.date(2026, 1, 2)]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert len(read_table(tmp_path / "a.xlsx", ["ID", "Day"])) == 1
    with pytest.raises(AuditError, match="no stored value"):
        read_table(tmp_path / "a.xlsx", ["Race"])
    book.active.cell(1_048_576, 900, " ")
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(AuditError, match="stray cell"):
        read_table(tmp_path / "a.xlsx", ["ID"])


def test_one_instant_in_two_zones_is_on_one_day(tmp_path):
    times = ["2026-03-20 23:30 PST", "2026-03-21T07:30Z"]
    export = "On,Race,Result\n" + "".join(f"{time},White,Pass\n" for time in times)
    assert {day.day for day in Read(tmp_path, export, period="{column: On}")["applied"]} == {20}
    read = Read(tmp_path, export, period="{column: On}", time_zone="America/New_York")
    assert {day.day for day in read["applied"]} == {21}


def test_an_ending_with_no_time_ends_its_day(tmp_path):
    history = "ID,Race,Status,On\n1,A,Rejected,2026-03-03\n1,A,Interview,2026-03-03 10:00"
    assert Read(tmp_path, history, **HISTORY)["interview"] == ["rejected"]


def test_a_skipped_stage_is_not_passed_and_is_counted_by_group(tmp_path):
    courses = {"1,A": "Review Offer Hired", "2,A": "Review Interview Rejected"}
    courses["3,B"] = "Review Interview Offer Hired"
    history = "ID,Race,Status,On\n" + "".join(
        f"{who},{status},2026-03-0{day}\n"
        for who, course in courses.items()
        for day, status in enumerate(course.split(), 1)
    )
    read = Read(tmp_path, history, **HISTORY)
    assert read["interview"] == ["skipped", "rejected", "selected"]
    assert read["offer"] == ["selected", "not_reached", "selected"]
    skips = count_skips(count_cells(read.people, read.cells, read.outcomes), read.taxonomy)
    assert [(s.stage, s.label, s.skipped, s.arrived) for s in skips] == [
        ("interview", "A", 1, 2),
        ("interview", "B", 0, 1),
    ]


def test_a_rejections_reason_must_be_listed_and_decides(tmp_path):
    export = (
        "Race,Result,Rejection Reason\nA,Fail,Skills\nA,Fail,No show\nB,Fail,Cancelled\nB,Fail,"
    )
    assert "decides nothing" in Read(tmp_path, export).account.notes[0]
    stage = "{s: {column: Result, reason: Rejection Reason, failed: [Fail, Skills], %s}}"
    message = refusal(tmp_path, export, stages=stage % "withdrew: No show")
    assert '"Cancelled", a reason that stages.s does not list' in message
    read = Read(tmp_path, export, stages=stage % "withdrew: No show, not_applicants: Cancelled")
    assert (read["s"], read.excluded) == (["rejected", "withdrew", "rejected"], [1])
    assert {(one.wording, one.counted_as) for one in read.account.dispositions} == {
        ("Fail", "rejected"),
        ("Fail: Skills", "rejected"),
        ("Fail: No show", "withdrew"),
        ("Fail: Cancelled", "not an applicant"),
    }


def test_employers_map_their_own_columns_and_keep_their_ids_apart(tmp_path):
    ours, theirs = "ID,Race,Result\n1,A,Pass\n2,B,Fail", "No,Ethnicity,Result\n1,B,Pass\n2,B,Hold"
    settings = {"id": "ID", "source": "Employer", "by": "Employer"}
    settings["applicants"] = (
        "[export.csv, {file: b.csv, name: Bee, columns: {ID: No, Race: Ethnicity}}]"
    )
    assert "1 row (3 of b.csv)" in refusal(tmp_path, ours, {"b.csv": theirs}, **settings)
    read = Read(tmp_path, ours, {"b.csv": theirs.replace("Hold", "Fail")}, **settings)
    assert (read["Employer"], read["race"]) == (["export", "export", "Bee", "Bee"], [*"ABBB"])
    assert len(set(read["id"])) == 4


def test_a_file_listed_beside_its_copy_is_refused(tmp_path):
    export = "Race,Result\nA,Pass\nB,Fail"
    message = refusal(tmp_path, export, {"copy.csv": export}, applicants="[export.csv, copy.csv]")
    assert "same rows" in message
    read = Read(
        tmp_path, export, {"b.csv": "Race,Result\nB,Pass"}, applicants="[export.csv, b.csv]"
    )
    assert read["id"] == ["export.csv:2", "export.csv:3", "b.csv:2"]


def test_age_is_taken_on_the_day_of_the_application(tmp_path):
    ages = {
        "1986-03-20": "40 and over",
        "1986-03-21": "Under 40",
        "3/21/48": "40 and over",
        "1986": "Missing",
        "1970": "40 and over",
        "1900-01-01": "Missing",
        "Prefer not to say": "Declined",
    }
    export = "Born,On,Result\n" + "".join(f"{born},2026-03-20,Pass\n" for born in ages)
    read = Read(tmp_path, export, groups="{age: {born: Born, applied: On, bands: [40]}}")
    assert read["age"] == list(ages.values())


def test_records_above_the_header_are_kept(tmp_path):
    export = "ID,Race,Result\n3,A,Pass\n4,B,Fail"
    assert Read(tmp_path, f"Report\n1,A,Fail\n2,B,Pass\n{export}", id="ID")["id"] == [*"1234"]


def test_a_count_whose_note_or_job_sounds_like_a_total_is_kept(tmp_path):
    export = "Job,Race,Result,N,Note\nCook,A,Pass,9,all good\nAll Source Analyst,A,Pass,4,"
    assert Read(tmp_path, export, count="N", by="Job").account.people == 13


def test_files_of_one_name_are_different_sources(tmp_path):
    for folder, race in (("north", "A"), ("south", "B")):
        (tmp_path / "all" / folder).mkdir(parents=True)
        (tmp_path / "all" / folder / "a.csv").write_text(f"Race,Result\n{race},Pass")
    for applicants in ("all", "[all/north/a.csv, all/south/a.csv]"):
        read = Read(tmp_path, "", applicants=applicants, source="From", by="From")
        assert (read["From"], read["id"][1]) == (["north/a", "south/a"], "south/a.csv:2")


def test_a_folder_may_hold_what_windows_leaves_but_no_linked_folder(tmp_path):
    (folder := tmp_path / "all").mkdir()
    (folder / "a.csv").write_text("Race,Result\nA,Pass")
    (folder / "a.csv:Zone.Identifier").write_text("[ZoneTransfer]\nZoneId=3")
    (folder / "letter.pdf").write_text("%PDF")
    account = Read(tmp_path, "", applicants="all").account
    assert (account.people, account.unread_files) == (1, ["all/letter.pdf"])
    (tmp_path / "more").mkdir()
    (folder / "more").symlink_to(tmp_path / "more")
    assert "link to a folder" in refusal(tmp_path, "", applicants="all")


def workbook(path, sheets, hidden=()):
    book = openpyxl.Workbook()
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line.split(","))
        for row in hidden:
            sheet.row_dimensions[row].hidden = True
    book.save(path)


def test_hidden_rows_stop_until_the_config_says_what_they_are(tmp_path):
    workbook(tmp_path / "a.xlsx", {"Data": ["Race,Result", "A,Pass", "B,Fail", "C,Fail"]}, [3])
    assert "hides 1 row (3)" in refusal(tmp_path, "", applicants="a.xlsx")
    assert Read(tmp_path, "", applicants="a.xlsx", hidden_rows="include")["race"] == [*"ABC"]
    read = Read(tmp_path, "", applicants="a.xlsx", hidden_rows="exclude")
    assert (read["race"], list(read.left_out["race"])) == ([*"AC"], ["B"])


def test_the_advice_for_demographics_on_two_sheets_works(tmp_path):
    workbook(tmp_path / "eeo.xlsx", {"H1": ["ID,Race", "1,A"], "H2": ["ID,Race", "2,B"]})
    export = "ID,Result\n1,Pass\n2,Fail"
    advice = re.search(r"\{file.*\}", refusal(tmp_path, export, id="ID", demographics="eeo.xlsx"))
    assert Read(tmp_path, export, id="ID", demographics=advice[0])["race"] == ["A", "B"]


def test_curly_quotes_round_a_listed_value_are_no_part_of_it(tmp_path):
    stages = "{s: {column: Result, passed: [“Pass”], failed: [‘Fail’]}}"
    assert Read(tmp_path, "Race,Result\nA,Pass\nA,Fail", stages=stages)["s"][1] == "rejected"


def test_a_score_is_a_result_where_all_else_is_removed_and_a_footer_is_none(tmp_path):
    export = "Who,Race,Score\nC1,A,40\nC2,B,75\nAnonymized,,61\n,,52\nC3,A,58\nTotal: 5,,"
    read = Read(tmp_path, export, person="Who", stages="{s: {score: Score, at_least: 50}}")
    assert read.scores["s"].tolist() == [40, 75, 61, 52, 58]


def test_a_footer_is_left_out_where_the_results_are_in_another_file(tmp_path):
    history = {"h.csv": "ID,Status,On\nA1,Hired,2026-01-05"}
    settings = HISTORY | {
        "status_history": "{file: h.csv, status: Status, date: On, passed: Hired}"
    }
    read = Read(tmp_path, "ID,Race\nA1,A\nA2,\nA3,B\nTotal: 3,", history, **settings)
    assert read["id"] == ["A1", "A2", "A3"]
