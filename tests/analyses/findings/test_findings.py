import json

import pandas as pd
import pytest

from audit.analyses.findings.artifacts import finding_id
from audit.analyses.findings.section import about
from audit.analyses.findings.sentences import headlines, in_the_totals
from audit.analyses.measures.section import unknowns
from tests.support import NO_PHRASES, run_steps


def audit(folder, rows, columns=("race",), **settings):
    """Audit rows of (labels..., selected, decided) as a table of counts."""
    records = [
        (*labels, result, people)
        for *labels, selected, decided in rows
        for result, people in (("yes", selected), ("no", decided - selected))
    ]
    pd.DataFrame(records, columns=[*columns, "result", "n"]).to_csv(folder / "n.csv", index=False)
    config = {
        "name": "Findings",
        "applicants": "n.csv",
        "count": "n",
        "groups": {name: name for name in columns if name != "job"},
        "stages": {"screen": {"column": "result", "passed": "yes", "failed": "no"}},
        "pooling": "off",
    }
    (folder / "audit.yaml").write_text(json.dumps(config | settings))
    return run_steps(folder / "audit.yaml", "findings").model("findings")


def cells(disparities):
    return [tuple(disparity.cell.values()) for disparity in disparities]


def test_margins_that_pass_mask_an_intersection(tmp_path):
    rows = [
        ("A", "M", 500, 1000),
        ("A", "W", 500, 1000),
        ("B", "M", 500, 1000),
        ("B", "W", 10, 100),
    ]
    found = audit(tmp_path, rows, ("race", "gender"))
    first = found.findings[0]
    assert (first.cell, first.masked) == ({"race": "B", "gender": "W"}, True)
    assert (first.compared.numerator, first.compared.denominator) == (1500, 3000)
    assert (
        "10.0% (10 of 100) passed, against 50.0% (1,500 of 3,000)"
        in headlines(found, NO_PHRASES)[1]
    )


def test_a_failing_margin_is_not_masking(tmp_path):
    rows = [("A", "M", 50, 100), ("A", "W", 50, 100), ("B", "M", 10, 100), ("B", "W", 10, 100)]
    found = audit(tmp_path, rows, ("race", "gender"))
    assert cells(found.findings) == [("B",)]
    assert not any(finding.masked for finding in found.findings)


def test_below_four_fifths_without_evidence_cannot_be_told(tmp_path):
    found = audit(tmp_path, [("A", 15, 25), ("B", 4, 10)])
    assert (found.findings, found.verdicts["cannot_tell"] > 0) == ([], True)
    assert "does not prove the hiring fair" in headlines(found, NO_PHRASES)[-1]


@pytest.mark.parametrize(
    ("rows", "findings", "between"),
    [
        (
            [("A", "x", 720, 900), ("B", "x", 80, 100), ("A", "y", 10, 100), ("B", "y", 90, 900)],
            [],
            [("B",)],
        ),
        (
            [("A", "x", 270, 300), ("B", "x", 490, 700), ("A", "y", 280, 700), ("B", "y", 60, 300)],
            [("B",)],
            [],
        ),
    ],
    ids=["totals create a gap", "totals hide a gap"],
)
def test_findings_heed_the_strata(tmp_path, rows, findings, between):
    found = audit(tmp_path, rows, ("race", "job"), strata="job", reference={"race": "A"})
    assert (cells(found.findings), cells(found.between_strata)) == (findings, between)
    assert ("where people applied" in " ".join(headlines(found, NO_PHRASES))) == bool(between)
    for finding in found.findings:
        assert finding.within_strata
        assert (finding.compared_cell, finding.compared.numerator) == (None, 550)


@pytest.mark.parametrize(
    ("shared", "ending"),
    [
        ([(70, 100), (55, 100)], "0.63–0.97), which chance could explain among so many"),
        ([(150, 300), (150, 300)], "that one comparison is not enough to clear them"),
        ([(7, 10), (6, 10)], "too uncertain to show a large gap or to rule one out"),
    ],
)
def test_a_gap_in_the_totals_says_why_it_stays_open(tmp_path, shared, ending):
    rows = [("A", "x", 800, 1000), ("B", "y", 200, 1000)]
    rows += [(race, "z", *counts) for race, counts in zip("AB", shared, strict=True)]
    rows += [(race, "w", 50, 100) for race in "CDEFGH"]
    found = audit(tmp_path, rows, ("race", "job"), strata="job")
    assert found.findings == []
    assert ending in in_the_totals(found.between_strata[0], NO_PHRASES)


@pytest.mark.parametrize(("qualified_passed", "is_said"), [(90, True), (45, False)])
def test_a_gap_is_said_to_fall_on_the_qualified_only_where_it_does(
    tmp_path, qualified_passed, is_said
):
    rows = [("A", "Y", qualified_passed, 100), ("B", "Y", 45, 100)]
    rows += [("A", "N", 600, 1000), ("B", "N", 200, 1000)]
    labels = {"stage": "screen", "column": "met", "qualified": "Y", "unqualified": "N"}
    settings = {"groups": {"race": "race"}, "qualification": labels | {"label_error": 0}}
    [finding] = audit(tmp_path, rows, ("race", "met"), **settings).findings
    notes = about(finding, run_steps(tmp_path / "audit.yaml", "tabulate_rates"))
    expected = (
        "It falls on the qualified too: at the screen stage, 55.0% (55 of 100) of the qualified "
        "were rejected, against 10.0% (10 of 100) for other applicants."
    )
    assert [note.gist for note in notes if "qualified too" in note.gist] == [expected] * is_said


def test_an_id_depends_only_on_what_the_finding_is_about():
    known = finding_id("screen", "selection", {"race": "Black", "gender": "Woman"})
    assert known == finding_id("screen", "selection", {"gender": "WOMAN", "race": "black"})
    assert known != finding_id("screen", "false_negative", {"race": "Black", "gender": "Woman"})
    cell = {"race": "Black or African American", "gender": "Woman", "career_gap": "Gap"}
    assert finding_id("screen", "false_negative", cell) == "F-3569e8a6"


SITES = [
    (race, site, 20 if (race, site) == ("B", "York") else 100, 200)
    for race in "AB"
    for site in ("Bath", "Leeds", "York")
]


def test_a_local_finding_is_one_row_of_its_table_and_explains_its_cell(tmp_path):
    [found] = audit(tmp_path, SITES, ("race", "job"), strata="job").findings
    results = run_steps(tmp_path / "audit.yaml", "tabulate_rates")
    row = results.table("listed_findings").squeeze()
    assert row[["id", "race", "job", "metrics"]].tolist() == [found.id, "B", "York", "selection"]
    assert row[["ratio", "shortfall"]].tolist() == pytest.approx([0.2, 40])
    assert pd.isna(row["since"])
    rates = results.table("rates").query("view == 'race'").fillna({"explained_by": ""})
    assert rates[["verdict", "explained_by"]].to_numpy().tolist() == [
        ["no_large_gap", ""],
        ["behind", found.id],
    ]


def test_an_old_id_resolves_and_its_action_stays_open_while_the_finding_stands(tmp_path):
    old = finding_id("screen", "selection", {"race": "B"})
    action = {"action": "Fix", "owner": "Lead", "due": "2027-01-01", "findings": [old]}
    action["test"] = {"ratio_at_least": 0.5}
    (tmp_path / "actions.yaml").write_text(json.dumps({"actions": [action]}))
    [found] = audit(tmp_path, SITES, ("race", "job"), strata="job", actions="actions.yaml").findings
    status = run_steps(tmp_path / "audit.yaml", "evaluate_actions").model("action_status")
    [result] = status.actions
    assert (result.findings, result.result, status.unanswered) == ([found.id], "not met", [])
    assert result.checks[0].low > 0.5

    repaired = [(race, site, 100, 200) for race, site, *_ in SITES]
    (tmp_path / "actions.yaml").write_text(
        json.dumps({"actions": [action | {"findings": [found.id]}]})
    )
    audit(tmp_path, repaired, ("race", "job"), strata="job", actions="actions.yaml")
    status = run_steps(tmp_path / "audit.yaml", "evaluate_actions").model("action_status")
    [check] = status.actions[0].checks
    assert (check.unit, check.observed.denominator, check.result) == ({"job": "York"}, 200, "met")


def test_a_gap_in_who_answered_is_a_warning_about_the_data(tmp_path):
    rows = [("A", "x", 360, 900), ("B", "x", 270, 750), ("", "x", 76, 350), ("A", "y", 5, 10)]
    assert audit(tmp_path, rows, ("race", "job"), strata="job").findings == []
    results = run_steps(tmp_path / "audit.yaml", "tabulate_rates", "unknowns")
    response = results.table("response").fillna({"stratum": "all"}).set_index("stratum")
    assert response.loc["x", ["rejected_answered", "rejected"]].tolist() == [1020, 1294]
    assert (response.loc["y", "rejected_response"], response.loc["all", "differs"]) == (1, True)
    share, remark = unknowns.remarks(results)
    assert "17% of applications have no answer on race" in share.text
    assert "79% of the rejected answered the question on race, against 89%" in remark.text
    assert "'0.90', '0.75–" in repr(unknowns.sections(results))
