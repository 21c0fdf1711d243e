"""See one run through: hold its lock, hand out its orders, and have the last word."""

import atexit
import os
import signal
import socket
import sys
import threading
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from filelock import FileLock

from audit.engine.layout import CONFIG
from audit.engine.problems import needing_space
from audit.runs import closing_message
from audit.runs.console import Console, SlowRules
from audit.runs.job_files import (
    brief_order,
    describe,
    forget_jobs,
    job_file,
    keep_config,
    write_job_file,
    write_job_files,
)
from audit.runs.launching import Launcher
from audit.runs.plan import Plan
from audit.runs.rules import RULES, likely_order
from audit.runs.workspace import claim, superseded


class Supervisor:
    def __init__(self, plan: Plan, workflow: Any, launcher: Launcher) -> None:
        self._plan = plan
        self._workflow = workflow
        self._alone = workflow.modifier.is_main_snakefile()
        self._launcher = launcher
        self._lock: FileLock | None = None
        self._was_asked = self._was_stopped = False
        if self._alone:
            _keep_private()
        asked = workflow.output_settings
        self._brief = self._alone and not (asked.verbose or asked.printshellcmds or asked.debug_dag)
        self._console = Console(self._describe, self._brief)
        # Snakemake's own hooks skip modules and idle runs, and it prints more after them.
        atexit.register(self._end)

    def begin(self) -> None:
        """Take the output folder, unless Snakemake was only asked to describe the rules."""
        workflow, plan = self._workflow, self._plan
        if self._was_asked or not workflow.execution_settings or workflow.touch:
            return
        self._was_asked = True
        with needing_space(plan.output):
            lock = claim(plan.output)
            self._hand_out_orders()
        self._lock = lock
        self._launcher.prepare(self._jobs_for(self._targets() if self._alone else plan.steps))
        limit = workflow.scheduling_settings.max_jobs_per_timespan
        if self._alone and limit and limit.max_jobs > len(plan.steps) and limit.timespan == 1:
            # The limit cannot be reached, and its timer would keep a finished run waiting.
            workflow.scheduling_settings.max_jobs_per_timespan = None
        SlowRules(plan.work / "jobs").watch()
        # A handler of ours would keep asyncio from setting its own, without which it can hang.
        signals, self._heard = socket.socketpair()
        self._heard.setblocking(False)
        with suppress(ValueError):  # Only the main thread may ask.
            signal.set_wakeup_fd(self._heard.fileno())
        threading.Thread(target=self._listen, args=(signals,), daemon=True).start()

    def _describe(self, rule: str) -> str | None:
        return None if self._workflow.touch else self._workflow.get_rule(rule).docstring or ""

    def _hand_out_orders(self) -> None:
        plan = self._plan
        publish = job_file(plan, "publish")
        forget_jobs(plan.work)
        write_job_files(plan)
        sources = {artifact.destination.as_posix(): path for artifact, path in plan.delivered()}
        sources[CONFIG] = keep_config(plan)
        order = {"output": plan.output, "sources": sources, "manifest": describe(plan)}
        write_job_file(publish, order | {"discard": superseded(plan), "brief": brief_order(plan)})

    def _jobs_for(self, targets: Collection[str]) -> dict[str, Path]:
        """Give the job files of the rules that are yet to run. Any other target needs them all."""
        plan = self._plan
        if not targets or any(name not in plan.steps for name in targets):
            targets = plan.steps
        waiting = {name for name in plan.steps if not closing_message.is_done(plan, name)}
        return {name: job_file(plan, name) for name in likely_order(targets) if name in waiting}

    def _targets(self) -> set[str]:
        asked = self._workflow.dag_settings
        return {*asked.targets, *asked.until}

    def _listen(self, signals: socket.socket) -> None:
        """Stop on SIGTERM as on Ctrl-C. Snakemake would wait for the running rules in silence."""
        while number := signals.recv(1)[0]:
            self._was_stopped |= number in (signal.SIGINT, signal.SIGTERM)
            if number != signal.SIGTERM or not self._alone:
                continue
            if not self._workflow.local_exec:
                # This is what has Snakemake cancel a cluster's jobs.
                os.kill(os.getpid(), signal.SIGINT)
                continue
            for child in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    child.terminate()

    def _end(self) -> None:
        if self._workflow.execution_settings and (words := self._last_words()):
            print(f"\n{words}", file=sys.stderr)

    def _last_words(self) -> str:
        """Judge the run by the files that its jobs left, since Snakemake's log may change."""
        plan, errors = self._plan, self._console.errors
        if self._alone and (unknown := self._unknown_rule()):
            return closing_message.no_such_rule(unknown)
        if self._alone and self._workflow.touch:
            return "--touch changes nothing: files' times play no part in what runs again."
        if not self._lock:
            return "\n".join(errors if self._brief else [])
        if closing_message.is_done(plan, "publish"):
            return closing_message.published(plan)
        if self._was_stopped:
            return closing_message.STOPPED
        if failure := closing_message.failed(plan, errors if self._brief else []):
            return failure
        targets = self._targets()
        rules_that_are_off = targets & (RULES.keys() - plan.steps.keys())
        if errors or rules_that_are_off or not self._alone:
            return ""
        if omitted := self._workflow.dag_settings.omit_from:
            return f"The reports were not refreshed, as they need {', '.join(sorted(omitted))}."
        rules = targets & {*plan.steps, "publish"}
        if targets and all(closing_message.is_done(plan, name) for name in rules):
            return closing_message.not_published(plan, targets)
        return closing_message.STOPPED

    def _unknown_rule(self) -> str | None:
        words = (target for target in self._workflow.dag_settings.targets if "/" not in target)
        return min((word for word in words if not self._workflow.is_rule(word)), default=None)


def _keep_private() -> None:
    os.umask(0o077)
    if (own := Path(".snakemake")).is_dir() and own.stat().st_uid == os.getuid():
        for path in (own, *own.glob("log"), *own.glob("log/*")):
            path.chmod(path.stat().st_mode & 0o700)
