"""What the Snakefile asks of a plan: each rule's paths and command."""

import atexit
import gc
import os
import shlex
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from snakemake.io import ancient

from audit.demo.location import prepare_demo
from audit.engine import calling
from audit.engine.files import RECEIPT
from audit.engine.problems import LOG
from audit.errors import AuditError
from audit.location import ROOT, refuse_windows
from audit.runs.closing_message import STOPPED, is_done
from audit.runs.console import hide_needless_notices
from audit.runs.job_files import job_file
from audit.runs.launching import Launcher
from audit.runs.plan import Plan
from audit.runs.rules import RULES, priority
from audit.runs.supervision import Supervisor
from audit.runs.workspace import STORE_LINK, delete_records, discard_damaged, refuse_occupied


class Wiring:
    def __init__(self, workflow: Any, config: Mapping[str, Any], launcher: Launcher) -> None:
        self._cores = workflow.resource_settings.cores
        if workflow.modifier.is_main_snakefile():
            hide_needless_notices()
            # Snakemake's objects live until the exit, which would search them all for garbage.
            gc.freeze()
            atexit.register(gc.freeze)
        runs_rules, self._supervisor = launcher.runs_rules, None
        self._launcher = launcher if runs_rules else None
        with _in_plain_words():
            refuse_windows()
            config_file = _chosen_config(workflow, config)
            if runs_rules and workflow.modifier.is_main_snakefile() and _deletes_all_output():
                print(delete_records(config_file))
                sys.exit(0)
            self.plan = Plan(config_file)
            self._store = _store_as_named(self.plan)
            # Each job on a cluster reads the Snakefile again, and must leave the store alone.
            if workflow.is_main_process:
                refuse_occupied(self.plan)
                discard_damaged(self.plan)
            if self._launcher:
                self._supervisor = Supervisor(self.plan, workflow, self._launcher)

    def input(self, place: str) -> Any:
        """Give the path of RULE/FILE, or none if that rule is off. A folder's receipt stands in."""
        return ancient(self.output(place if "." in place else str(Path(place).with_name(RECEIPT))))

    def output(self, place: str) -> str | list[str]:
        rule, _, file = place.partition("/")
        return self._named(self.plan.steps[rule].folder / file) if rule in self.plan.steps else []

    def receipts(self, rule: str) -> Any:
        """List the files that say a rule's inputs are whole, or fail if the rule is off."""
        if rule not in self.plan.steps:
            return lambda wildcards: sys.exit(
                f"{self.plan.config_file.name}: the rule {rule} needs {RULES[rule].requires}."
            )
        receipts = sorted({path.parent / RECEIPT for path in self.plan.steps[rule].inputs.values()})
        names = [self._named(path) for path in receipts]
        # After a forced rule, Snakemake skips any whose inputs are all ancient, even if unmade.
        return self._once_needed(ancient(names) if is_done(self.plan, rule) else names)

    def log(self, job: str) -> str | list[str]:
        """Libraries quote applicants' data in their messages, so logs stay in the store."""
        is_on = job in (*self.plan.steps, "publish")
        return self._named(job_file(self.plan, job).with_suffix(LOG)) if is_on else []

    def threads(self, most: int) -> int:
        """Share one core with other rules, since none uses all its threads for long."""
        return max(1, min(most, self._cores - 1)) if self._cores else most

    def priority(self, step: str) -> int:
        return priority(step)

    def settings(self, *names: str) -> Callable[[object, object], list[str]]:
        """Name the settings that a rule reads, for those who read the workflow.

        Snakemake imports pandas to record any param but a function of the rule's input.
        """
        return lambda wildcards, input: list(names)

    def command(self, step: str) -> str:
        if address := self._launcher and self._launcher.address(step):
            started = self._python(step, "-I", "-S", calling.__file__, address)
        else:
            started = self._python(step, "-P", "-m", "audit.engine.start")
        started += " $PPID"
        most = RULES[step].threads
        if self._launcher and self._cores and (held := self.threads(most)) < min(most, self._cores):
            # The shared core is added, unless --set-threads has chosen another number.
            return f"{started} $(({{threads}} + ({{threads}} == {held})))"
        return started + " {threads}"

    def everything(self) -> Any:
        steps = self.plan.steps.values()
        return self._once_needed([self._named(planned.folder / RECEIPT) for planned in steps])

    def publish_command(self) -> str:
        return self._python("publish", "-P", "-m", "audit.engine.publishing")

    def artifact(self, name: str) -> str:
        """Give a result's path, for a rule of a workflow that uses this one as a module."""
        return self._named(self.plan.paths[name])

    def _once_needed(self, inputs: Any) -> Callable[[object], Any]:
        """Begin the run when Snakemake asks for a job's inputs.

        While it reads the Snakefile it does not yet say whether it will run rules or only describe
        them, and its `onstart` skips modules.
        """

        def needed(wildcards: object) -> Any:
            if self._supervisor:
                with _in_plain_words():
                    self._supervisor.begin()
            return inputs

        return needed

    def _named(self, path: Path) -> str:
        return str(self._store / path.relative_to(self.plan.work))

    def _python(self, job: str, *program: str) -> str:
        words = shlex.join([sys.executable, *program, str(job_file(self.plan, job))])
        # With exec, the process is Snakemake's own child, and can tell when that has gone.
        return "exec > {log:q} 2>&1 " + _unbraced(words)


@contextmanager
def _in_plain_words() -> Iterator[None]:
    try:
        yield
    except AuditError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(STOPPED)


def _deletes_all_output() -> bool:
    """Snakemake would delete only this plan's declared files, and does not tell a Snakefile."""
    return any(w.startswith("--delete-a") and "--delete-all-output".startswith(w) for w in sys.argv)


def _unbraced(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _chosen_config(workflow: Any, config: Mapping[str, Any]) -> Path:
    given = dict(config)
    files = []
    if workflow.modifier.is_main_snakefile():
        given, files = dict(workflow.config_settings.config), list(workflow.overwrite_configfiles)
    elif "audit_file" not in given:
        raise AuditError('Give the module its audit, as in config: {"audit_file": "audit.yaml"}.')
    if name := str(given.pop("audit_file", "")):
        files.append(unquote(name.removeprefix("file://")) if name.startswith("file://") else name)
    if given:
        raise AuditError(
            f"Set {', '.join(given)} in the config file, and not with --config: "
            "the file is the audit's record of its settings."
        )
    if len(files) > 1:
        raise AuditError("An audit has one config file, and more were given. Name only one.")
    return Path(files[0]) if files else prepare_demo(ROOT)


def _store_as_named(plan: Plan) -> Path:
    """Name the store without a brace, which Snakemake would take for a wildcard."""
    linked = [STORE_LINK] * (Path(STORE_LINK).resolve() == plan.work)
    for name in (*linked, str(plan.work), os.path.relpath(plan.work)):
        if not {"{", "}"} & set(name):
            return Path(name)
    raise AuditError(
        f"Snakemake cannot write to {plan.output}, because the path holds a brace. "
        "Use hiring-audit run, or name another folder with output: in the config."
    )
