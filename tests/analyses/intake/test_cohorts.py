import pytest

from audit.analyses.intake.cohorts import count_cohort
from audit.analyses.intake.section import cohorts, population, taxonomy
from audit.config.loading import load_config
from audit.documents.blocks import Facts, Table
from audit.errors import AuditError
from tests.analyses.intake.audits import Read, refusal, write_audit
from tests.support import run_steps

APPLICANTS = "ID,Race,Result,Source,Met\n1,Black,Pass,Web,\n2,White,Fail,Web,\n3,White,Pass,Web,\n"
RECRUITS = "4,BLACK,Fail,Study,Y\n5,BLACK,Pass,Study,Y\n6,Asian,Fail,Study,N\n"
COHORTS = """{
  recruits: {where: {Source: Study}, label: {column: Met, qualified: Y, unqualified: N}},
  panel: {kind: panel, file: panel.csv, groups: {race: Background}}}"""
PANEL = {"panel.csv": "Background,Result\nAsian,Pass\nAsian,Fail\nAsian,Fail"}


def tables(module, results):
    return [block for block in module.sections(results)[0].blocks if isinstance(block, Table)]


def test_cohorts_have_their_own_rates_and_change_no_applicant_figure(tmp_path):
    plain = run_steps(write_audit(tmp_path / "a", APPLICANTS, id="ID"), "estimate_rates")
    config = write_audit(tmp_path / "b", APPLICANTS + RECRUITS, PANEL, id="ID", cohorts=COHORTS)
    results = run_steps(config, "estimate_rates", "count_cohorts")
    for name in ("counts", "taxonomy", "raw_rates"):
        assert results.inputs[name].read_bytes() == plain.inputs[name].read_bytes()
    rates = results.table("cohort_rates").query("view == ''")
    assert rates[["cohort", "metric", "numerator", "denominator"]].to_numpy().tolist() == [
        ["recruits", "selection", 1, 3],
        ["recruits", "false_negative", 1, 2],
        ["panel", "selection", 1, 3],
    ]
    assert [table.rows[0][1] for table in tables(cohorts, results)] == [
        "1 of 3",
        "1 of 2",
        "1 of 3",
    ]
    assert [row[1] for row in tables(population, results)[0].rows] == ["3", "3", "6"]


def test_with_a_panel_the_export_need_not_hold_attributes(tmp_path):
    panel = "{p: {kind: panel, file: panel.csv}}"
    read = Read(tmp_path, "ID,Result\n1,Pass", PANEL, cohorts=panel, reference="{race: Asian}")
    assert read["race"] == ["Missing"]
    assert 'no column "Race"' in read.account.notes[0]


@pytest.mark.parametrize(
    ("panel", "message"),
    [
        ("Rase,Result,People\nAsian,Pass,9", 'no column "Race". Did you mean "Rase"'),
        ("Race,Result,Peopel\nAsian,Pass,9", 'no column "People", but has "Peopel"'),
    ],
)
def test_a_misspelt_header_in_a_panel_stops_the_run(tmp_path, panel, message):
    settings = {"cohorts": "{p: {kind: panel, file: panel.csv}}", "count": "People"}
    config = write_audit(tmp_path, "Result,People\nPass,3", {"panel.csv": panel}, **settings)
    with pytest.raises(AuditError, match=f"Cohort p: panel.csv has {message}"):
        count_cohort(load_config(config), "p")


def test_a_panel_of_single_people_needs_no_count(tmp_path):
    settings = {"cohorts": "{p: {kind: panel, file: panel.csv}}", "count": "People"}
    panel = {"panel.csv": "Race,Result\nAsian,Pass\nAsian,Fail"}
    config = write_audit(tmp_path, "Result,People\nPass,3", panel, **settings)
    assert count_cohort(load_config(config), "p").account.people == 2


def test_a_panel_does_not_excuse_a_misspelt_header_in_the_export(tmp_path):
    settings = {"cohorts": "{p: {kind: panel, file: panel.csv}}", "groups": "{sex: Gender}"}
    message = refusal(tmp_path, "Gendre,Result\nMan,Pass", PANEL, **settings)
    assert 'export.csv has no column "Gender", but has "Gendre"' in message
    assert Read(tmp_path, "Grade,Result\nB,Pass", PANEL, **settings)["sex"] == ["Missing"]


def test_beside_a_demographics_file_every_part_needs_the_other_groups(tmp_path):
    files = {"more.csv": "ID,Rase,Result\n2,Black,Fail", "sex.csv": "ID,Sex\n1,Man\n2,Woman"}
    settings = {"applicants": "[export.csv, more.csv]", "demographics": "sex.csv", "id": "ID"}
    settings["groups"] = "{race: Race, sex: Sex}"
    message = refusal(tmp_path, "ID,Race,Result\n1,White,Pass", files, **settings)
    assert 'more.csv has no column "Race"' in message


def test_the_appendix_prints_the_rationale_and_what_was_recoded(tmp_path):
    groups = "{race: {column: Race, rename: {White: European}, rationale: Asked by law.}}"
    results = run_steps(write_audit(tmp_path, APPLICANTS, groups=groups), "count_cells")
    assert Facts([("Rationale", "Asked by law.")]) in taxonomy.sections(results)[0].blocks
    row = tables(taxonomy, results)[0].rows[1]
    assert row == ["European", "2", "66.7%", "Sparse. Includes “White” (2)."]
