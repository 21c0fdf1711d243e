"""The file that tells a step's process what to do, and where that process reports back."""

import json
import re
import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

from audit.config.settings import named_files
from audit.engine.files import atomic, write_receipt
from audit.engine.fingerprint import hash_modules

if TYPE_CHECKING:
    from audit.runs.plan import Plan

_JOB_FILE: Final = re.compile(r"(\w+-[0-9a-f]{16}|publish)\.(json|log|problem|progress)")


def job_file(plan: "Plan", step: str) -> Path:
    name = f"{step}-{plan.steps[step].folder.name}" if step in plan.steps else step
    return plan.work / "jobs" / f"{name}.json"


def write_job_files(plan: "Plan") -> None:
    for name, planned in plan.steps.items():
        order = {
            "rule": name,
            "package": planned.rule.package,
            "imports": [*planned.rule.modules, *planned.rule.imports_late(plan.config)],
            "modules": sorted(planned.code.modules),
            "source": hash_modules(planned.code.modules),
            "settings": planned.settings,
            "files": {str(path): plan.file_digests[path] for path in named_files(planned.settings)},
            "inputs": planned.inputs,
            "folder": planned.folder,
            "column_names": plan.config.column_names,
            "libraries": plan.libraries if planned.rule.describes_run else {},
        }
        write_job_file(job_file(plan, name), order)


def keep_config(plan: "Plan") -> Path:
    """Store the config as it was read, since the auditor may edit it before the run ends."""
    folder = plan.work / "jobs" / ".config"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.yaml").write_bytes(plan.config_text)
    write_receipt(folder)
    return folder / "config.yaml"


def forget_jobs(work: Path) -> None:
    """Delete the last run's orders and logs. A folder of this name may be the auditor's own."""
    shutil.rmtree(work / "jobs" / ".config", ignore_errors=True)
    for path in work.glob("jobs/*"):
        if _JOB_FILE.fullmatch(path.name):
            path.unlink(missing_ok=True)


def write_job_file(file: Path, order: dict[str, Any]) -> None:
    with atomic(file) as path:
        path.write_text(json.dumps(order, default=str))
