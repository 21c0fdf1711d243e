import datetime
import re
from pathlib import Path

import pytest

from audit.analyses.actions.drafts import draft_actions
from audit.analyses.actions.evaluation import Evaluation
from audit.analyses.actions.plan import ActionPlan
from audit.analyses.actions.verification import AuditData
from audit.analyses.findings.artifacts import Disparity, Findings, Observed, finding_id
from audit.cells import GapGroup
from audit.config.loading import load_yaml
from audit.errors import AuditError
from tests.counted import counted, decisions

BLACK = finding_id("screen", "selection", {"race": "Black"})
TODAY = datetime.date(2027, 1, 1)


def observed(rate, low=0, high=1):
    return Observed(numerator=0, denominator=0, rate=rate, low=low, high=high)


def finding(own=0.3, other=0.6, **more):
    size = "large" if own < 0.8 * other else "moderate"
    about = {"id": BLACK, "stage": "screen", "metric": "selection", "cell": {"race": "Black"}}
    rates = {"observed": observed(own), "compared": observed(other), "compared_cell": None}
    return Disparity.model_construct(**(about | rates | {"gap_size": size} | more))


@pytest.fixture
def evaluate(tmp_path):
    def run(text, black=(300, 1000), found=(), date=TODAY, rows=None, stages=("screen",)):
        rows = rows or decisions(
            White=(600, 1000), Black=black, Asian=(200, 1000), Missing=(0, 1000)
        )
        (tmp_path / "actions.yaml").write_text(text)
        evidence = AuditData(*counted(rows, stages=stages, reference={"race": "White"}))
        findings = Findings(findings=list(found), comparisons=1)
        evaluation = Evaluation(findings, evidence, list(stages), date, "actions.yaml")
        return evaluation.status(load_yaml(tmp_path / "actions.yaml", ActionPlan))

    return run


def action(test="{gap_under: 5}", findings=BLACK, more="due: 2026-12-31"):
    return f"actions:\n- {{action: Fix, owner: Lead, findings: [{findings}], test: {test}, {more}}}"


@pytest.mark.parametrize(
    ("test", "black", "result"),
    [
        ("{gap_under: 5}", (300, 1000), "not met"),
        ("{gap_under: 5 points}", (6000, 10000), "met"),
        ("{gap_under: 5%}", (6, 10), "not enough data"),
        ("{gap_under: 5}", (0, 0), "not enough data"),
        ("{ratio_at_least: 0.8}", (590, 1000), "met"),
        ("{ratio_at_least: 0.8}", (490, 1000), "not enough data"),
        ("{ratio_at_least: 0.8}", (0, 20), "not met"),
        ("{ratio_at_least: 0.8, against: {race: asian}}", (300, 1000), "met"),
        ("[{rate_at_least: 20}, {rate_at_least: 40}]", (300, 1000), "not met"),
    ],
)
def test_the_interval_decides_even_when_the_finding_has_gone(evaluate, test, black, result):
    assert evaluate(action(test), black).actions[0].result == result


def test_everyone_else_leaves_out_the_cell_and_the_unknown(evaluate):
    check = evaluate(action("{gap_under: 5, against: others}")).actions[0].checks[0]
    assert (check.compared.numerator, check.compared.denominator) == (800, 2000)
    assert check.value == pytest.approx(0.1)


@pytest.mark.parametrize(("weight", "result"), [(1.0, "not met"), (0.0, "not enough data")])
def test_a_false_negative_gap_counts_upwards_and_is_not_judged_if_withheld(
    evaluate, weight, result
):
    rows = [(*row, "qualified", weight) for row in decisions(White=(90, 100), Black=(50, 100))]
    name = finding_id("screen", "false_negative", {"race": "Black"})
    assert evaluate(action(findings=name), rows=rows).actions[0].result == result


def test_the_whole_funnel(evaluate):
    rows = [("Black", "rejected", "not_reached", 50), ("Black", "selected", "withdrew", 10)]
    rows += [("Black", "selected", "selected", 20), ("Black", "selected", "rejected", 20)]
    text = action("{rate_at_least: 10, stage: overall}")
    check = evaluate(text, rows=rows, stages=("screen", "offer")).actions[0].checks[0]
    assert (check.value, check.result) == (0.25, "met")


def test_totals_cannot_clear_a_finding_that_stands_within_strata(evaluate):
    status = evaluate(action(), (7000, 10000), found=[finding(within_strata=True)])
    assert status.actions[0].result == "not met"


@pytest.mark.parametrize(
    ("more", "black", "date", "overdue"),
    [
        ("due: 2026-12-31", (300, 1000), TODAY, True),
        ("due: 2027-01-01, done: ", (300, 1000), TODAY, False),
        ("due: 2026-12-31", (300, 1000), None, None),
        ("due: 2026-12-31", (700, 1000), TODAY, False),
        ("due: 2026-12-31, done: 2026-12-01", (6, 10), TODAY, False),
    ],
)
def test_overdue(evaluate, more, black, date, overdue):
    assert evaluate(action(more=more), black, date=date).actions[0].overdue is overdue


def test_an_id_about_no_cell_is_never_met(evaluate):
    result = evaluate(action(findings=f"{BLACK}, F-00000000"), (700, 1000)).actions[0]
    assert (result.unknown_findings, result.result) == (["F-00000000"], "not enough data")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (action("{gap_under: 0.05}"), "Write 5, or 0.05%"),
        (action("{gap_undr: 5}"), 'Did you mean "gap_under"'),
        (action("{gap_under: 5, against: White}"), 'write "reference", "others" or a cell'),
        (action("{gap_under: 5, against: {race: Whte}}"), 'Did you mean "White"'),
        (action("{gap_under: 5, stage: phone}"), 'no stage "phone"'),
        (action("{ratio_at_least: 0.8, metric: false_negative}"), "high false-negative rate"),
        (action(more="due: 03/04/2027"), "year-month-day"),
        (action(findings=BLACK[:-1] + ("0" if BLACK[-1] != "0" else "1")), f"Did you mean {BLACK}"),
        (action(findings=""), "nothing to measure"),
    ],
)
def test_mistakes_are_named(evaluate, text, message):
    with pytest.raises(AuditError, match=re.escape(message)):
        evaluate(text, found=[finding()])


@pytest.mark.parametrize("selected", [300, 570])
def test_a_draft_is_refused_until_filled_in_and_then_is_not_met_already(evaluate, selected):
    found = [finding(selected / 1000, compared_cell={"race": "White"})]
    assert evaluate("", found=found).unanswered == [BLACK]
    draft = draft_actions(found)
    with pytest.raises(AuditError, match="owner"):
        evaluate(draft)
    for key, value in {"- action": "Fix", " owner": "Lead", " due": "2027-03-31"}.items():
        draft = draft.replace(f"{key}:\n", f"{key}: {value}\n")
    rows = decisions(White=(60_000, 100_000), Black=(selected * 100, 100_000))
    status = evaluate(draft, found=found, rows=rows)
    assert (status.unanswered, status.actions[0].result) == ([], "not met")


@pytest.mark.parametrize("gap", [GapGroup(group="race", sides=None), None])
def test_the_default_task_is_about_career_breaks_if_a_group_is(gap):
    counts, taxonomy = counted([("Yes", "selected", 1)])
    evidence = AuditData(counts, taxonomy.model_copy(update={"career_gap": gap}))
    findings = Findings(findings=[], comparisons=0)
    status = Evaluation(findings, evidence, ["screen"], None, "").status(ActionPlan())
    assert ("career breaks" in status.advocacy_task) is bool(gap)


def test_the_demo_answers_its_main_finding():
    plan = load_yaml(Path(__file__).parents[3] / "config/demo/actions.yaml", ActionPlan)
    cell = {"race": "Black or African American", "gender": "Woman", "career_gap": "Gap"}
    assert finding_id("screen", "false_negative", cell) in plan.actions[0].findings
