"""What an auditor sees when a run starts, ends or fails."""

import hashlib
import json
import os
import shutil
import stat
import subprocess
import sys
import time
from importlib.metadata import version

import pytest
from snakemake.cli import parse_cores

from audit import cli, progress
from audit.commands import run as run_command
from audit.config.loading import load_config
from audit.engine.files import folder_digests
from audit.engine.fingerprint import source_digest
from audit.errors import AuditError
from audit.location import DEMO_DATA_FILES, PROFILES, ROOT
from audit.runs.console import SlowRules
from audit.runs.plan import Plan
from audit.runs.workspace import cached_results, claim, superseded
from tests.runs import tiny


def test_a_run_shows_progress_then_findings_and_paths(first_run):
    config, ended = first_run
    assert set(ended.rules) == {*tiny.LAST_RULES, "publish"}
    assert len(ended.text.splitlines()) < len(ended.rules) + 15
    assert "Black women passed the screen stage" in ended.text
    assert "20.0% (12 of 60) passed" in ended.text
    for report in ("public/brief.html", "restricted/memo.html", "restricted/appendix.html"):
        assert str(config.parent / "out" / report) in ended.text


def test_only_the_public_folder_can_be_read_by_others(first_run):
    output = first_run[0].parent / "out"
    # Snakemake opens these to the group, but the folders above them are closed.
    timings = set(output.glob("work/.snakemake/*/*"))
    for path in set(output.rglob("*")) - timings:
        public = path.is_relative_to(output / "public")
        others = stat.S_IMODE(path.stat().st_mode) & 0o077
        assert others == ((0o055 if path.is_dir() else 0o044) if public else 0), path


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_git_ignores_all_that_the_demo_writes():
    output = load_config(ROOT / "config/demo.yaml").output.resolve()
    written = [output / "work/.lock", output / "public/brief.pdf", ROOT / ".snakemake/log/a.log"]
    written += [ROOT / "config/demo" / name for name in (*DEMO_DATA_FILES, ".generator")]
    ignored = subprocess.check_output(["git", "check-ignore", "-vn", *written], cwd=ROOT, text=True)
    assert not [line for line in ignored.splitlines() if line.startswith("::")]


def test_the_manifest_names_what_went_in_and_came_out(first_run):
    folder = first_run[0].parent
    text = (folder / "out/restricted/manifest.json").read_text()
    manifest = json.loads(text)
    export = hashlib.sha256((folder / "export.csv").read_bytes()).hexdigest()
    assert manifest["inputs"]["applicants"] == {"name": "export.csv", "sha256": export}
    assert (manifest["seed"], manifest["config"]["paper"]) == (1, "letter")
    assert manifest["libraries"]["pandas"] == version("pandas")
    assert manifest["source"] == source_digest()
    assert manifest["source"][:12] in tiny.finish(tiny.start(*tiny.command("--version"))).text
    delivered = {
        f"{top}/{name}": hashed
        for top, files in tiny.reports(first_run[0]).items()
        for name, hashed in files.items()
        if name != "manifest.json"
    }
    assert manifest["outputs"] == delivered
    assert str(folder.parent) not in text
    assert export in (folder / "out/restricted/appendix.html").read_text()


def test_file_times_and_snakemakes_own_state_play_no_part(config):
    before = tiny.reports(config)
    shutil.rmtree(config.parent / "out/work/.snakemake")
    tomorrow = time.time() + 86400
    for path in (config.with_name("export.csv"), *Plan(config).steps["disclose"].folder.iterdir()):
        os.utime(path, (tomorrow, tomorrow))
    shutil.rmtree(Plan(config).steps["render_brief"].folder)
    ended = tiny.snakemake("--cores", "8", "--configfile", "audit.yaml", cwd=config.parent)
    assert (ended.status, ended.rules) == (0, ["render_brief", "publish"])
    assert tiny.reports(config) == before
    assert stat.S_IMODE((config.parent / ".snakemake").stat().st_mode) == 0o700


def test_a_single_rule_says_where_its_result_is(config):
    ended = tiny.snakemake("count_cells", "-c1", "--configfile", config, cwd=config.parent)
    folder = Plan(config).steps["count_cells"].folder.relative_to(config.parent)
    assert ended.status == 0
    assert f"The result of count_cells is in {folder}" in ended.text
    assert ended.last_line.startswith("The reports were not refreshed")


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("rescore", "audit.yaml: the rule rescore needs a screener section."),
        ("count", 'There is no rule "count". Did you mean "count_cells"?'),
    ],
)
def test_a_rule_that_cannot_run_says_why(config, rule, message):
    ended = tiny.run(config, rule)
    assert ended.status != 0
    assert ended.last_line == message


def test_bad_data_ends_with_its_own_message_and_the_old_reports(config):
    before = tiny.reports(config)
    tiny.edit(config.with_name("export.csv"), "Advance", "On Hold")
    ended = tiny.run(config)
    assert ended.status != 0
    assert ended.last_line.startswith('export.csv, column "Result": 1 row (2)')
    assert len(ended.text.splitlines()) <= 4
    assert tiny.reports(config) == before


@pytest.mark.parametrize(
    ("options", "typo", "message"),
    [([], "sead: 2\n", 'Did you mean "seed"?'), (["--config", "seed=2"], "", "Set seed in the")],
)
def test_snakemake_refuses_a_setting_that_it_would_not_use(tmp_path, options, typo, message):
    config = tiny.write_audit(tmp_path)
    config.write_text(tiny.SETTINGS + typo)
    ended = tiny.snakemake("-c1", "--configfile", config, *options, cwd=tmp_path)
    assert ended.status != 0
    assert message in ended.last_line
    assert "Traceback" not in ended.text
    assert not (tmp_path / "out").exists()


def test_a_crash_is_shown(config, tmp_path):
    shutil.rmtree(Plan(config).steps["write_workbook"].folder)
    (tmp_path / "xlsxwriter.py").write_text("raise ZeroDivisionError('a broken library')")
    ended = tiny.run(config, on_path=tmp_path)
    assert ended.status != 0
    assert "ZeroDivisionError: a broken library" in ended.text
    assert ended.last_line.startswith("The rule write_workbook met an error")


@pytest.fixture
def arguments_for(tmp_path):
    return lambda *options: run_command.read_options(tmp_path / "audit.yaml", list(options))[1]


@pytest.mark.parametrize(
    ("options", "cores", "jobs"),
    [
        ([], parse_cores("all"), None),
        (["--cores", "7"], 7, None),
        (["ingest", "-c7"], 7, None),
        (["-j", "7"], None, 7),
    ],
)
def test_run_uses_all_cores_unless_told_otherwise(arguments_for, options, cores, jobs):
    parsed = arguments_for(*options)
    assert (parsed.cores, parsed.jobs) == (cores, jobs)


def test_run_finds_the_shipped_slurm_profile(tmp_path, monkeypatch):
    # Snakemake would refuse the profile without its executor's plugin.
    monkeypatch.setattr(run_command, "parse_args", sys.exit)
    with pytest.raises(SystemExit) as ended:
        run_command.read_options(tmp_path / "audit.yaml", ["--profile", "slurm"])
    assert ended.value.code[-1] == str(PROFILES / "slurm")
    assert (PROFILES / "slurm" / "config.yaml").exists()


def test_relative_paths_start_from_the_auditors_folder(arguments_for, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "submit").touch()
    words = "ingest out/a.json --report r.html --jobscript job.sh --cluster-generic-submit-cmd"
    chosen = arguments_for(*words.split(), "sh submit -n {threads}")
    assert set(chosen.targets) == {"ingest", f"{tmp_path}/out/a.json"}
    assert (chosen.report, chosen.jobscript) == (tmp_path / "r.html", f"{tmp_path}/job.sh")
    assert chosen.cluster_generic_submit_cmd == f"sh {tmp_path}/submit -n {{threads}}"


@pytest.mark.parametrize(
    ("options", "last_line"),
    [("--list-rules", "write_workbook"), ("--summary", ""), ("--touch", "--touch changes nothing")],
)
def test_asking_about_the_rules_needs_no_lock_and_keeps_the_logs(config, options, last_line):
    output = config.parent / "out"
    before = folder_digests(output / "work/jobs")
    with claim(output):
        ended = tiny.run(config, options)
    assert ended.status == 0, ended.text
    assert ended.last_line.startswith(last_line)
    assert before.items() <= folder_digests(output / "work/jobs").items()
    assert any(name.endswith(".log") for name in before)


def test_a_run_that_omits_rules_says_that_it_published_nothing(config):
    ended = tiny.run(config, "--omit-from", "render_memo")
    assert ended.status == 0, ended.text
    assert ended.last_line == "The reports were not refreshed, as they need render_memo."


def test_snakemakes_report_has_the_rules_and_nothing_of_the_audit(config):
    tiny.run(config, "--forcerun", "render_brief")
    ended = tiny.finish(
        tiny.start(*tiny.command("run", config, "--report", "r.html"), cwd=config.parent)
    )
    assert ended.status == 0, ended.text
    report = config.with_name("r.html").read_text()
    assert '"rule": "render_brief", "runtime"' in report
    for private in ("Tiny audit", "BW00", "Woman", "career breaks"):
        assert private not in report


@pytest.mark.parametrize("plain", [False, True])
def test_deleting_all_output_leaves_no_applicants_record(config, plain):
    output, before = config.parent / "out", tiny.reports(config)
    tiny.edit(config, "id: Id", "id: Id\nreference: {race: White}")
    config.with_name("export.csv").unlink()
    if plain:
        ended = tiny.snakemake("--configfile", config, "--delete-all-output", cwd=config.parent)
    else:
        ended = tiny.run(config, "--delete-all-output")
    assert ended.status == 0, ended.text
    assert not cached_results(output / "work")
    assert not list(output.glob("restricted/records/*"))
    assert tiny.reports(config)["public"] == before["public"]


def test_a_run_needs_no_home_to_write_to(config, tmp_path, monkeypatch):
    (home := tmp_path / "home").write_text("not a folder")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    ended = tiny.run(config, "--forcerun", "compose_analyses")
    assert ended.status == 0, ended.text
    assert (config.parent / "out/work/.cache/snakemake").is_dir()


@pytest.mark.parametrize("option", ["--config", "-C", "--configfile"])
def test_run_refuses_settings_from_elsewhere(arguments_for, option):
    with pytest.raises(AuditError, match="the one config file"):
        arguments_for(option, "seed=2")


REWORDED = """
import logging
make = logging.Logger.makeRecord
def reworded(self, name, *arguments, **more):
    record = make(self, name, *arguments, **more)
    if name.startswith("snakemake"):
        record.msg, record.args, record.event = "Something new", (), None
    return record
logging.Logger.makeRecord = reworded
"""


@pytest.mark.parametrize(
    ("result", "last_line"), [("Advance", "Restricted tables:"), ("Held", "export.csv, column")]
)
def test_a_run_has_the_last_word_whatever_snakemake_logs(config, tmp_path, result, last_line):
    (tmp_path / "sitecustomize.py").write_text(REWORDED)
    tiny.edit(config.with_name("export.csv"), "Advance", result)
    ended = tiny.run(config, on_path=tmp_path)
    assert "Something new" in ended.text
    assert ended.last_line.startswith(last_line)


def test_a_new_export_leaves_no_record_of_the_old_one_and_no_process(config):
    old = Plan(config).steps["ingest"].folder
    export = config.with_name("export.csv")
    export.write_text("".join(export.read_text().splitlines(keepends=True)[:-1]))
    process = tiny.start(*tiny.command("run", config))
    assert process.wait() == 0, process.stdout.read()
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)
    plan = Plan(config)
    assert not old.exists()
    assert cached_results(plan.work) == {planned.folder for planned in plan.steps.values()}


def test_snakemakes_own_process_loads_no_slow_library():
    shown = "import sys, audit.runs.wiring, audit.commands.run; print(*sys.modules)"
    loaded = tiny.finish(tiny.start(sys.executable, "-c", shown)).text.split()
    assert "audit.runs.plan" in loaded
    assert not {"pandas", "scipy", "pyarrow", "matplotlib", "sklearn"} & set(loaded)


def test_a_new_setting_keeps_the_earlier_results(config):
    tiny.edit(config, "Tiny audit", "Small audit")
    assert superseded(Plan(config)) == []


def test_a_slow_rule_says_how_far_it_has_got(tmp_path):
    slow = SlowRules(tmp_path)
    with progress.reported_in(tmp_path / "pool_cells-0123.progress"):
        next(progress.counted("abc", "fit"))
        told = [slow.lines(now) for now in (100, 109, 110, 115)]
    assert told == [[], [], ["        pool_cells, 10 s: fit 1 of 3"], []]
    assert slow.lines(200) == []


def test_on_windows_one_line_says_to_use_wsl(monkeypatch):
    monkeypatch.setattr("sys.argv", ["hiring-audit", "run", "audit.yaml"])
    monkeypatch.setattr("sys.platform", "win32")
    with pytest.raises(SystemExit, match=r"^On Windows, run hiring-audit inside WSL"):
        cli.main()


@pytest.mark.parametrize("words", ["diff out out", "run audit.yaml --list-rules", "--help"])
def test_a_reader_that_stops_early_is_no_error(config, words):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(tiny.command(*words.split()), cwd=config.parent, **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 0
