"""The files that tell each job what to do, and where its process reports back."""

import json
import re
import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

from audit.config.settings import named_files
from audit.engine.archives.manifest import FORMAT
from audit.engine.archives.provenance import input_files, resolved_settings
from audit.engine.files import atomic, write_receipt
from audit.engine.fingerprint import hash_modules, source_digest
from audit.engine.versions import installed_versions, this_platform
from audit.runs.plan import Plan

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


def describe(plan: Plan) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "source": source_digest(),
        "inputs": {
            key: {"name": path.name, "sha256": plan.file_digests[path]}
            for key, path in input_files(plan.config).items()
        },
        "seed": plan.config.seed,
        "config": resolved_settings(plan.config),
        "platform": this_platform(),
        "rules": {
            name: {"code": planned.code.digest, "result": planned.folder.name}
            for name, planned in plan.steps.items()
        },
        "libraries": plan.libraries,
        "installed": installed_versions(),
        "brief": "written" if plan.config.disclosure.brief else "off",
    }


def brief_order(plan: Plan) -> dict[str, Any]:
    """Give what `publish` needs to notice a small correction of an earlier brief."""
    config = plan.config
    return {
        "smallest": config.disclosure.threshold,
        "previous": config.previous and str(config.previous),
        "is_answered": "previous" in config.model_fields_set,
    }
