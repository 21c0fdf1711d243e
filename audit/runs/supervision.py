"""See one run through: hold its lock, hand out its orders, and have the last word."""

import atexit
import os
import signal
import socket
import sys
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from audit.engine.layout import CONFIG
from audit.engine.problems import LOG, needing_space
from audit.runs import closing_message
from audit.runs.console import Console
from audit.runs.job_files import forget_jobs, job_file, keep_config, write_job_file, write_job_files
from audit.runs.launching import Launcher
from audit.runs.manifests import brief_order, describe
from audit.runs.ordering import likely_order
from audit.runs.plan import Plan
from audit.runs.retention import superseded
from audit.runs.rules import RULES
from audit.runs.slow_rules import SlowRules
from audit.runs.workspace import claim, discard_damaged


class Supervisor:
    def __init__(self, plan: Plan, workflow: Any, launcher: Launcher) -> None:
        self._plan = plan
        self._workflow = workflow
        self._alone = workflow.modifier.is_main_snakefile()
        with needing_space(plan.output):
            self._lock = claim(plan.output)
            if self._alone:
                _keep_private()
            discard_damaged(plan)
            self._hand_out_orders()
        launcher.prepare(self._jobs_for(plan.steps))
        if self._alone:
            # Snakemake tells the targets only now. Without this, spare libraries are loaded.
            workflow.onstart(lambda _: launcher.prepare(self._jobs_for(self._targets())))
        SlowRules(plan.work / "jobs").watch()
        # A handler of ours would keep asyncio from setting its own, without which it can hang.
        self._signals, self._heard = socket.socketpair()
        self._heard.setblocking(False)
        with suppress(ValueError):  # Only the main thread may ask.
            signal.set_wakeup_fd(self._heard.fileno())
        asked = workflow.output_settings
        self._brief = self._alone and not (asked.verbose or asked.printshellcmds or asked.debug_dag)
        self._console = Console(lambda rule: workflow.get_rule(rule).docstring or "", self._brief)
        # Snakemake's own hooks skip modules and idle runs, and it prints more after them.
        atexit.register(self._end)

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

    def _was_interrupted(self) -> bool:
        try:
            return signal.SIGINT in self._signals.recv(4096, socket.MSG_DONTWAIT)
        except BlockingIOError:
            return False

    def _end(self) -> None:
        began = self._console.started or any(self._plan.work.glob(f"jobs/*{LOG}"))
        if began and (words := self._last_words()):
            print(f"\n{words}", file=sys.stderr)

    def _last_words(self) -> str:
        """Judge the run by the files that its jobs left, since Snakemake's log may change."""
        plan, errors = self._plan, self._console.errors
        if closing_message.is_done(plan, "publish"):
            return closing_message.published(plan)
        if self._was_interrupted():
            return closing_message.STOPPED
        if self._alone and (unknown := self._unknown_rule()):
            return closing_message.no_such_rule(unknown)
        if failure := closing_message.failed(plan, errors if self._brief else []):
            return failure
        targets = self._targets()
        rules_that_are_off = targets & (RULES.keys() - plan.steps.keys())
        if errors or rules_that_are_off or not self._alone:
            return ""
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
