"""A small simulated audit, and ways to start and disturb its runs."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from audit.engine.files import folder_digests
from audit.engine.layout import CONFIG
from audit.engine.publishing import publish_unless_corrected
from audit.location import SNAKEFILE
from audit.runs.job_files import brief_order, describe, keep_config
from audit.runs.plan import Plan
from audit.runs.rules import RULES
from tests.support import run_steps

LAST_RULES = ("render_brief", "render_memo", "render_appendix")
SETTINGS = """\
name: Tiny audit
simulated: true
date: 2026-09-30
output: out
applicants: export.csv
id: Id
pooling: off
groups: {race: Race, gender: Gender}
stages:
  screen: {column: Result, passed: [Advance], failed: [Reject]}
qualification: {stage: screen, reviews: reviews}
actions: actions.yaml
"""
ACTIONS = """\
actions:
  - action: Stop scoring career breaks
    owner: Head of recruiting
    due: 2027-03-31
    test: {cell: {race: Black, gender: Woman}, stage: screen, metric: selection, rate_at_least: 50}
"""


def write_export(folder, black_women_passed=12):
    """Write 60 people a cell. 48 of them pass, except among Black women."""
    rows = ["Id,Race,Gender,Result"]
    for race in ("Black", "White"):
        for gender in ("Woman", "Man"):
            passed = black_women_passed if (race, gender) == ("Black", "Woman") else 48
            for n in range(60):
                result = "Advance" if n < passed else "Reject"
                rows.append(f"{race[0]}{gender[0]}{n:02},{race},{gender},{result}")
    (folder / "export.csv").write_text("\n".join(rows) + "\n")
    return [row.partition(",")[0] for row in rows[1:]]


def write_audit(folder):
    (folder / "reviews").mkdir(parents=True)
    verdicts = [
        f"{id},A,{'No' if n % 5 == 4 else 'Yes'}" for n, id in enumerate(write_export(folder))
    ]
    (folder / "reviews" / "a.csv").write_text("\n".join(["id,reviewer,verdict", *verdicts]) + "\n")
    (folder / "actions.yaml").write_text(ACTIONS)
    (folder / "audit.yaml").write_text(SETTINGS)
    return folder / "audit.yaml"


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def reports(config):
    output = config.parent / "out"
    return {name: folder_digests(output / name) for name in ("public", "restricted")}


def run_here(config):
    """Run and publish the whole audit in this process."""
    plan = Plan(config)
    run_steps(config, *(name for name in RULES if name in plan.steps))
    sources = {artifact.destination.as_posix(): path for artifact, path in plan.delivered()}
    sources[CONFIG] = keep_config(plan)
    publish_unless_corrected(plan.output, sources, describe(plan), brief_order(plan))


@dataclass
class Ended:
    status: int
    text: str

    @property
    def last_line(self):
        return self.text.strip().splitlines()[-1]

    @property
    def rules(self):
        lines = [line for line in self.text.splitlines() if line.startswith("[")]
        return [line.partition("] ")[2].partition(":")[0] for line in lines]


def start(*command, cwd=None, on_path=None):
    paths = filter(None, [on_path and str(on_path), os.environ.get("PYTHONPATH")])
    return subprocess.Popen(
        list(map(str, command)),
        cwd=cwd,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
        # A test run in the background would pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def finish(process):
    try:
        text = process.communicate(timeout=600)[0]
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    return Ended(process.returncode, text)


def command(*arguments):
    return [sys.executable, "-m", "audit.cli", *arguments]


def run(config, *options, on_path=None):
    return finish(start(*command("run", config, *options), on_path=on_path))


def snakemake(*arguments, cwd, snakefile=SNAKEFILE):
    return finish(start(sys.executable, "-m", "snakemake", *arguments, "-s", snakefile, cwd=cwd))


_PAUSE = """\
import pathlib, sys, time
def pause(event, arguments):
    if event == "os.rename" and "/{rule}/.partial-" in str(arguments[0]):
        pathlib.Path(__file__).with_name("paused").touch()
        while not pathlib.Path(__file__).with_name("resume").exists():
            time.sleep(0.02)
sys.addaudithook(pause)
"""


def start_paused(config, rule, folder: Path):
    """Start a run, and return once the rule is midway through writing its result."""
    folder.mkdir()
    (folder / "sitecustomize.py").write_text(_PAUSE.format(rule=rule))
    process = start(*command("run", config, "--cores", "1"), on_path=folder)
    while not (folder / "paused").exists():
        assert process.poll() is None, process.stdout.read()
        time.sleep(0.02)
    return process
