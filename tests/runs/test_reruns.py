"""Which rules run again after each kind of change. A rule runs if its planned folder is new."""

import os
import shutil

import pytest

from audit.engine import fingerprint, versions
from audit.runs.plan import Plan
from tests.runs import tiny

WATCHED = {
    "ingest",
    "map_taxonomy",
    "adjudicate",
    "join_labels",
    "count_cells",
    "estimate_rates",
    "pool_cells",
    "prepare_screener",
    "rescore",
    "compare_ablation",
    "findings",
    "evaluate_actions",
    "compose_analyses",
    "disclose",
    "render_brief",
    "render_appendix",
}
DOCUMENTS = {"disclose", "render_brief", "render_appendix"}
FROM_POOLING = {"pool_cells", "compose_analyses", "render_appendix"}
FROM_RATES = {"estimate_rates", *FROM_POOLING, "disclose", "render_brief"}
FROM_COUNTS = {"count_cells", "findings", "evaluate_actions", *FROM_RATES}
FROM_LABELS = {"join_labels", "compare_ablation", *FROM_COUNTS}
SCREENER = {"prepare_screener", "rescore", "compare_ablation", "compose_analyses", *DOCUMENTS}

EDITS = {
    "a comment": ("audit.yaml", "id: Id", "id: Id  # from the ATS", set()),
    "a default spelled out": ("audit.yaml", "id: Id", "id: Id\nseed: 1", set()),
    "the output folder": ("audit.yaml", "output: out", "output: elsewhere", set()),
    "the export": ("export.csv", "Advance", "Reject", WATCHED - {"adjudicate"}),
    "a review": ("reviews/a.csv", "Yes", "No", {"adjudicate", *FROM_LABELS}),
    "an action": ("actions.yaml", "2027-03-31", "2027-04-30", {"evaluate_actions", *DOCUMENTS}),
    "the title": ("audit.yaml", "Tiny audit", "Small audit", {"compose_analyses", *DOCUMENTS}),
    "the reference": (
        "audit.yaml",
        "id: Id",
        "id: Id\nreference: {race: White}",
        {"map_taxonomy", *FROM_LABELS},
    ),
    "a prior": ("audit.yaml", "pooling: off", "pooling: {cell_spread: 0.2}", FROM_POOLING),
    "a proxy": ("audit.yaml", "{postal: [Zip]}", "{postal: [Zip], time: [Years]}", SCREENER),
    "the seed": ("audit.yaml", "id: Id", "id: Id\nseed: 2", SCREENER | FROM_POOLING),
}


@pytest.fixture
def audit(tmp_path):
    config = tiny.write_audit(tmp_path / "audit")
    screener = "screener: {stage: screen, features: [Zip, Years], proxies: {postal: [Zip]}}\n"
    config.write_text(tiny.SETTINGS + screener)
    return config


def results(config):
    return {name: step.folder.name for name, step in Plan(config).steps.items()}


def run_again(before, config):
    return {name for name, result in results(config).items() if result != before[name]} & WATCHED


@pytest.mark.parametrize(("file", "old", "new", "expected"), EDITS.values(), ids=EDITS)
def test_after_an_edit_that_keeps_the_files_time(audit, file, old, new, expected):
    before, path = results(audit), audit.parent / file
    was = path.stat()
    tiny.edit(path, old, new)
    os.utime(path, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert run_again(before, audit) == expected


def test_after_the_audit_is_moved(audit, tmp_path):
    before = results(audit)
    assert results(audit.parent.rename(tmp_path / "moved") / audit.name) == before


@pytest.mark.parametrize("library", ["pymc", "pytensor", "llvmlite", "h5py"])
def test_after_a_library_is_upgraded(audit, monkeypatch, library):
    before, installed = results(audit), versions.library_version
    monkeypatch.setattr(
        versions, "library_version", lambda n: "99" if n == library else installed(n)
    )
    assert run_again(before, audit) == FROM_POOLING


ON_IMPORT = ("", "\nprint()\n")


@pytest.mark.parametrize(
    ("source", "edit", "expected"),
    [
        ("analyses/pooling/steps.py", ON_IMPORT, FROM_POOLING),
        ("analyses/pooling/models/cells.py", ON_IMPORT, FROM_POOLING),
        ("engine/job.py", ON_IMPORT, WATCHED),
        ("engine/runner.py", ON_IMPORT, WATCHED),
        ("engine/runner.py", ("", "# A comment\n"), set()),
        ("commands/diff.py", ON_IMPORT, set()),
        ("analyses/ll144/tabulation.py", ON_IMPORT, set()),
        ("analyses/pooling/section.py", ON_IMPORT, {"compose_analyses", "render_appendix"}),
        ("documents/templates/document.css", ON_IMPORT, {"render_brief", "render_appendix"}),
        ("config/pooling.py", ("Whether to fit", "Whether or not to fit"), set()),
        ("config/pooling.py", ("enabled: bool = True", "enabled: bool = False"), FROM_POOLING),
        ("config/model.py", ("lt=2**32", "lt=2**31"), SCREENER | FROM_POOLING),
    ],
)
def test_after_the_code_is_changed(audit, tmp_path, monkeypatch, request, source, edit, expected):
    before = results(audit)
    ignored = shutil.ignore_patterns("__pycache__")
    package = shutil.copytree(fingerprint.PACKAGE, tmp_path / "copy" / "audit", ignore=ignored)
    tiny.edit(package / source, *edit)
    monkeypatch.setattr(fingerprint, "PACKAGE", package)
    fingerprint.forget_code()
    request.addfinalizer(fingerprint.forget_code)
    assert run_again(before, audit) == expected
