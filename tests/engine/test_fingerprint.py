"""A rule's hash follows all the code that it uses, and nothing else."""

from importlib.metadata import packages_distributions

import pytest
from packaging.utils import canonicalize_name

from audit.engine import fingerprint
from audit.engine.fingerprint import trace_code
from audit.engine.versions import imported_versions
from audit.runs.rules import RULES

SOURCES = {
    "__init__.py": "",
    "job.py": """
import audit.dotted
import numpy as np
import scipy
from audit import whole
from audit.folder import passed_on as renamed
_LIMIT, _IN_QUERY = 10, 11
_TABLE = {}
_TABLE["key"] = 12
class Quoted: size = 13
def _unused(): return scipy, 14

def run(rows: "Quoted"):
    'A docstring.'
    from audit.late import slow  # A comment.
    return renamed(), slow(), vars(whole), audit.dotted.VALUE, np, rows.query("x < @_IN_QUERY")
""",
    "dotted.py": "VALUE = 20\nOTHER = 21",
    "whole.py": "ANY = 30",
    "late.py": """
from functools import singledispatch
@singledispatch
def slow(): return 40
@slow.register
def _(value: int): return 41
""",
    "folder/__init__.py": "from audit.folder.passed_on import passed_on\ndef beside(): return 51",
    "folder/passed_on.py": "def passed_on(): return __file__, 50",
    "folder/templates/page.html": "60",
}
USED = ["11", "12", "13", "20", "30", "40", "41", "50", "60", "numpy"]
UNUSED = ["14", "21", "51", "A docstring", "A comment", "scipy"]


@pytest.mark.parametrize("old", USED + UNUSED)
def test_an_edit_changes_the_hash_only_if_the_rule_uses_it(tmp_path, monkeypatch, request, old):
    monkeypatch.setattr(fingerprint, "PACKAGE", tmp_path / "audit")
    monkeypatch.setattr(fingerprint, "user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.setattr(fingerprint, "_CONFIG", ())
    request.addfinalizer(fingerprint.forget_code)

    def traced(new):
        for name, source in SOURCES.items():
            (path := tmp_path / "audit" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(source.replace(old, new))
        fingerprint.forget_code()
        return trace_code(["audit.job.run"])

    before = traced(old)
    assert before.outside == {"numpy"}
    assert traced(old) == before
    assert (traced(f"{old}0").digest != before.digest) == (old in USED)


def test_every_imported_library_is_found_by_its_own_name():
    imported = trace_code(module for rule in RULES.values() for module in rule.code).outside
    providers = packages_distributions()
    assert {"sklearn", "pymc", "typst"} <= imported
    for name in imported & set(providers):
        assert imported_versions([name]).keys() & map(canonicalize_name, providers[name])


def test_no_analysis_is_hashed_with_a_section():
    for rule in RULES.values():
        if rule.package.startswith("audit.analyses"):
            assert not [name for name in trace_code(rule.code).modules if ".section" in name]
