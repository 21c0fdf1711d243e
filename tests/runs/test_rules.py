"""The registry, and the files that are written from it."""

import html
import re
from types import ModuleType

import pytest

from audit.engine.declarations import artifacts_of
from audit.errors import AuditError
from audit.location import PACKAGE, ROOT
from audit.reports.gathering import gather
from audit.runs.plan import Plan
from audit.runs.rule_files import DICTIONARY, PICTURE, data_dictionary, direct_edges, workflow_files
from audit.runs.rules import ARTIFACTS, PACKAGES, RULES
from tests.runs import tiny

STALE = "run python -m audit.runs.rule_files"


def test_every_folder_with_rules_is_registered():
    folders = [path.parent.relative_to(ROOT) for path in PACKAGE.rglob("rules.py")]
    assert {".".join(folder.parts) for folder in folders} - {"audit.runs"} == set(PACKAGES)


def test_no_two_artifacts_share_a_name():
    assert len(artifacts_of(PACKAGES)) == len(ARTIFACTS)


def test_the_rule_files_are_current():
    found = [ROOT / "Snakefile", *(ROOT / "workflow" / "rules").iterdir()]
    assert {path: path.read_text() for path in found} == workflow_files(), STALE


def test_the_data_dictionary_is_current():
    assert DICTIONARY.read_text() == data_dictionary(), STALE


def test_the_picture_of_the_rules_is_current():
    drawn = set(re.findall("<title>(.*?)</title>", html.unescape(PICTURE.read_text())))
    assert drawn == {"rules", *RULES, *map("->".join, direct_edges())}, STALE


@pytest.mark.parametrize("name", ["rate", "stage", "weight", "qualified_rejected_w", "p_adjusted"])
def test_a_group_cannot_take_the_name_of_a_column(tmp_path, name):
    config = tiny.write_audit(tmp_path)
    tiny.edit(config, "gender: Gender", f"{name}: Gender")
    with pytest.raises(AuditError, match=f'Call the group "{name}_group"'):
        Plan(config)


def test_a_misspelt_hook_is_an_error():
    section = ModuleType("section")
    exec("def remark(results): return []", vars(section))
    with pytest.raises(TypeError, match='Did you mean "remarks"'):
        gather([section], None)
