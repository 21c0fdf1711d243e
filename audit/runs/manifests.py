"""Describe a planned run, for `publish` to complete with the hashes of what it delivers."""

from typing import Any

from audit.engine.archives.manifest import FORMAT
from audit.engine.archives.provenance import input_files, resolved_settings
from audit.engine.fingerprint import source_digest
from audit.engine.versions import installed_versions, this_platform
from audit.runs.plan import Plan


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
