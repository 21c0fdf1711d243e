"""Describe a planned run, for `publish` to complete with the hashes of what it delivers."""

from typing import Any

from audit.history.manifest import FORMAT
from audit.history.provenance import input_files, library_versions, resolved_settings
from audit.runs.plan import Plan
from audit.store.versions import installed_versions, this_platform


def describe(plan: Plan) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "inputs": {
            key: {"name": path.name, "sha256": plan.file_digests[path]}
            for key, path in input_files(plan.config).items()
        },
        "seed": plan.config.seed,
        "config": resolved_settings(plan.config),
        "platform": this_platform(),
        "rules": {
            name: {"code": planned.code, "result": planned.folder.name}
            for name, planned in plan.steps.items()
        },
        "libraries": library_versions(plan.config),
        "installed": installed_versions(),
    }
