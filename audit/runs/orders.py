"""The file that tells a step's process what to do, and where it reports a problem."""

import json
from pathlib import Path
from typing import Final

from audit.config.settings import named_files
from audit.runs.plan import Plan
from audit.store.files import atomic

PROBLEM_SUFFIX: Final = ".problem"


def order_file(plan: Plan, step: str) -> Path:
    return plan.work / "orders" / f"{step}-{plan.steps[step].folder.name}.json"


def write_orders(plan: Plan) -> None:
    for name, planned in plan.steps.items():
        order = {
            "step": name,
            "settings": planned.settings,
            "files": {str(path): plan.file_digests[path] for path in named_files(planned.settings)},
            "inputs": planned.inputs,
            "folder": planned.folder,
        }
        order_file(plan, name).with_suffix(PROBLEM_SUFFIX).unlink(missing_ok=True)
        with atomic(order_file(plan, name)) as path:
            path.write_text(json.dumps(order, default=str))


def reported_problems(plan: Plan) -> list[str]:
    reports = [order_file(plan, name).with_suffix(PROBLEM_SUFFIX) for name in plan.steps]
    return [report.read_text(encoding="utf-8") for report in reports if report.exists()]
