"""Faults, made to happen. The published folders must always be one whole run."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

from audit.analyses.intake import steps as intake
from audit.analyses.intake.artifacts import OUTCOMES
from audit.analyses.rates import steps as rates
from audit.engine import runner
from audit.engine.files import digest, write_receipt
from audit.engine.layout import COUNTS, TAXONOMY
from audit.errors import AuditError
from audit.runs.plan import Plan
from audit.runs.workspace import claim, refuse_occupied
from tests.runs import tiny
from tests.support import run_steps


def test_the_next_run_recovers_from_ctrl_c_and_kill(config, tmp_path):
    before, plan = tiny.reports(config), Plan(config)
    stops = {
        "ingest": signal.SIGKILL,
        "pool_cells": signal.SIGINT,
        "render_appendix": signal.SIGKILL,
    }
    for rule, stop in stops.items():
        folder = plan.steps[rule].folder
        shutil.move(folder, tmp_path / "result")
        process = tiny.start_paused(config, rule, tmp_path / rule)
        os.killpg(process.pid, stop)
        ended = tiny.finish(process)
        assert ended.status != 0
        assert "Traceback" not in ended.text
        assert stop == signal.SIGKILL or ended.last_line.startswith("The run was stopped")
        assert not list(folder.glob("*"))
        assert tiny.reports(config) == before
        if rule != "render_appendix":
            (tmp_path / "result").replace(folder)
    ended = tiny.run(config)
    assert (ended.status, ended.rules[-2:]) == (0, ["render_appendix", "publish"])
    assert tiny.reports(config) == before
    assert not list(plan.work.glob("*/.partial-*"))


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("forked", [True, False])
def test_a_rule_ends_when_only_its_run_is_stopped(config, tmp_path, monkeypatch, stop, forked):
    if not forked:
        # No socket can have so long a path, so each rule starts alone.
        (far := tmp_path / ("long" * 30)).mkdir()
        monkeypatch.setenv("TMPDIR", str(far))
    shutil.rmtree(Plan(config).steps["render_brief"].folder)
    process = tiny.start_paused(config, "render_brief", tmp_path / "pause")
    started = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(stop)
    deadline = time.monotonic() + 60
    while any(map(_is_alive, started)) and time.monotonic() < deadline:
        time.sleep(0.05)
    left = [*filter(_is_alive, started)]
    (tmp_path / "pause" / "resume").touch()
    ended = tiny.finish(process)
    assert not left
    assert stop == signal.SIGKILL or ended.last_line.startswith("The run was stopped")


def _is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


def test_a_second_run_and_an_edit_midway_are_both_refused(config, tmp_path):
    before, folder = tiny.reports(config), Plan(config).steps["ingest"].folder
    shutil.rmtree(folder)
    first = tiny.start_paused(config, "ingest", tmp_path / "pause")
    second = tiny.run(config)
    tiny.write_export(config.parent, black_women_passed=13)
    (tmp_path / "pause" / "resume").touch()
    ended = tiny.finish(first)
    assert second.status != 0
    assert second.text.startswith("Another run is using")
    assert ended.status != 0
    assert ended.last_line == "export.csv changed during the run. Run the audit again."
    assert not list(folder.glob("*"))
    assert tiny.reports(config) == before


def test_an_edit_that_is_undone_during_a_step_is_noticed(tmp_path, monkeypatch):
    config, read = tiny.write_audit(tmp_path), intake.ingest
    os.utime(tmp_path / "export.csv", (0, 0))

    def read_while_edited(job):
        tiny.write_export(tmp_path, black_women_passed=40)
        read(job)
        tiny.write_export(tmp_path)

    monkeypatch.setattr(intake, "ingest", read_while_edited)
    with pytest.raises(AuditError, match=r"export\.csv changed during the run"):
        run_steps(config, "ingest")


def test_a_late_edit_that_keeps_the_files_size_and_time_is_noticed(tmp_path, monkeypatch):
    export, hashed, differing = tmp_path / "export.csv", threading.Event(), runner._differing
    export.write_text("before")

    def hash_and_tell(*given):
        found = differing(*given)
        hashed.set()
        return found

    def edit_once_hashed():
        with runner.unchanged({str(export): digest(export)}, {}):
            hashed.wait()
            was = export.stat()
            while export.stat().st_ctime_ns == was.st_ctime_ns:
                export.write_text("after!")
            os.utime(export, ns=(was.st_atime_ns, was.st_mtime_ns))

    monkeypatch.setattr(runner, "_differing", hash_and_tell)
    with pytest.raises(AuditError, match=r"export\.csv changed during the run"):
        edit_once_hashed()


def test_edits_by_hand_are_repaired_and_nothing_of_the_auditors_is_lost(config):
    before, output = tiny.reports(config), config.parent / "out"
    tiny.edit(Plan(config).paths["brief.html"], "Tiny audit", "Tidy audit")
    (output / "restricted/actions_draft.yaml").write_text("my plan")
    (output / "public/letter.txt").write_text("my letter")
    (output / "public/.DS_Store").touch()
    ended = tiny.run(config)
    assert (ended.status, ended.rules) == (0, ["render_brief", "publish"])
    assert tiny.reports(config) == before
    kept = output / "set-aside" / "1"
    assert str(kept) in ended.text
    assert {p.name: p.read_text() for p in kept.glob("*/*")} == {
        "actions_draft.yaml": "my plan",
        "letter.txt": "my letter",
    }


def test_a_result_edited_while_a_later_step_reads_it_is_noticed(tmp_path, monkeypatch):
    config, count = tiny.write_audit(tmp_path), rates.count_cells

    def count_after_edit(job):
        job.table(OUTCOMES)[::-1].to_parquet(job.file(OUTCOMES), index=False)
        count(job)

    monkeypatch.setattr(rates, "count_cells", count_after_edit)
    with pytest.raises(AuditError, match="changed during the run"):
        run_steps(config, "count_cells")


def test_folders_that_no_audit_made_are_left_alone(tmp_path):
    config = tiny.write_audit(tmp_path)
    (tmp_path / "out/public").mkdir(parents=True)
    (tmp_path / "out/public/index.html").write_text("a web site")
    with pytest.raises(AuditError, match=r"index\.html was not made by an audit"):
        refuse_occupied(Plan(config))


def test_an_input_inside_a_published_folder_is_refused(config):
    config.with_name("export.csv").rename(config.parent / "out/restricted/export.csv")
    tiny.edit(config, "export.csv", "out/restricted/export.csv")
    with pytest.raises(AuditError, match="is inside restricted/, which each run replaces"):
        refuse_occupied(Plan(config))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_write_that_finds_no_space_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(intake, "ingest", lambda job: Path("/dev/full").write_text("a table"))
    with pytest.raises(AuditError, match="is full"):
        run_steps(tiny.write_audit(tmp_path), "ingest")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_command_whose_own_output_finds_no_space_says_only_that(tmp_path):
    with Path("/dev/full").open("w") as full:
        words = tiny.command("check", tiny.write_audit(tmp_path))
        ended = subprocess.run(words, stdout=full, stderr=subprocess.PIPE, text=True)
    assert ended.returncode == 1
    assert ended.stderr.endswith("is full. Free some space, then try again.\n")


def _can_mount():
    trial = ["unshare", "-rm", "mount", "-t", "tmpfs", "tmpfs", "/mnt"]
    return shutil.which("unshare") and not subprocess.run(trial, capture_output=True).returncode


@pytest.mark.skipif(not _can_mount(), reason="needs a private mount for a small disk")
def test_a_full_disk_leaves_the_old_reports(config, tmp_path):
    shutil.rmtree(Plan(config).steps["write_workbook"].folder)
    (config.parent / "out/public/brief.pdf").unlink()
    before = tiny.reports(config)
    # The disk has room for the step, and not for the copy that publishing stages.
    script = """
        mv out old && mkdir out && mount -t tmpfs -o size=20m tmpfs out && cp -a old/. out
        head -c 150000 /dev/zero > out/room; cat /dev/zero > out/filler 2> /dev/null; rm out/room
        "$@"; status=$?
        cp -a out after && umount out && rmdir out && mv after out && exit $status
    """
    words = ["unshare", "-rm", "sh", "-c", script, "sh", *tiny.command("run", config)]
    ended = tiny.finish(tiny.start(*words, cwd=config.parent))
    assert ended.status != 0
    assert ended.last_line.endswith("is full. Free some space, then try again.")
    assert "Traceback" not in ended.text
    assert tiny.reports(config) == before


_KILL_AT_RENAME = """
import os, sys
from audit.engine.publishing import main
left = int(sys.argv[2])
def kill(event, arguments):
    global left
    if event == "os.rename" and (left := left - 1) < 0:
        os.kill(os.getpid(), 9)
sys.addaudithook(kill)
main()
"""


@pytest.mark.parametrize(("renames", "survivor"), list(enumerate(["old", *["new"] * 4])))
def test_a_kill_while_publishing_never_mixes_two_runs(tmp_path, renames, survivor):
    output = tmp_path / "out"
    output.mkdir()

    def publish(run, renames):
        (folder := tmp_path / run).mkdir()
        (folder / "run.txt").write_text(run)
        (folder / "same.txt").write_text("The counts of both runs.")
        write_receipt(folder)
        sources = {f"{top}/run.txt": folder / "run.txt" for top in ("public", "restricted")}
        sources |= dict.fromkeys((COUNTS, TAXONOMY), folder / "same.txt")
        order = {"output": output, "sources": sources, "discard": []}
        order |= {"manifest": {"brief": "off", "inputs": {}}, "brief": None}
        (tmp_path / "order.json").write_text(json.dumps(order, default=str))
        words = [sys.executable, "-c", _KILL_AT_RENAME, tmp_path / "order.json", str(renames)]
        return subprocess.run(words).returncode

    def published():
        return [path.read_text() for path in output.glob("[pr]*/run.txt")]

    assert publish("old", 99) == 0
    assert publish("new", renames) == -signal.SIGKILL
    assert len(set(published())) <= 1
    claim(output).release()
    assert published() == [survivor, survivor]
    assert sorted(path.name for path in output.iterdir()) == ["public", "restricted", "work"]
