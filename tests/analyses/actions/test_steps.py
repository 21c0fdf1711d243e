import pytest

from audit.commands import check
from audit.errors import AuditError
from audit.runs.plan import Plan
from audit.stats.search.results import finding_id
from benchmarks.in_process import run_steps
from tests.analyses.labels.audits import CONFIG, applicants, write_audit


def rerun_after(folder, file, text):
    keys = "rubric: rubric.md, reviews: reviews.csv"
    config = write_audit(folder, applicants(A=2), keys, CONFIG + "actions: a.yaml\n", reviews="")
    (folder / "a.yaml").write_text("")
    before = Plan(config).steps
    (folder / file).write_text(text)
    return {name for name, step in Plan(config).steps.items() if step.folder != before[name].folder}


def test_editing_actions_recomputes_no_analysis(tmp_path):
    changed = rerun_after(tmp_path, "a.yaml", "next_evaluation: 2027-03-31")
    assert "evaluate_actions" in changed
    assert not changed & {"list_re_reviews", "findings", "compose_analyses"}


def test_editing_the_rubric_recounts_nobody(tmp_path):
    changed = rerun_after(tmp_path, "rubric.md", "Something else")
    assert "compose_analyses" in changed
    assert not changed & {"adjudicate", "join_labels", "count_cells"}


def test_adjudication_does_not_depend_on_the_export(tmp_path):
    changed = rerun_after(tmp_path, "export.csv", "Something else")
    assert "join_labels" in changed
    assert not changed & {"adjudicate", "list_disagreements"}


NORTH = finding_id("screen", "selection", {"gender": "Female"}, {"Site": "North"})


def two_sites(tmp_path, found, done="", harmed=()):
    rows = [
        f"{site},2026-0{month}-01,{gender},{result}"
        for site in ("North", "South")
        for month in (1, 4)
        for gender in ("Female", "Male")
        for result in (
            ("Pass", *["Fail"] * 19) if (site, gender) == harmed else ("Pass", "Fail") * 10
        )
        * 3
    ]
    (tmp_path / "export.csv").write_text("\n".join(["Site,Applied,Gender,Screen", *rows]))
    (tmp_path / "a.yaml").write_text(f"""
actions:
  - action: Add a second reader.
    findings: [{found}]
    owner: Head of hiring
    due: 2026-02-01
    test: {{ratio_at_least: 0.8, against: others}}
    {done}
""")
    (tmp_path / "audit.yaml").write_text("""
name: Two sites
applicants: export.csv
by: [Site]
period: {column: Applied}
groups: {gender: Gender}
stages: {screen: {column: Screen, passed: [Pass], failed: [Fail]}}
actions: a.yaml
""")
    return tmp_path / "audit.yaml"


@pytest.mark.parametrize("done", ["", "done: 2026-02-01"])
def test_check_accepts_an_action_about_one_unit(tmp_path, capsys, done):
    check.run(two_sites(tmp_path, NORTH, done))
    assert capsys.readouterr().out.endswith("No problems found.\n")


def test_check_refuses_a_mistyped_id_as_a_run_does(tmp_path):
    config = two_sites(tmp_path, NORTH[:-1] + "01"[NORTH[-1] == "0"], harmed=("North", "Female"))
    for attempt in (check.run, lambda path: run_steps(path, "evaluate_actions")):
        with pytest.raises(AuditError, match=f"Did you mean {NORTH}"):
            attempt(config)
