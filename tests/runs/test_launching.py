"""Which process carries out each rule, with how many threads, and in what order."""

import json
import shutil
import sys

import pytest

from audit.runs.ordering import likely_order, priority
from audit.runs.plan import Plan
from audit.runs.rules import RULES, rules_before
from tests.runs import tiny

_WATCH = """\
import json, pathlib, sys
def note(event, arguments):
    if event == "os.rename" and str(arguments[0]).rpartition("/")[2].startswith(".partial-"):
        frame = sys._getframe()
        while frame.f_code.co_name != "carry_out":
            frame = frame.f_back
        forked = "audit.engine.launcher" in sys.orig_argv
        seen = {"forked": forked, "threads": frame.f_locals["threads"]}
        rule = pathlib.Path(arguments[0]).parent.name
        pathlib.Path(__file__).with_name(rule).write_text(json.dumps(seen))
sys.addaudithook(note)
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its rules")


def watch(config, folder, undone, *options):
    for rule in undone:
        shutil.rmtree(Plan(config).steps[rule].folder)
    (folder / "sitecustomize.py").write_text(_WATCH)
    ended = tiny.run(config, *options, on_path=folder)
    assert ended.status == 0, ended.text
    return {rule: json.loads((folder / rule).read_text()) for rule in ended.rules}


def test_a_rule_is_forked_and_one_that_was_not_expected_runs_alone(config, tmp_path):
    seen = watch(config, tmp_path, ["map_taxonomy"], "map_taxonomy", "--forcerun", "adjudicate")
    assert (seen["map_taxonomy"]["forked"], seen["adjudicate"]["forked"]) == (True, False)


def test_a_rule_that_is_asked_for_is_made_after_a_forced_one_that_it_reads(config, tmp_path):
    seen = watch(config, tmp_path, ["map_taxonomy"], "map_taxonomy", "--forcerun", "ingest")
    assert list(seen) == ["ingest", "map_taxonomy"]


@pytest.mark.parametrize(
    ("options", "threads"),
    [("--cores 1", 1), ("--cores 2", 2), ("--cores 3 --set-threads pool_cells=1", 1)],
)
def test_the_sampler_may_use_every_core_that_it_is_allowed(config, tmp_path, options, threads):
    seen = watch(config, tmp_path, ["pool_cells"], "pool_cells", *options.split())
    assert seen["pool_cells"]["threads"] == threads


def test_code_is_loaded_only_for_what_is_asked_and_after_all_that_it_reads():
    order = likely_order(RULES)
    for place, name in enumerate(order):
        assert set(rules_before(RULES[name])) <= set(order[:place])
    assert likely_order(["map_taxonomy"]) == ["ingest", "map_taxonomy"]


def test_what_the_documents_wait_for_starts_before_what_nothing_does():
    assert priority("pool_cells") > priority("disclose") > priority("write_workbook")
