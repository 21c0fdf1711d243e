"""What the Snakefile asks of a plan: each rule's paths and command, and the run's last words."""

import os
import shlex
import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from audit.catalog.steps import ARTIFACTS, STEPS
from audit.demo.location import prepare_demo
from audit.errors import AuditError
from audit.runs.orders import order_file, reported_problems, write_orders
from audit.runs.plan import Plan
from audit.runs.summary import summarise
from audit.store.files import RECEIPT, is_intact


class Wiring:
    def __init__(self, config_files: Sequence[Path], config: Mapping[str, Any], root: str) -> None:
        try:
            self.plan = Plan(_chosen_config(config_files, config, Path(root)))
        except AuditError as error:
            sys.exit(str(error))
        for planned in self.plan.steps.values():
            if (planned.folder / RECEIPT).exists() and not is_intact(planned.folder):
                shutil.rmtree(planned.folder)

    def inputs(self, step: str) -> Any:
        if step not in self.plan.steps:
            return lambda wildcards: sys.exit(
                f"{self.plan.config_file.name}: the rule {step} needs {STEPS[step].requires}."
            )
        paths = self.plan.steps[step].inputs
        files = [path for name, path in paths.items() if not ARTIFACTS[name].is_folder]
        return [str(path) for path in (*files, *sorted({p.parent / RECEIPT for p in files}))]

    def outputs(self, step: str) -> list[str]:
        if not (planned := self.plan.steps.get(step)):
            return []
        files = [artifact.file for artifact in planned.step.makes if not artifact.is_folder]
        return [str(planned.folder / file) for file in (*files, RECEIPT)]

    def command(self, step: str) -> str:
        order = order_file(self.plan, step) if step in self.plan.steps else ""
        return _python("audit.steps", order) + " {threads}"

    def everything(self) -> list[str]:
        return [str(planned.folder / RECEIPT) for planned in self.plan.steps.values()]

    def publish_command(self) -> str:
        return _python("audit.runs.publishing", self.plan.config_file)

    def start(self) -> None:
        os.umask(0o077)
        write_orders(self.plan)

    def succeed(self) -> None:
        print(summarise(self.plan), file=sys.stderr)

    def fail(self) -> None:
        print("\n".join(reported_problems(self.plan)), file=sys.stderr)


def _chosen_config(config_files: Sequence[Path], config: Mapping[str, Any], root: Path) -> Path:
    if "audit_file" in config:
        return Path(config["audit_file"])
    if len(config_files) > 1:
        raise AuditError("An audit has one config file. Pass only one to --configfile.")
    return Path(config_files[0]) if config_files else prepare_demo(root)


def _python(module: str, argument: object) -> str:
    return shlex.join([sys.executable, "-P", "-m", module, str(argument)])
