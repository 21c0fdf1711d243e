"""Describe a planned run, for `publish` to complete with the hashes of what it delivers."""

import hashlib
import platform
from typing import Any

from pydantic_core import to_jsonable_python

from audit.history.manifest import FORMAT
from audit.history.provenance import input_files, library_versions, resolved_settings
from audit.runs.plan import Plan
from audit.store.versions import installed_versions


def describe(plan: Plan) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "inputs": {
            key: {"name": path.name, "sha256": plan.file_digests[path]}
            for key, path in input_files(plan.config).items()
        },
        "seed": plan.config.seed,
        "config": to_jsonable_python(resolved_settings(plan.config)),
        "config_file": {
            "name": plan.config_file.name,
            "sha256": hashlib.sha256(plan.config_text).hexdigest(),
        },
        "platform": this_platform(),
        "code": {name: planned.code for name, planned in plan.steps.items()},
        "libraries": library_versions(plan.config),
        "installed": installed_versions(),
    }


def this_platform() -> dict[str, str]:
    return {
        "system": platform.system(),
        "machine": platform.machine(),
        "python": platform.python_version(),
    }
