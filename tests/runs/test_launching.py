"""Which process carries out each rule, with how many threads, and in what order."""

import re
import shutil
import sys

import pytest

from audit.engine.problems import LOG
from audit.runs.job_files import job_file
from audit.runs.plan import Plan
from audit.runs.rules import RULES, likely_order, priority, rules_before
from tests.runs import tiny

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its rules")


def watch(config, undone, *options):
    """Run some rules again, and read from each one's log how it was started."""
    plan, seen = Plan(config), {}
    for rule in undone:
        shutil.rmtree(plan.steps[rule].folder)
    ended = tiny.run(config, *options)
    assert ended.status == 0, ended.text
    for rule in ended.rules:
        log = job_file(plan, rule).with_suffix(LOG).read_text()
        how, threads = re.match(r"Process \d+ was (.+)\. Threads: (\d+)", log).groups()
        seen[rule] = {"forked": how == "forked", "threads": int(threads)}
    return seen


def test_a_rule_is_forked_and_one_that_was_not_expected_runs_alone(config):
    seen = watch(config, ["map_taxonomy"], "map_taxonomy", "--forcerun", "adjudicate")
    assert (seen["map_taxonomy"]["forked"], seen["adjudicate"]["forked"]) == (True, False)


def test_a_rule_that_is_asked_for_is_made_after_a_forced_one_that_it_reads(config):
    seen = watch(config, ["map_taxonomy"], "map_taxonomy", "--forcerun", "ingest")
    assert list(seen) == ["ingest", "map_taxonomy"]


@pytest.mark.parametrize(
    ("options", "threads"),
    [("--cores 1", 1), ("--cores 2", 2), ("--cores 3 --set-threads pool_cells=1", 1)],
)
def test_the_sampler_may_use_every_core_that_it_is_allowed(config, options, threads):
    seen = watch(config, ["pool_cells"], "pool_cells", *options.split())
    assert seen["pool_cells"]["threads"] == threads


def test_code_is_loaded_only_for_what_is_asked_and_after_all_that_it_reads():
    order = likely_order(RULES)
    for place, name in enumerate(order):
        assert set(rules_before(RULES[name])) <= set(order[:place])
    assert likely_order(["map_taxonomy"]) == ["ingest", "map_taxonomy"]


def test_what_the_documents_wait_for_starts_before_what_nothing_does():
    assert priority("pool_cells") > priority("disclose") > priority("write_workbook")
