import hashlib

import openpyxl
import pytest

from audit.documents.blocks import NotMeasured
from audit.reports.appendix import comparability
from audit.reports.appendix.frame import assemble_appendix
from audit.reports.gathering import Contributions
from audit.runs.plan import Plan
from tests.browsing import PHONE, chromium, opened, scrolls_sideways, violations
from tests.documents.samples import read, text_of
from tests.support import run_steps

CONFIG = """\
name: Screen <b>$1</b>
applicants: export.csv
count: People
pooling: off
groups: {race: Race, gender: Gender}
stages:
  screen: {column: Result, passed: [Advance], failed: [Reject]}
"""
EXPORT = """\
Race,Gender,Result,People
White,Man,Advance,100
White,Man,Reject,100
黑人 <i>,=Woman $x$,Advance,20
黑人 <i>,=Woman $x$,Reject,100
امرأة,Man,Reject,3
,Man,Advance,7
"""
SUPPLIED = """\
date: 2026-03-05
auditor: Example Audit Office
job_relatedness: {summary: A job analysis lists six skills., documents: [study.txt]}
change_log:
  - {date: 2026-02-10, change: Second edit}
  - {date: 2026-01-10, change: First edit, reason: A typing error}
"""


def write_audit(folder, settings="", export=EXPORT):
    (folder / "export.csv").write_text(export, encoding="utf-8")
    (folder / "study.txt").write_text("study")
    (folder / "audit.yaml").write_text(CONFIG + settings, encoding="utf-8")
    return folder / "audit.yaml"


def rendered(config):
    return run_steps(config, "render_appendix", "write_workbook")


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return rendered(write_audit(tmp_path_factory.mktemp("audit"), SUPPLIED))


@pytest.fixture(scope="module")
def text(results):
    return text_of(results.inputs["appendix.pdf"].read_bytes())


def test_it_prints_what_the_auditor_supplied(text):
    assert "Screen <b>$1</b>" in text
    assert "Example Audit Office" in text
    assert "March 5, 2026" in text
    assert "A job analysis lists six skills." in text
    assert hashlib.sha256(b"study").hexdigest() in text
    assert text.index("First edit") < text.index("Second edit")


def test_the_summary_is_the_first_page(results):
    first = read(results.inputs["appendix.pdf"].read_bytes()).pages[0].extract_text()
    assert "Summary" in first
    assert "16.7% (20 of 120)" in first


def test_a_one_stage_audit_fits_twelve_pages(results):
    assert len(read(results.inputs["appendix.pdf"].read_bytes()).pages) <= 12


def test_each_analysis_that_did_not_run_is_listed_once(results):
    entry = NotMeasured("Ablation", "Add a screener section.")
    appendix = assemble_appendix(results, Contributions(not_measured=[entry, entry]))
    [section] = [s for s in appendix.sections if s.title == "What was not measured"]
    assert section.blocks[-1].pairs.count((entry.what, entry.why)) == 1


def test_the_whole_appendix_is_accessible_on_a_phone(results):
    with chromium() as browser, opened(browser, results.inputs["appendix.html"], PHONE) as page:
        assert violations(page) == []
        assert not scrolls_sideways(page)


def test_the_workbook_has_each_delivered_table_and_no_records(results):
    plan = Plan(results.config.applicants.with_name("audit.yaml"))
    delivered = {
        artifact.name
        for artifact, _ in plan.delivered()
        if artifact.destination.parent.name == "tables"
    }
    # The one left out would make every edit of the actions write the workbook again.
    assert set(plan.steps["write_workbook"].inputs) == delivered - {"disclosure_bounds"}
    book = openpyxl.load_workbook(results.inputs["tables.xlsx"])
    assert book.sheetnames[:3] == ["Contents", "Columns", "rates"]
    assert book["rates"].max_row == 1 + len(results.table("rates"))


def test_an_audit_of_two_rejected_people_still_has_an_appendix(tmp_path):
    export = "Race,Gender,Result,People\nWhite,Man,Reject,2\n"
    results = rendered(write_audit(tmp_path, "simulated: true\n", export))
    text = text_of(results.inputs["appendix.pdf"].read_bytes())
    assert "None supplied." in text
    assert "Simulated data" in text
    assert not {"nan", "nan%", "<NA>"} & set(text.split())


def test_editing_the_actions_redraws_no_chart(tmp_path):
    config = write_audit(tmp_path, "actions: actions.yaml\n")
    plans = []
    for date in ("2027-01-01", "2027-06-01"):
        (tmp_path / "actions.yaml").write_text(f"next_evaluation: {date}\n")
        plans.append(Plan(config).steps)
    before, after = plans
    assert before["compose_analyses"].folder == after["compose_analyses"].folder
    assert before["render_appendix"].folder != after["render_appendix"].folder


def test_an_audit_that_can_show_no_disparity_says_why(tmp_path):
    export = "Race,Gender,Result,People\nWhite,Woman,Reject,1\nUnknown,Man,Reject,1\n"
    results = run_steps(write_audit(tmp_path, export=export), "tabulate_rates")
    assert [remark.text for remark in comparability.remarks(results)] == [
        "Nobody was selected at the screen stage.",
        "The records have only one known answer on race, so no gap by it could show.",
    ]
