"""The file that tells a step's process what to do, and where that process reports back."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from audit.config.settings import named_files
from audit.store.files import atomic

if TYPE_CHECKING:
    from audit.runs.plan import Plan


def order_file(plan: "Plan", step: str) -> Path:
    name = f"{step}-{plan.steps[step].folder.name}" if step in plan.steps else step
    return plan.work / "jobs" / f"{name}.json"


def write_orders(plan: "Plan") -> None:
    for name, planned in plan.steps.items():
        order = {
            "step": name,
            "code": planned.code,
            "settings": planned.settings,
            "files": {str(path): plan.file_digests[path] for path in named_files(planned.settings)},
            "inputs": planned.inputs,
            "folder": planned.folder,
        }
        write_order(order_file(plan, name), order)


def write_order(file: Path, order: dict[str, Any]) -> None:
    with atomic(file) as path:
        path.write_text(json.dumps(order, default=str))
