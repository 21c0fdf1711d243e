import json

import pytest

from audit.analyses.history import section
from audit.analyses.history.comparison import compare
from audit.analyses.history.snapshots import snapshot_of_results
from tests.analyses.actions.test_since_done import HARMED, audit, harsh_recruiter

FAIR, STEPS = ("2027-02-01", "York", 300, 500), ("tabulate_rates", "tabulate_units")


@pytest.fixture(scope="module")
def before(tmp_path_factory):
    return snapshot_of_results(audit(tmp_path_factory.mktemp("before"), HARMED, "", STEPS)[1])


@pytest.mark.parametrize(
    ("batches", "done", "status", "verdict"),
    [
        ([*HARMED, FAIR], "", "ended", "fixed"),
        ([FAIR], "", "no longer a finding", "fixed"),
        ([("2027-02-01", "York", 12, 20)], "", "cannot tell", "too early to tell"),
        ([*HARMED, ("2027-02-01", "York", 9, 20)], "", "still a finding", "too early to tell"),
        ([*HARMED, ("2027-02-01", "York", 200, 500)], "", "still a finding", "still there"),
        ([("2027-02-01", "York", 2600, 5000)], "", "still a finding", "still there"),
        ([("2027-01-10", "York", 100, 500), FAIR], "2027-01-20", "still a finding", "fixed"),
    ],
    ids=["added", "alone", "few", "few added", "as it was", "narrower", "since its action"],
)
def test_a_finding_is_judged_by_what_followed_it(before, tmp_path, batches, done, status, verdict):
    _, results = audit(tmp_path, batches, done, STEPS)
    changes = compare(before, snapshot_of_results(results))
    [change] = changes.findings
    assert (change.status, change.fate.verdict) == (status, verdict)
    assert change.fate.since == (done or "2026-10-01")
    results.inputs["changes"] = tmp_path / "changes.json"
    results.inputs["changes"].write_text(json.dumps(changes.model_dump()))
    [remark] = section.remarks(results)
    assert verdict in remark.text
    is_kept = (status, verdict) == ("still a finding", "fixed")
    assert ("This memo still lists finding 1" in remark.text) == is_kept
    assert "the gap for women at the screen stage" in remark.text.lower()


def test_a_finding_that_had_ended_is_judged_by_all_since_its_end(tmp_path):
    ended = snapshot_of_results(audit(tmp_path, [*HARMED, FAIR], "", STEPS)[1])
    [change] = compare(ended, ended).findings
    assert (change.fate.verdict, change.fate.since) == ("fixed", "2026-10-01")


@pytest.mark.parametrize(("since", "verdict"), [((60, 300), "still there"), ((180, 300), "fixed")])
def test_a_concentrated_gap_is_judged_where_it_fell(tmp_path, since, verdict):
    before, after = (
        snapshot_of_results(harsh_recruiter(tmp_path / name, later, steps=STEPS)[1])
        for name, later in (("before", None), ("after", since))
    )
    [change] = compare(before, after).findings
    assert (change.fate.verdict, change.fate.among) == (verdict, {"Recruiter": ["Lee"]})
