"""Layouts that need no reshaping, and what `init` leaves for the auditor to place."""

from collections import Counter

import openpyxl
import pytest

from audit.analyses.intake.population import read_population
from audit.commands import check, init
from audit.config.loading import load_config
from audit.errors import AuditError
from tests.analyses.intake.audits import Read, refusal

# How many of each gender stopped at the screen, at the interview, and were hired.
STOPPED = {"Female": (14, 4, 2), "Male": (8, 7, 5)}
PEOPLE = list(
    enumerate(
        (gender, step)
        for gender, own in STOPPED.items()
        for step in range(3)
        for _ in range(own[step])
    )
)
OUTCOMES = [("rejected", "not_reached"), ("selected", "rejected"), ("selected", "selected")]
TRUTH = Counter((gender, *OUTCOMES[step]) for _, (gender, step) in PEOPLE)


def table(header, row, least=0):
    rows = [row(f"A{n}", gender, step) for n, (gender, step) in PEOPLE if step >= least]
    return "\n".join([header, *rows])


def listing(least):
    return table("Application ID,Gender", lambda key, gender, _: f"{key},{gender}", least)


def results(stage):
    def row(key, _, step):
        return f"{key},{'Pass' if step > stage else 'Fail'}"

    return table("Application ID,Result", row, stage)


def dated(key, gender, step):
    return f"{key},{gender},03/02/2026,{'03/19/2026' * (step > 0)}"


COUNTS = "Gender,Applied,Hired,Interviewed,Hire Rate\nFemale,20,2,6,10%\nMale,20,5,12,25%\n"
LAYOUTS = {
    "dates and a status": {
        "a.csv": table(
            "Application ID,Gender,Date Applied,Interview Date,Status",
            lambda *row: f"{dated(*row)},{'Hired' if row[2] == 2 else 'Rejected'}",
        )
    },
    "dates alone": {
        "a.csv": table(
            "Application ID,Gender,Date Applied,Interview Date,Hire Date",
            lambda *row: f"{dated(*row)},{'04/01/2026' * (row[2] == 2)}",
        )
    },
    "counts": {"a.csv": COUNTS},
    "counts and a total": {"a.csv": COUNTS + "Total,40,7,18,18%"},
    "counts and an unnamed total": {"a.csv": COUNTS + ",40,7,18,18%"},
    "lists": {"hired.csv": listing(2), "applied.csv": listing(0), "interviewed.csv": listing(1)},
    "results": {"all.csv": listing(0), "screen.csv": results(0), "interview.csv": results(1)},
    "a list and results": {"applied.csv": listing(0), "interview.csv": results(1)},
}


def draft(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)
    init.run([folder / name for name in files], output=folder / "audit.yaml")
    return (folder / "audit.yaml").read_text()


def counted(folder):
    check.run(folder / "audit.yaml")
    found, sizes = read_population(load_config(folder / "audit.yaml")), Counter()
    rows = zip(found.answers["gender+0"], *found.outcomes.to_numpy().T, strict=True)
    for row, size in zip(rows, found.people["people"], strict=True):
        sizes[row] += size
    return sizes


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_draft_of_each_layout_gives_the_true_counts(tmp_path, layout):
    draft(tmp_path, LAYOUTS[layout])
    assert counted(tmp_path) == TRUTH


def test_a_worksheet_or_a_file_in_a_folder_may_stand_for_a_stage(tmp_path):
    book, folder = openpyxl.Workbook(), tmp_path / "files"
    folder.mkdir()
    for name, text in LAYOUTS["lists"].items():
        (folder / name).write_text(text)
        sheet = book.create_sheet(name[:-4])
        for line in text.splitlines():
            sheet.append(line.split(","))
    book.save(tmp_path / "a.xlsx")
    for at, export in enumerate([tmp_path / "a.xlsx", folder]):
        init.run([export], output=tmp_path / str(at) / "audit.yaml")
        assert counted(tmp_path / str(at)) == TRUTH


def test_a_missing_date_before_a_later_one_is_a_skipped_stage(tmp_path):
    settings = {
        "stages": "{a: {reached: Applied}, b: {reached: Seen}}",
        "progress": "{layout: dates, beyond: Hired}",
    }
    export = "Race,Seen,Hired\nA,,2026-01-05\nA,2026-01-02,\nB,,"
    assert Read(tmp_path, export, **settings)["b"] == ["skipped", "rejected", "not_reached"]
    assert "filler" in refusal(tmp_path, f"{export}\nB,1900-01-01,", **settings)
    assert "not a date" in refusal(tmp_path, f"{export}\nB,Declined,", **settings)


def test_counts_that_rise_from_one_stage_to_the_next_are_refused(tmp_path):
    settings = {"stages": "{a: {reached: N}}", "progress": "{layout: counts, beyond: Hired}"}
    assert 'more than in "N"' in refusal(tmp_path, "Race,N,Hired\nA,3,4", count="N", **settings)


def test_a_stage_file_by_person_must_say_which_application(tmp_path):
    settings = {
        "strata": "Job",
        "stages": "{a: {reached: Applied}}",
        "progress": "{layout: files, files: {Hired: {file: b.csv, matches: Who}}, beyond: Hired}",
    }
    export = "Who,Job,Race\nP1,R1,A\nP1,R2,A\nP2,R1,B"
    assert "add the job's column" in refusal(tmp_path, export, {"b.csv": "Who\nP1"}, **settings)
    read = Read(tmp_path, export, {"b.csv": "Who,Job\nP1,R2"}, **settings)
    assert read["a"] == ["rejected", "selected", "rejected"]


def test_a_score_may_come_from_its_own_file(tmp_path):
    stages = "{a: {file: b.csv, score: Score, at_least: 50, pending: ['']}}"
    scores = {"b.csv": "ID,Score\n3,70\n1,40"}
    read = Read(tmp_path, "ID,Race\n1,A\n2,A\n3,B", scores, id="ID", stages=stages)
    assert read["a"] == ["rejected", "pending", "selected"]


@pytest.mark.parametrize(
    ("header", "reason"), [("Disposition Reason", "Moved away"), ("rejection_reason_id", "4001")]
)
def test_an_unknown_reason_stops_until_it_is_placed(tmp_path, header, reason):
    export = f"Gender,Status,{header}\nF,Hired,\nF,Rejected,{reason}\nM,Rejected,{reason}"
    text = draft(tmp_path, {"a.csv": export})
    with pytest.raises(AuditError, match=f'"{reason}", a reason that'):
        check.run(tmp_path / "audit.yaml")
    (tmp_path / "audit.yaml").write_text(text.replace("    # - ", "    withdrew:\n    - "))
    assert counted(tmp_path) == {("F", "selected"): 1, ("F", "withdrew"): 1, ("M", "withdrew"): 1}


def test_an_unknown_step_or_ending_is_not_filed_as_a_stage(tmp_path):
    steps = ["Second Interview", "Fireside Chat", "First Interview", "New"]
    text = draft(
        tmp_path, {"a.csv": "Gender,Stage,Status\n" + "".join(f"F,{s},Rejected\n" for s in steps)}
    )
    stages = load_config(tmp_path / "audit.yaml").stage_names
    assert stages == ["new", "first_interview", "second_interview"]
    assert "# fireside_chat: {reached: [Fireside Chat]}" in text

    (tmp_path / "audit.yaml").unlink()
    courses = ["New Chat Hired", "New Chat Lapsed", "New Rejected"]
    rows = [
        f"{key},F,{status},2026-01-0{day}"
        for key, course in enumerate(courses)
        for day, status in enumerate(course.split(), 1)
    ]
    draft(tmp_path, {"a.csv": "\n".join(["Application ID,Gender,Status,Changed On", *rows])})
    assert load_config(tmp_path / "audit.yaml").stage_names == ["new", "chat"]
    with pytest.raises(AuditError, match="Lapsed"):
        check.run(tmp_path / "audit.yaml")


def test_a_draft_offers_every_group_and_names_what_it_left_out(tmp_path, capsys):
    rows = (f"{n % 2},{'PQ'[n % 2]},{'XYZ'[n % 3]},{n + 20},{n % 2},Room {n}" for n in range(12))
    header = "female,nationality,school,Unknown Gender,callback,Interview Place"
    text = draft(tmp_path, {"a.csv": "\n".join([header, *rows])})
    groups = load_config(tmp_path / "audit.yaml").groups
    assert [group.column for group in groups.values()] == ["female", "nationality"]
    assert groups["gender"].rename == {"0": "Male", "1": "Female"}
    assert "# school: school" in text
    assert "about a stage: [Interview Place]" in capsys.readouterr().out
