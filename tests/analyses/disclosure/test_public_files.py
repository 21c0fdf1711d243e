"""The public folder of a whole audit."""

import shutil

import pytest
from pypdf import PdfReader

from audit.analyses.disclosure.artifacts import RELEASE
from audit.analyses.disclosure.section import remarks, to_know
from audit.documents.html import to_html
from audit.engine.declarations import Zone
from audit.engine.job import Job
from audit.errors import AuditError
from audit.reports.brief.document import compose_brief
from audit.reports.brief.steps import render_brief
from audit.runs.plan import Plan
from audit.runs.rules import ARTIFACTS, RULES
from tests.support import run_steps

PLANTED = ("zq-id", "zq-req", "zq-résumé", "Zqborn", "zq-export")
CONFIG = """
name: Planted
applicants: zq-export.csv
id: Id
person: Id
strata: Req
pooling: off
groups: {race: Race, gender: Gender, gap: Gap}
reference: {gender: Zqborn}
stages: {screen: {column: Result, passed: [In], failed: [Out]}}
qualification: {stage: screen, column: Met, qualified: [Yes], unqualified: [No]}
"""
LL144 = "ll144: {sex: gender, race: race, categories: {Zqborn: outside}"
CELLS = {
    ("White", "Man", "No"): (160, 200),
    ("White", "Woman", "No"): (150, 190),
    ("White", "Woman", "Yes"): (30, 40),
    ("Black", "Woman", "Yes"): (8, 40),
    ("Black", "Man", "No"): (40, 50),
    ("Asian", "Woman", "No"): (2, 3),
    ("White", "Zqborn", "No"): (0, 9),
    ("White", "Non-binary", "No"): (9, 12),
}


def write_audit(folder, more=""):
    people = [(*cell, n < passed) for cell, (passed, size) in CELLS.items() for n in range(size)]
    lines = [
        f"zq-id-{n},zq-req-{n % 2},{race},{gender},{gap},{'In' if passed else 'Out'},Yes,zq-résumé"
        for n, (race, gender, gap, passed) in enumerate(people)
    ]
    header = "Id,Req,Race,Gender,Gap,Result,Met,Resume"
    (folder / "zq-export.csv").write_text("\n".join([header, *lines]), encoding="utf-8")
    (folder / "audit.yaml").write_text(CONFIG + more)
    return folder / "audit.yaml"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return run_steps(write_audit(tmp_path_factory.mktemp("zq-export")), "render_brief")


def test_nothing_planted_reaches_a_public_byte(results):
    public = [path for name, path in results.inputs.items() if ARTIFACTS[name].zone is Zone.PUBLIC]
    assert sorted(path.name for path in public) == ["brief.html", "brief.pdf", "release.json"]
    pdf = PdfReader(results.inputs["brief.pdf"])
    # Every object, so that compressed streams, alternative texts and metadata are searched too.
    objects = [pdf.get_object(number) for number in range(1, pdf.trailer["/Size"])]
    inside = [getattr(one, "get_data", lambda one=one: repr(one).encode())() for one in objects]
    pages = " ".join(page.extract_text() for page in pdf.pages).encode()
    everything = b"".join([*(path.read_bytes() for path in public), *inside, pages]).lower()
    assert b"black women with a career gap" in pages.lower()
    assert "Zqborn" in results.inputs["findings"].read_text()
    for planted in PLANTED:
        for encoding in ("utf-8", "utf-16-be"):
            assert planted.lower().encode(encoding) not in everything


def test_the_brief_renders_from_the_release_alone(results, tmp_path):
    step = RULES["render_brief"]
    release = shutil.copy(results.inputs["release"], tmp_path / "release.json")
    render_brief.run(Job(None, {"release": release}, step.makes, tmp_path))
    for name in ("brief.html", "brief.pdf"):
        assert (tmp_path / name).read_bytes() == results.inputs[name].read_bytes()


def test_only_disclose_crosses_into_public():
    for step in RULES.values():
        if step.name != "disclose" and any(made.zone is Zone.PUBLIC for made in step.makes):
            assert (step.reads, step.settings) == ((RELEASE,), "")


def test_the_memo_says_what_the_brief_leaves_out(results):
    check = results.model("disclosure_check")
    assert (check.people, check.spoken_for, len(check.told)) == (544, 532, 1)
    assert [remark.text for remark in remarks(results)] == [
        "The public brief leaves out finding 2, as it rests on fewer than 11 people."
    ]
    bounds = results.table("disclosure_bounds").set_index(["cell", "measure"])
    assert bounds.loc[("Zqborn", "selected"), ["count", "low", "high"]].tolist() == [0, 0, 9]
    assert bounds.loc[("Black · Woman", "selected"), ["count", "low", "high"]].tolist() == [
        8,
        8,
        15,
    ]


@pytest.mark.parametrize("name", ["Audit of zq-id-17", "Audit of the Zqborns"])
def test_a_name_that_points_to_an_applicant_stops_the_run(tmp_path, name):
    config = write_audit(tmp_path)
    config.write_text(config.read_text().replace("Planted", name))
    with pytest.raises(AuditError, match=f'In the config, name, "{name}"'):
        run_steps(config, "disclose")


@pytest.mark.parametrize(
    ("more", "is_named"),
    [("", False), ("disclosure: {publishable: gender}", True), ("person: Candidate", False)],
)
def test_where_rows_may_not_be_people_nobodys_own_words_are_printed(tmp_path, more, is_named):
    rows = [f"{n},{('Man', 'Woman')[n % 2]},{('In', 'Out')[n % 4 // 2]}" for n in range(400)]
    lines = ["Candidate,Gender,Result", *rows, *["Pat,Zqborn with HIV,Out"] * 14]
    (tmp_path / "export.csv").write_text("\n".join(lines))
    (tmp_path / "audit.yaml").write_text(
        "name: Case\napplicants: export.csv\npooling: off\ngroups: {gender: Gender}\n"
        f"stages: {{screen: {{column: Result, passed: [In], failed: [Out]}}}}\n{more}"
    )
    results = run_steps(tmp_path / "audit.yaml", "disclose")
    brief = to_html(compose_brief(results.model("release")))
    assert ("Zqborn" in brief) == is_named
    assert (
        ("fewer than 11 people" in brief) == ("Sizes count people" in brief) == ("person" in more)
    )
    assert any("Set person" in line for line in to_know(results)) == (not more)


def test_only_lines_written_for_the_public_are_printed_and_the_run_says_which_lack_one(tmp_path):
    (tmp_path / "actions.yaml").write_text(
        "actions:\n"
        "  - {action: Call zq-id-17., owner: Head of hiring, due: 2027-03-31, test: {gap_under: 5,"
        "     cell: {race: White}, stage: screen, metric: selection}}\n"
        "  - {action: Call the Zqborns., public: We will call people back., owner: HR,"
        "     due: 2027-01-31}\n"
        "feedback: [{source: Zq panel, said: Zq was rejected., changed: Zq is called.}]"
    )
    results = run_steps(write_audit(tmp_path, "actions: actions.yaml"), "disclose")
    brief = to_html(compose_brief(results.model("release")))
    assert "zq" not in results.inputs["release"].read_text().lower()
    for words in ("We will call people back.", "Head of hiring", "March 31", "5 points", "Status"):
        assert words in brief
    assert "no words for action 1 and feedback item 1." in to_know(results)[-1]


def test_the_statutory_summarys_words_are_checked_too(tmp_path):
    more = "ll144: {sex: gender, race: race, publish: true, data_source: All but zq-id-17}"
    with pytest.raises(AuditError, match=r"ll144\.data_source.*an applicant's id"):
        run_steps(write_audit(tmp_path, more), "disclose")


@pytest.mark.parametrize(("header", "listed"), [("Last Name", ""), ("Who", "Who")])
def test_applicants_names_are_read_from_the_export(tmp_path, header, listed):
    config = write_audit(
        tmp_path, f"employer: Friends of Okonkwo\ndisclosure: {{names: [{listed}]}}"
    )
    export = tmp_path / "zq-export.csv"
    export.write_text(
        export.read_text().replace("Resume", header).replace("zq-résumé", "Okonkwo", 1)
    )
    with pytest.raises(AuditError, match=r"an applicant's name \(Okonkwo\)"):
        run_steps(config, "disclose")


def test_with_no_brief_nothing_is_public_but_a_statutory_summary_that_is_asked_for(tmp_path):
    def public(more):
        config = write_audit(tmp_path, "disclosure: {brief: false}\n" + more)
        return config, {one.file for one, _ in Plan(config).delivered() if one.zone is Zone.PUBLIC}

    assert public("")[1] == set()
    config, files = public(LL144 + ", publish: true}")
    assert files == {"release.json", "ll144.html", "ll144.pdf"}
    release = run_steps(config, "disclose").model("release")
    assert release.ll144
    assert (release.findings, release.tables, release.accountability) == ([], [], None)


def test_the_statutory_tables_stay_out_unless_asked_for(tmp_path):
    results = run_steps(write_audit(tmp_path, LL144 + "}"), "disclose")
    assert results.model("release").ll144 is None
    assert "Non-binary" in results.inputs["release"].read_text()


def test_the_brief_adds_no_label_to_what_published_statutory_tables_expose(tmp_path):
    config = write_audit(tmp_path, LL144 + ", publish: true}")
    results = run_steps(config, "disclose")
    assert "Non-binary" not in results.inputs["release"].read_text()
    exposed = results.model("disclosure_check").exposed_by_ll144
    assert "White with a sex that is unknown or outside the categories, 9 of 21 selected" in exposed
    assert "summary exposes: Asian and Woman, 2 of 3 selected" in remarks(results)[-1].text


def test_no_value_of_a_breakdown_column_is_published_even_in_typed_text(tmp_path):
    config = write_audit(tmp_path, "breakdown: [Recruiter]\nactions: actions.yaml")
    export = tmp_path / "zq-export.csv"
    text = export.read_text().replace("Resume", "Recruiter").replace("zq-résumé", '"Zqson, Pat"')
    export.write_text(text)
    plan = "actions: [{action: Train Pat Zqson., public: %s, owner: HR, due: 2027-01-31}]"
    (tmp_path / "actions.yaml").write_text(plan % "We will train one recruiter.")
    assert "Zqson" not in run_steps(config, "disclose").inputs["release"].read_text()
    (tmp_path / "actions.yaml").write_text(plan % "We will train Pat Zqson.")
    with pytest.raises(AuditError, match=r"a breakdown column \(Zqson, Pat\)"):
        run_steps(config, "disclose")


def test_the_run_points_out_a_small_standard_group_in_your_words(tmp_path):
    config = write_audit(tmp_path, "employer: Friends of Asians and Black people")
    [note] = [line for line in to_know(run_steps(config, "disclose")) if "Your words" in line]
    assert "name “Asian”, an answer that only a few" in note
