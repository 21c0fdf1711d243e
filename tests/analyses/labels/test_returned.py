import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from audit.analyses.labels.review_files import returned_text
from audit.commands import packet
from audit.config.loading import load_config
from audit.errors import AuditError
from tests.analyses.labels.audits import applicants, fill_in, write_audit
from tests.support import run_steps

PLAN = "rubric: rubric.md, packet: {show: [Work], find_names: false}"
RETURNED = f"{PLAN}, key: review/key.json, reviews: review/returned"
EXPORT = applicants(A=12)
VERDICTS = "id,verdict\n" + "".join(f"APP{n:04d},{n % 2}\n" for n in range(12))


def reviewed(folder, export=EXPORT):
    packet.run(write_audit(folder, export, PLAN))
    for sheet in sorted((folder / "review/to-send").iterdir()):
        fill_in(sheet, folder / "review/returned" / sheet.name)
    return sorted((folder / "review/returned").iterdir())


def renumbered(export):
    return export[::-1].assign(**{export.columns[0]: export.iloc[:, 0].to_numpy()})


def summary(config):
    return run_steps(config, "adjudicate").model("review_summary")


def test_ids_that_now_belong_to_other_applications_are_refused(tmp_path):
    reviewed(tmp_path)
    run_steps(write_audit(tmp_path, EXPORT[::-1], RETURNED), "join_labels")
    with pytest.raises(AuditError, match=r"12 of 12 .* not what the reviewers saw"):
        run_steps(write_audit(tmp_path, renumbered(EXPORT), RETURNED), "join_labels")


def test_a_key_of_format_1_notices_that_too(tmp_path):
    shutil.copytree(Path(__file__).with_name("packet-format-1"), tmp_path, dirs_exist_ok=True)
    export = tmp_path / "export.csv"
    renumbered(pd.read_csv(export, dtype=str)).to_csv(export, index=False)
    with pytest.raises(AuditError, match="ids are row numbers"):
        run_steps(tmp_path / "audit.yaml", "join_labels")


@pytest.mark.parametrize(
    ("name", "text"), [("sam", VERDICTS), ("pat (1)", VERDICTS.replace("0,0", "0,1"))]
)
def test_a_copied_file_is_not_a_second_reviewer(tmp_path, name, text):
    files = {"pat": VERDICTS, name: text}
    with pytest.raises(AuditError, match="not a second reviewer"):
        summary(write_audit(tmp_path, EXPORT, f"reviews: [pat.csv, {name}.csv]", **files))


def test_two_files_that_differ_are_two_reviewers(tmp_path):
    files = {"pat": VERDICTS, "sam": VERDICTS.replace("0,0", "0,1")}
    config = write_audit(tmp_path, EXPORT, "reviews: [pat.csv, sam.csv]", **files)
    assert summary(config).reviewers == 2


def test_a_copied_sheet_counts_once_and_each_tab_is_read(tmp_path):
    first, second = reviewed(tmp_path)
    book = openpyxl.load_workbook(first)
    tab = book.create_sheet("Second reviewer")
    for row in openpyxl.load_workbook(second).worksheets[0].values:
        tab.append(row)
    book.save(second)
    found = summary(write_audit(tmp_path, EXPORT, RETURNED))
    assert (found.reviewers, found.verdicts, found.repeated) == (2, 24, 12)


def test_a_long_application_is_shown_whole_in_rows_that_fit_a_screen(tmp_path):
    long = "Builds " + "bridges and roads " * 2500 + "\nsince 2001" * 60
    export = applicants(A=2).assign(Work=[long, "Reads"])
    sheets = reviewed(tmp_path, export)
    rows = openpyxl.load_workbook(sheets[0]).worksheets[0].row_dimensions.values()
    assert max(row.height or 0 for row in rows) < 300
    shown = returned_text(load_config(write_audit(tmp_path, export, RETURNED)), ["Work"])["Work"]
    assert max(shown, key=len).split() == long.split()
    labels = run_steps(write_audit(tmp_path, export, RETURNED), "join_labels").table("labels")
    assert labels["label"].tolist() == ["qualified", "unqualified"]
