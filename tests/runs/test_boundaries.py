"""Blinding and privacy, held on the graph that Snakemake itself builds."""

import re

import pytest

from audit.config.settings import named_files
from audit.engine.declarations import Zone
from audit.engine.files import RECEIPT
from audit.runs.plan import Plan
from audit.runs.rules import ARTIFACTS, RULES
from tests.runs import tiny

EVERY_ANALYSIS = """\
name: Every rule
applicants: export.csv
id: Id
strata: Job
by: Job
breakdown: [Recruiter]
period: {column: Applied}
groups: {race: Race, gender: Gender}
stages:
  screen: {score: Score, at_least: 0.5}
  offer: {column: Result, passed: [Advance], failed: [Reject], score: Score, at_least: 0.5}
qualification: {stage: screen, reviews: reviews}
screener:
  stage: screen
  model: external
  scores: reviews
  key: actions.yaml
  features: [Zip]
  proxies: {postal: [Zip]}
  text: Resume
  swaps: {area: {column: Zip, values: [north, south]}}
ll144: {sex: gender, race: race, stage: screen, publish: true, employers: Job}
simulation: {}
cohorts: {event: {file: export.csv}}
interviews: actions.yaml
actions: actions.yaml
previous: reviews
"""
GROUPS = {"names", "answers", "cells", "taxonomy"}
OUTCOMES = {"outcomes", "scores"}
LABELS = {"label_answers", "verdicts", "labels"}


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    config = tiny.write_audit(tmp_path_factory.mktemp("graph"))
    config.write_text(EVERY_ANALYSIS)
    return Plan(config)


@pytest.fixture(scope="module")
def jobs(plan):
    """Each rule's fields, as a dry run prints them."""
    config = plan.config_file
    ended = tiny.snakemake("-np", "-c8", "--configfile", config, cwd=config.parent)
    assert ended.status == 0, ended.text
    assert not plan.output.exists()
    blocks = re.findall(r"^(?:local)?rule (\w+):\n((?:.+\n)+)", ended.text, re.MULTILINE)
    return {
        rule: dict(re.findall(r"^\s*([\w ]+): (.*)", text, re.MULTILINE)) for rule, text in blocks
    }


@pytest.fixture(scope="module")
def reads(jobs):
    by_file = {artifact.file: name for name, artifact in ARTIFACTS.items()}
    files = {
        rule: set(re.findall(r"/[0-9a-f]{16}/([\w.]+)", fields.get("input", ""))) - {RECEIPT}
        for rule, fields in jobs.items()
    }
    return {rule: {by_file[file] for file in names} for rule, names in files.items()}


def upstream(reads, rule):
    """Give the artifacts that can reach a rule, and the rules that they pass through."""
    makers = {made.name: step.name for step in RULES.values() for made in step.makes}
    artifacts, rules = set(reads[rule]), {rule}
    for name in reads[rule]:
        more, through = upstream(reads, makers[name])
        artifacts, rules = artifacts | more, rules | through
    return artifacts, rules


def test_every_step_is_a_rule_that_gets_what_it_declares(plan, jobs, reads):
    assert set(jobs) == {*RULES, "publish"}
    for name, planned in plan.steps.items():
        assert reads[name] == {read for read in planned.inputs if not ARTIFACTS[read].is_folder}
        assert {read.name for read in planned.rule.reads} <= set(planned.inputs), (
            f"{name} reads what comes later"
        )
        assert f"{planned.folder}/{RECEIPT}" in jobs[name]["output"]
        assert f"/{name}-{planned.folder.name}.json" in jobs[name]["Shell command"]
        assert "mem_mb=" in jobs[name]["resources"]


def test_adjudication_is_blind_to_outcomes_and_groups(plan, reads):
    artifacts, rules = upstream(reads, "adjudicate")
    assert not artifacts & (OUTCOMES | GROUPS)
    files = {path for rule in rules for path in named_files(plan.steps[rule].settings)}
    assert files == set(plan.config.review_paths)


def test_rescoring_is_blind_to_groups_and_labels(plan, reads):
    artifacts, rules = upstream(reads, "rescore")
    assert "features" in artifacts
    assert not artifacts & (GROUPS | LABELS)
    # Only ingest, which splits the export, may open it.
    files = {p for rule in rules - {"ingest"} for p in named_files(plan.steps[rule].settings)}
    assert files == set(plan.config.probe_files)


def test_only_disclose_crosses_into_public(plan):
    def zones(names):
        return {ARTIFACTS[name].zone for name in names}

    public = {n: s for n, s in plan.steps.items() if Zone.PUBLIC in {a.zone for a in s.rule.makes}}
    crossing = {name for name, step in public.items() if zones(step.inputs) != {Zone.PUBLIC}}
    assert crossing == {"disclose"}
    assert (set(public["render_brief"].inputs), public["render_brief"].settings) == (
        {"release"},
        {},
    )
    for name in (
        "disclose",
        "compose_analyses",
        "render_memo",
        "render_appendix",
        "write_workbook",
    ):
        assert Zone.RECORDS not in zones(plan.steps[name].inputs), name
