import json
import re
from pathlib import Path

import pytest

from audit.analyses.intake.population import read_population
from audit.commands import check, init
from audit.config.loading import load_config
from audit.config.reference import generated_files
from audit.errors import AuditError
from tests.analyses.intake.audits import write_audit
from tests.support import run_steps

EXPORTS = {
    "columns": """App ID,Race: self-described,Sex,Screen Result,Interviewed?
1,"Black, #1",F,Advance,Yes
2,White,M,Not selected,
3,White,M,Advance,No""",
    "furthest": """application_id,race,gender,current_stage,status
1,Asian,Female,Interview,hired
2,White,Male,Application Review,rejected
3,White,Male,Interview,rejected""",
    "negative": """ID,Race,Marital Status,Screened Out,Rejected at Interview
1,Asian,Single,No,No
2,White,Married,Yes,
3,White,Single,No,Yes""",
    "history": """candidate_id,race,gender,status,changed_on
1,Asian,Female,NEW,2026-01-01
1,Asian,Female,INTERVIEW,2026-01-04
1,Asian,Female,HIRED,2026-01-09
2,White,Male,REJECTED,2026-01-02
3,White,Male,INTERVIEW,2026-01-02
3,White,Male,REJECTED,2026-01-05""",
}


@pytest.mark.parametrize("layout", EXPORTS)
def test_a_draft_reads_its_export_and_marks_what_means_selected(tmp_path, layout):
    (tmp_path / "an export.csv").write_text(EXPORTS[layout])
    config = tmp_path / "audits" / "audit.yaml"
    init.run([tmp_path / "an export.csv"], output=config)
    outcomes = read_population(load_config(config)).outcomes
    assert outcomes.to_numpy().tolist() == [
        ["selected", "selected"],
        ["rejected", "not_reached"],
        ["selected", "rejected"],
    ]
    passed = [line for line in config.read_text().splitlines() if line.strip().startswith("passed")]
    assert passed
    assert all("# GUESS" in line for line in passed)
    with pytest.raises(AuditError, match="exists already"):
        init.run([tmp_path / "an export.csv"], output=config)


def test_a_draft_tells_withdrawals_from_rejections_and_reads_the_gaps_unit(tmp_path):
    (tmp_path / "export.csv").write_text(
        """application_id,Gap (years),current_stage,status,rejection_reason.type.name
        1,1,Interview,hired,
        2,2,Interview,rejected,They rejected us
        3,0,Interview,rejected,We rejected them"""
    )
    init.run([tmp_path / "export.csv"], output=tmp_path / "audit.yaml")
    config = load_config(tmp_path / "audit.yaml")
    outcomes = read_population(config).outcomes
    assert outcomes["interview"].tolist() == ["selected", "withdrew", "rejected"]
    assert config.groups["career_gap"].over == pytest.approx(14 / 12, abs=0.01)


def test_check_reports_every_problem_at_once(tmp_path):
    config = write_audit(
        tmp_path,
        "ID,Gap,Result\n1,long,Pass\n1,2,On Hold",
        {"reviews.csv": "id,reviewer,verdict\n1,A,perhaps so"},
        id="ID",
        groups="{gap: {column: Gap, over: 14}}",
        qualification="{stage: screen, reviews: reviews.csv}",
    )
    with pytest.raises(AuditError) as raised:
        check.run(config)
    for part in ("4 problems", "share an id", '"long"', '"On Hold"', "perhaps so"):
        assert part in str(raised.value)


def test_check_shows_cell_sizes_and_writes_nothing(tmp_path, capsys):
    check.run(write_audit(tmp_path, "Race,Result\n" + "White,Pass\n" * 30 + "Black,Fail"))
    assert "1  Black  (sparse)\n        30  White\n" in capsys.readouterr().out
    assert sorted(path.name for path in tmp_path.iterdir()) == ["audit.yaml", "export.csv"]


def _asking(folder, black_passed, question="{cell: {race: black}, why: A complaint}", **more):
    rows = ["White,Pass", "White,Fail"] * 200 + ["Asian,Pass"]
    rows += ["Black,Pass"] * black_passed + ["Black,Fail"] * (100 - black_passed)
    return write_audit(folder, "\n".join(["Race,Result", *rows]), questions=f"[{question}]", **more)


def test_check_says_what_a_question_could_detect_whatever_its_answer(tmp_path, capsys):
    said = []
    for passed in (5, 50):
        check.run(config := _asking(tmp_path, passed))
        said.append(re.findall(r"Question 1: .*\n.*", capsys.readouterr().out))
    highest = run_steps(config, "findings").table("questions")["detectable_ratio"].item()
    assert 0.6 < highest < 0.8
    assert said[0] == said[1]
    assert "Black applicants, against everyone else" in said[0][0]
    assert f"at most {highest:.0%} as often" in said[0][0]


def test_check_says_when_a_question_is_too_narrow(tmp_path, capsys):
    check.run(_asking(tmp_path, 50, "{cell: {race: Asian}, why: A complaint}"))
    assert "too few for any gap to be found" in capsys.readouterr().out


def test_check_refuses_the_labels_and_the_size_that_a_run_would(tmp_path, monkeypatch):
    (tmp_path / "t.csv").write_text("race,theme,application field,recruited,paid\nBlak,a,b,c,d")
    with pytest.raises(AuditError, match=r'(?s)2 problems.*race is "Blck".*"Blak" in'):
        check.run(_asking(tmp_path, 50, "{cell: {race: Blck}, why: A plan}", interviews="t.csv"))
    with pytest.raises(AuditError, match='nobody has the label "Blak"'):
        check.run(_asking(tmp_path, 50, "", simulation="{affected: {race: Blak}}"))
    monkeypatch.setattr("audit.stats.search.limits.MOST_ENTRIES", 2)
    with pytest.raises(AuditError, match="The search would"):
        check.run(_asking(tmp_path, 50, ""))


def test_a_drafts_question_works_once_it_is_filled_in(tmp_path, capsys):
    rows = ["Black,Woman,Advance", "White,Man,Reject", "White,Woman,Advance", "Black,Woman,Reject"]
    (tmp_path / "e.csv").write_text("\n".join(["Race,Gender,Screen Result", *rows * 30]))
    init.run([tmp_path / "e.csv"], output=(config := tmp_path / "a.yaml"))
    text = re.sub(r"# (questions:|  - cell|    why)", r"\1", config.read_text())
    config.write_text(text.replace("race: LABEL, gender: LABEL", "race: Black, gender: Woman"))
    check.run(config)
    assert "Question 1: Black women, against" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"views": "[[rase]]"}, 'Did you mean "race"'),
        ({"demographics": "eeo.csv"}, "add id"),
        ({"stages": "{s: {column: R, passed: A, failed: a}}"}, "two meanings"),
        ({"stages": "{s: {score: R}}"}, "at_least or at_most"),
        ({"stages": "{s: {reached: R}}"}, "progress or status_history"),
        ({"period": "{column: On, from: 03/04/2026}"}, "year-month-day"),
    ],
)
def test_a_contradictory_config_is_refused(tmp_path, settings, message):
    with pytest.raises(AuditError, match=message):
        load_config(write_audit(tmp_path, "", **settings))


def test_the_reference_has_every_key_of_the_schema():
    files = generated_files()
    page = files["reference/config.md"]
    for section in json.loads(files["config.schema.json"])["$defs"].values():
        for key, field in section.get("properties", {}).items():
            meaning = " ".join(field["description"].split())
            assert re.search(rf"\| `{key}` \|.*{re.escape(meaning)}", page), key


def test_the_schema_and_reference_are_current():
    docs = Path(__file__).parents[3] / "docs"
    stale = [name for name, text in generated_files().items() if (docs / name).read_text() != text]
    assert not stale, "Run: uv run python -m audit.config.reference docs"


NAMED = "Id,candidate_name,Race,Years of experience,Result\n" + "".join(
    f"A-{n},{['Ada Obi', 'Li Wei'][n % 2]},{['Asian', 'White'][n % 2]},{n % 20},"
    f"{['Pass', 'Fail', 'Fail'][n % 3]}\n"
    for n in range(200)
)


def test_a_draft_offers_job_related_factors_and_never_a_name_as_a_group(tmp_path):
    (tmp_path / "export.csv").write_text(NAMED)
    init.run([tmp_path / "export.csv"], output=tmp_path / "audit.yaml")
    draft = (tmp_path / "audit.yaml").read_text()
    assert "# controls: [Years of experience]" in draft
    assert "Ada Obi" not in draft


@pytest.mark.parametrize(
    ("entry", "problem"),
    [
        ("public: Call back Ada Obi.", "an applicant's name"),
        (
            "test: {cell: {race: Asain}, stage: screen, metric: selection, ratio_at_least: 0.8}",
            'nobody in this audit has the race "Asain"',
        ),
    ],
)
def test_check_refuses_the_actions_that_a_run_would(tmp_path, entry, problem):
    files = {"actions.yaml": f"actions: [{{action: Act, owner: Head, due: 2027-03-01, {entry}}}]"}
    with pytest.raises(AuditError, match=problem):
        check.run(write_audit(tmp_path, NAMED, files, id="Id", actions="actions.yaml"))
