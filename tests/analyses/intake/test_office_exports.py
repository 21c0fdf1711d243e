"""Exports as people leave them after working on them in a spreadsheet."""

import random
import zipfile

import openpyxl
import pandas as pd
import pytest

from audit.analyses.intake.population import read_population
from audit.commands import init
from audit.config.loading import load_config
from audit.reading.dates import parse_dates
from tests.analyses.intake.audits import Read, refusal

SCORED = "Job,Race,Sex,Score\n" + "Nurse,White,F,80\nNurse,Black,M,30\n" * 20
SCORE = "{screen: {score: Score, at_least: 50}}"


def varied(rows, seed):
    draw = random.Random(seed).choice
    return [f"{draw(['White', 'Black', 'Asian'])},{draw(['Pass', 'Fail'])}\n" for _ in range(rows)]


def drafted(export):
    init.run([export], output=export.parent / "audit.yaml")
    config = load_config(export.parent / "audit.yaml")
    return config, read_population(config)


@pytest.mark.parametrize("label", ["Nurse Average", "Nurse Count", "Grand Max"])
def test_a_subtotal_of_any_function_is_no_applicant(tmp_path, label):
    export = f"{SCORED}{label},,,55\n" + "Cook,White,F,80\n" * 40 + "Max,,,80\nStd Dev,,,22"
    read = Read(tmp_path, export, stages=SCORE)
    assert (read.account.people, read.excluded[0]) == (80, 3)


def test_a_job_that_sounds_like_a_subtotal_or_footer_is_kept(tmp_path):
    export = SCORED * 10 + "Cycle Count,White,F,80\nCycle Count,,,30"
    assert Read(tmp_path, export, stages=SCORE).account.people == 402
    export = "Job,Race,Sex,Result\nNurse,White,F,Pass\nNurse,Black,M,Fail\n"
    export += "Confidential Secretary,,,Fail\nTotal Rewards Analyst,,,Pass"
    assert Read(tmp_path, export).account.people == 4


@pytest.mark.parametrize("part", [slice(0, 40), slice(50, 100), slice(60, 130)])
def test_files_that_overlap_are_refused(tmp_path, part):
    rows, both = varied(130, 1), "[export.csv, more.csv]"
    export = "".join(["Race,Result\n", *rows[:100]])
    more = {"more.csv": "".join(["Race,Result\n", *rows[part]])}
    assert "twice" in refusal(tmp_path, export, more, applicants=both)
    other = {"more.csv": "".join(["Race,Result\n", *varied(50, 2)])}
    assert Read(tmp_path, export, other, applicants=both).account.people == 150


def test_a_header_repeated_in_another_order_is_refused(tmp_path):
    export = "Race,Result\nWhite,Pass\nResult,Race\nFail,Black"
    assert "row 3: the header comes again" in refusal(tmp_path, export)
    export = "Race,Hispanic,Result,Pass\nHispanic,Yes,Pass,a"
    groups = "{race: {column: Race, hispanic: Hispanic}}"
    assert Read(tmp_path, export, groups=groups, by="[Pass]").account.people == 1


@pytest.mark.parametrize(("others", "missing"), [("1990-03-{:02}", 12), ("19{:02}-01-01", 0)])
def test_a_filler_for_the_date_of_birth_is_no_age(tmp_path, others, missing):
    born = ["1970-01-01"] * 12 + [others.format(n if missing else n + 70) for n in range(1, 21)]
    export = "Born,On,Result\n" + "".join(f"{day},2025-06-01,Pass\n" for day in born)
    read = Read(tmp_path, export, groups="{age: {born: Born, applied: On, bands: [40]}}")
    assert read["age"].count("Missing") == missing


def test_the_account_shows_what_open_and_hired_applications_count_as(tmp_path):
    read = Read(
        tmp_path,
        """ID,Race,Status,On,Why
        1,White,Review,2025-01-01,
        2,White,Review,2025-01-01,
        2,White,Closed,2025-01-02,
        3,White,Closed,2025-01-02,Cancelled
        4,White,Hired,2025-01-02,""",
        id="ID",
        stages="{screen: {reached: Review}}",
        status_history="{status: Status, date: On, reason: Why, passed: Done, failed: Rejected, "
        "pending: Closed, not_applicants: Cancelled, beyond: Hired}",
    )
    assert {one.wording: one.counted_as for one in read.account.dispositions} == {
        "Review": "pending",
        "Closed": "pending",
        "Closed: Cancelled": "not an applicant",
        "Hired": "selected",
    }


def test_a_clock_written_with_points_is_read():
    dates = parse_dates(pd.Series(["16-SEP-25 01.15.00.000000 PM"]), "", None)
    assert dates["moment"][0] == pd.Timestamp("2025-09-16 13:15")


def test_a_draft_finds_motives_and_positions_and_passes_over_a_readme(tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("README.txt", "Made in January.\nAsk HR, if in doubt.")
        archive.writestr(
            "export.csv",
            """Application #,Position,Race,Step,Status,Rejection / Decline Motive
            1,Cook,White,Interview,Hired,
            2,Cook,Black,Interview,Rejected,Position Cancelled
            3,Cook,Black,Interview,Under Consideration,""",
        )
    config, found = drafted(tmp_path / "export.zip")
    assert (config.id, config.strata_columns) == ("Application #", ["Position"])
    assert found.outcomes["interview"].tolist() == ["selected", "pending"]


def test_a_draft_lists_the_visible_sheets_of_one_table(tmp_path):
    book = openpyxl.Workbook()
    for number, name in enumerate(["Q1", "Q2", "Old"]):
        sheet = book.create_sheet(name)
        sheet.append(["Application ID", "Race", "Result"])
        sheet.append([number, "White", "Pass"])
    book["Old"].sheet_state = "hidden"
    book.save(tmp_path / "export.xlsx")
    config, found = drafted(tmp_path / "export.xlsx")
    assert (config.sheet, len(found.people)) == (["Q1", "Q2"], 2)
