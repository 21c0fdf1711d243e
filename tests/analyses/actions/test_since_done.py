import datetime
import json

import numpy as np
import pandas as pd
import pytest
import yaml

from audit.analyses.actions import section
from audit.analyses.actions.artifacts import Subject
from audit.analyses.actions.drafts import draft_actions
from audit.analyses.actions.verification import AuditData
from audit.analyses.drivers import section as drivers
from audit.analyses.findings.artifacts import finding_id
from audit.analyses.findings.sentences import cost
from audit.errors import AuditError
from benchmarks.employer import BASE, simulate
from tests.support import run_steps

WOMEN = finding_id("screen", "selection", {"gender": "Woman"})
HARMED = [(day, "York", 200, 500) for day in ("2026-02-01", "2026-05-01", "2026-08-01")]


def audit(folder, batches, done="2027-01-01", steps=(), **settings):
    """Each batch is a day, a site, how many women pass and how many apply. 60% of men pass."""
    rows = [
        (day, site, gender, "pass" if n < passes else "fail")
        for day, site, women, size in batches
        for gender, passes in (("Woman", women), ("Man", 0.6 * size))
        for n in range(size)
    ]
    table = pd.DataFrame(rows, columns=["applied", "site", "gender", "screen"])
    return audit_of(folder, table, {"ratio_at_least": 0.8}, done, steps, by=["site"], **settings)


def audit_of(folder, table, test, done, steps, **settings):
    table.to_csv(folder / "export.csv", index=False)
    action = {"action": "Add a reader", "owner": "Lead", "due": "2027-01-01", "done": done}
    action |= {"findings": [WOMEN], "test": test}
    (folder / "actions.yaml").write_text(json.dumps({"actions": [action]}))
    config = {"name": "Case", "date": "2027-09-01", "applicants": "export.csv", "pooling": "off"}
    config |= {"groups": {"gender": "gender"}, "period": {"column": "applied"}}
    config["stages"] = {"screen": {"column": "screen", "passed": ["pass"], "failed": ["fail"]}}
    config |= {"actions": "actions.yaml", **settings}
    (folder / "audit.yaml").write_text(json.dumps({k: v for k, v in config.items() if v}))
    results = run_steps(folder / "audit.yaml", "evaluate_actions", *steps)
    return results.model("action_status").actions[0], results


def test_a_real_fix_is_met_in_the_memo_and_the_brief_beside_the_finding_it_ended(tmp_path):
    fixed = [*HARMED, ("2027-02-01", "York", 300, 500)]
    action, results = audit(tmp_path, fixed, steps=["disclose"])
    assert results.model("findings").answering(WOMEN)
    assert (action.result, action.overdue) == ("met", False)
    assert (action.checks[0].observed.denominator, action.since_done[0].ratio) == (500, 1)
    [public] = results.model("release").accountability.actions
    assert (public.goals[0].result, public.overdue) == ("met", False)


def test_earlier_fair_years_do_not_carry_a_token_fix(tmp_path):
    fair = [(f"{year}-02-01", "York", 3000, 5000) for year in (2024, 2025)]
    action, _ = audit(tmp_path, [*fair, *HARMED, ("2027-02-01", "York", 200, 500)])
    assert (action.result, action.overdue) == ("not met", True)


def test_the_day_divides_a_period(tmp_path):
    batches = [("2027-02-14", "York", 100, 500), ("2027-02-15", "York", 240, 400)]
    action, _ = audit(tmp_path, batches, done="2027-02-15")
    assert (action.result, action.checks[0].observed.denominator) == ("met", 400)


@pytest.mark.parametrize("since", [[], [("2027-02-01", "York", 12, 20)]])
def test_too_few_since_is_no_failure_and_says_how_many_more(tmp_path, since):
    action, results = audit(tmp_path, [*HARMED, *since])
    assert (action.result, action.overdue) == ("not enough data", False)
    assert 150 < action.more_needed < 250
    [note] = section.about(results.model("findings").findings[0], results)
    assert f"about {action.more_needed} more applications" in note.gist


def test_a_smaller_gap_that_is_plain_since_keeps_the_action_open(tmp_path):
    action, _ = audit(tmp_path, [*HARMED, ("2027-02-01", "York", 2600, 5000)])
    [check] = action.checks
    assert check.low > 0.8
    assert (action.result, check.result) == ("not met", "not met")


def test_other_sites_do_not_clear_the_one_where_the_gap_was(tmp_path):
    leeds = [(day, "Leeds", 300, 500) for day in ("2026-02-01", "2026-08-01", "2027-02-01")]
    action, _ = audit(tmp_path, [*HARMED, *leeds, ("2027-02-01", "York", 4, 10)])
    results = [(check.unit, check.result) for check in action.checks]
    assert results == [({}, "met"), ({"site": "York"}, "not enough data")]


def test_an_ended_gap_with_no_done_date_is_tested_on_its_own_dates(tmp_path):
    later = [(day, "York", 300, 500) for day in ("2027-02-01", "2027-05-01")]
    action, _ = audit(tmp_path, [*HARMED, *later], done="")
    [check] = action.checks
    assert (check.until, check.observed.denominator) == ("2026-09-30", 1500)
    assert action.result == "not met"


def test_without_dates_a_done_action_is_not_judged(tmp_path):
    action, results = audit(tmp_path, HARMED, steps=["list_re_reviews"], period=None)
    assert (action.result, action.more_needed) == ("not enough data", None)
    assert any("dates" in remark.text for remark in section.remarks(results))


@pytest.mark.parametrize(("target", "limit"), [("ratio_at_least", 0.8), ("gap_under", 0.05)])
def test_as_many_more_as_it_asks_for_usually_meet_the_test(target, limit):
    rng = np.random.default_rng(0)
    black = Subject(finding=None, stage="screen", metric="selection", cell={"race": "Black"})

    def check(people, done):
        employer = simulate(rng, shape=BASE, people=people)
        rows, taxonomy = employer.applications, employer.taxonomy
        records = rows, rows[list(taxonomy.groups)], rows[["screen"]]
        evidence = AuditData.split_at([done], taxonomy, *records)
        return evidence.check(black, target, limit, None, done)

    needed = check(10_000, datetime.date(2030, 1, 1)).more_needed
    results = [check(int(needed / 0.18), datetime.date(2020, 1, 1)).result for _ in range(40)]
    assert 26 <= results.count("met") <= 38


def harsh_recruiter(folder, since, earlier=True, steps=(), **test):
    """Of twelve recruiters, Lee passed a third as many women. `since` is Lee's (passed, seen)."""
    lee = {"2026-02-01": (60, 300), "2026-08-01": (60, 300)} if earlier else {}
    rows = [
        (day, name, gender, "pass" if n < passed else "fail")
        for day, (women, seen) in (lee | ({"2027-02-01": since} if since else {})).items()
        for name in ("Lee", *"ABCDEFGHIJK")
        for size in [seen if name == "Lee" else 300]
        for gender, passed in (("Woman", women if name == "Lee" else 190), ("Man", 0.6 * size))
        for n in range(size)
    ]
    folder.mkdir(exist_ok=True)
    table = pd.DataFrame(rows, columns=["applied", "Recruiter", "gender", "screen"])
    test = {"ratio_at_least": 0.8, **test}
    return audit_of(folder, table, test, "2027-01-01", steps, breakdown=["Recruiter"])


@pytest.mark.parametrize(
    ("since", "result"),
    [((60, 300), "not met"), ((180, 300), "met"), ((48, 90), "not enough data"), ((1, 5), "met")],
    ids=["goes on", "mended", "too few", "relieved of the work"],
)
def test_the_total_does_not_clear_the_recruiter_that_a_gap_fell_on(tmp_path, since, result):
    action, results = harsh_recruiter(tmp_path, since, steps=["disclose"])
    assert results.model("findings").answering(WOMEN).worst == {"Recruiter": ["Lee"]}
    assert action.result == result
    [public] = results.model("release").accountability.actions
    [goal] = public.goals
    assert (goal.result or "not enough data", goal.in_part) == (result, since != (1, 5))
    assert "Lee" not in results.model("release").model_dump_json()


def test_the_drafted_test_finds_that_recruiter_in_an_export_of_later_applications(tmp_path):
    _, results = harsh_recruiter(tmp_path / "before", None)
    [entry] = yaml.safe_load(draft_actions(results.model("findings").findings))["actions"]
    for since, result in (((45, 100), "not enough data"), ((180, 300), "met")):
        action, results = harsh_recruiter(tmp_path, since, earlier=False, **entry["test"])
        assert not results.model("findings").answering(WOMEN)
        assert (action.result, action.since_done[0].observed.denominator) == (result, since[1])


@pytest.mark.parametrize(
    ("where", "words"),
    [
        ({"Recruiter": "Leee"}, 'Did you mean "Lee"'),
        ({"Recruiter": ["Lee", "Kmi"]}, 'has the Recruiter "Kmi"'),
        ({"Team": "Lee"}, "not a column under by"),
    ],
)
def test_a_place_that_the_export_lacks_is_refused(tmp_path, where, words):
    with pytest.raises(AuditError, match=words):
        harsh_recruiter(tmp_path, (180, 300), where=where)


def test_two_recruiters_who_share_a_gap_are_named_together(tmp_path):
    rows = [
        ("2026-02-01", name, gender, "pass" if n < passed else "fail")
        for name in ("Lee", "Kim", *"ABCDEFGHIJ")
        for gender, passed in (("Woman", 195 if len(name) == 1 else 60), ("Man", 180))
        for n in range(300)
    ]
    table = pd.DataFrame(rows, columns=["applied", "Recruiter", "gender", "screen"])
    test, steps = {"ratio_at_least": 0.8}, ["find_drivers"]
    _, results = audit_of(tmp_path, table, test, "", steps, breakdown=["Recruiter"])
    notes = drivers.about(results.model("findings").answering(WOMEN), results)
    [cause] = [note.gist for note in notes if note.aspect == "driver"]
    assert all(words in cause for words in ("“Lee”", "“Kim”", "which have 17%"))


def test_the_memo_sizes_a_concentrated_gap_where_it_fell(tmp_path):
    _, results = harsh_recruiter(tmp_path, (60, 300), steps=["find_drivers", "list_re_reviews"])
    found = results.model("findings").answering(WOMEN)
    assert "about a third as often as others. At an even rate there, about 180 more" in cost(found)
    rejected = results.table("rejected_in_findings").query("finding == @found.id")
    assert rejected["where_clearest"].sum() == 720
    assert "Find a stronger remedy than action 1" in section.remarks(results)[0].text
