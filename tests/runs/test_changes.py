"""Setting a run beside an earlier one, with `diff` and with `previous`."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from audit.analyses.findings.artifacts import finding_id
from audit.analyses.history.artifacts import Changes
from audit.analyses.history.comparison import compare
from audit.analyses.history.releases import copy_releases
from audit.analyses.history.snapshots import snapshot_of_kept
from audit.commands import archive as archive_command
from audit.commands import diff, verify
from audit.engine.archives.bags import FORMAT, open_archive
from audit.engine.archives.corrections import corrected_brief
from audit.engine.archives.kept import open_output
from audit.engine.files import digest
from audit.engine.layout import CONFIG
from audit.engine.spreadsheets import read_csv, write_csv
from audit.errors import AuditError
from tests.runs import tiny
from tests.support import run_steps


@pytest.fixture(scope="module")
def remedied(first_run, tmp_path_factory):
    """A first archive, and a later run in which Black women pass as often as everyone."""
    folder = shutil.copytree(first_run[0].parent, tmp_path_factory.mktemp("changes") / "audit")
    config = folder / "audit.yaml"
    archive_command.run(config, folder / "first", records=False)
    (folder / "first/data/.DS_Store").touch()
    tiny.write_export(folder, black_women_passed=48)
    config.write_text(tiny.SETTINGS + "previous: first\npaper: a4\n")
    tiny.run_here(config)
    return folder


def test_the_changes_name_data_settings_rates_findings_and_actions(remedied):
    changes = Changes.model_validate_json((remedied / "out/restricted/changes.json").read_bytes())
    assert [difference.key for difference in changes.inputs] == ["applicants"]
    assert [(d.key, d.before, d.after) for d in changes.settings] == [("paper", "letter", "a4")]
    cell = {"race": "Black", "gender": "Woman"}
    rate = next(r for r in changes.rates if (r.cell, r.metric) == (cell, "selection"))
    assert (rate.before.numerator, rate.after.numerator, rate.shift) == (12, 48, pytest.approx(0.6))
    assert not [r for r in changes.rates if "White" in r.cell.values() or "Man" in r.cell.values()]
    statuses = {finding.id: finding.status for finding in changes.findings}
    assert statuses[finding_id("screen", "selection", cell)] == "no longer a finding"
    assert [(action.before, action.after) for action in changes.actions] == [("not met", "met")]
    assert "The test is now met for 1 of 1" in (
        (remedied / "out/restricted/appendix.html").read_text()
    )


def test_diff_reads_either_way_round(remedied, capsys):
    diff.run(remedied / "first", remedied / "out")
    forward = " ".join(capsys.readouterr().out.split())
    assert "20.0% (12 of 60) 80.0% (48 of 60) +60.0" in forward
    assert "Stop scoring career breaks not met met" in forward
    diff.run(remedied / "out", remedied / "first")
    assert "80.0% (48 of 60) 20.0% (12 of 60) new" in " ".join(capsys.readouterr().out.split())


def test_every_earlier_release_is_carried_forward(remedied, tmp_path):
    archive_command.run(remedied / "audit.yaml", tmp_path / "second", records=False)
    (carried := tmp_path / "carried").mkdir()
    copy_releases(open_archive(tmp_path / "second"), carried)
    published = [remedied / "first/data/public", remedied / "out/public"]
    assert [path.read_bytes() for path in sorted(carried.glob("*/release.json"))] == [
        (folder / "release.json").read_bytes() for folder in published
    ]


def test_a_slight_correction_gets_no_brief_until_previous_is_answered(config, capsys):
    out, first = config.parent / "out", config.parent / "out/earlier-runs/1"
    published = (out / "public/release.json").read_bytes()
    tiny.write_export(config.parent, black_women_passed=13)
    for _ in range(2):
        tiny.run_here(config)
        assert f"previous: {first}\n" in capsys.readouterr().out
        assert not list((out / "public").iterdir())
    assert "13,60" in (out / "restricted/tables/rates.csv").read_text()
    assert (first / "data/public/release.json").read_bytes() == published
    config.write_text(f"{tiny.SETTINGS}previous: {json.dumps(str(first))}\n")
    tiny.run_here(config)
    tables = json.loads((out / "public/release.json").read_bytes())["tables"]
    assert tables == json.loads(published)["tables"]


@pytest.mark.parametrize(("passed", "is_slight"), [(12, False), (22, True), (30, False)])
def test_a_correction_is_slight_if_under_the_threshold_in_any_cell(
    config, archive, passed, is_slight
):
    tiny.write_export(config.parent, black_women_passed=passed)
    made = run_steps(config, "count_cells").inputs
    now = made["counts"].with_suffix(".csv"), made["taxonomy"]
    assert corrected_brief(config.parent / "out", *now, 11) == (archive if is_slight else None)


def test_a_damaged_previous_archive_stops_the_run(config, archive):
    config.write_text(f"{tiny.SETTINGS}previous: {json.dumps(str(archive))}\n")
    (archive / "data/public/release.json").unlink()
    with pytest.raises(AuditError, match=r"missing: data/public/release\.json"):
        run_steps(config, "open_previous")


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_an_archive_of_every_format_still_opens(config, tmp_path, capsys, version):
    """Each file is an archive of the tiny audit, made when its format was new. Never remake one."""
    kept = tmp_path / f"archive-format-{version}"
    shutil.unpack_archive(Path(__file__).with_name(f"{kept.name}.tar.xz"), tmp_path, filter="data")
    verify.run(kept, rerun=False, inputs=None)
    diff.run(kept, config.parent / "out")
    assert "Stop scoring career breaks" in capsys.readouterr().out
    config.write_text(f"{tiny.SETTINGS}previous: {json.dumps(str(kept))}\n")
    results = run_steps(config, "compare_previous", "disclose")
    unchanged = results.model("changes").findings[0]
    assert (unchanged.status, unchanged.before) == ("still a finding", unchanged.after)
    assert results.has("release")


def test_against_the_first_release_only_the_users_own_settings_are_changes(remedied, tmp_path):
    first = Path(__file__).with_name("archive-format-1.tar.xz")
    shutil.unpack_archive(first, tmp_path, filter="data")
    before = snapshot_of_kept(open_archive(tmp_path / "archive-format-1"))
    after = snapshot_of_kept(open_output(remedied / "out"))
    changed = compare(before, after).settings
    assert [(d.key, d.before, d.after) for d in changed] == [("paper", "letter", "a4")]


def test_a_run_whose_config_is_now_refused_is_compared_by_its_manifest(remedied, tmp_path):
    kept = open_output(shutil.copytree(remedied / "out", tmp_path / "out"))
    (kept.folder / CONFIG).write_text("withdrawn_setting: 1")
    kept.manifest.outputs[CONFIG] = digest(kept.folder / CONFIG)
    assert snapshot_of_kept(kept).settings["paper"] == "a4"


def test_a_delivered_table_reads_back_as_it_was(tmp_path):
    labels = ["=1+1", "'quoted", "-", "-1", "None", "NA", "007", None]
    write_csv(pd.DataFrame({"@label": labels, "n": 1}), tmp_path / "table.csv")
    assert read_csv(tmp_path / "table.csv")["@label"].fillna("").tolist() == [*labels[:-1], ""]
