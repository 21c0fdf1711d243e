"""Carry out one step: `python -m audit.steps ORDER_FILE THREADS`."""

import json
import os
import shutil
import sys
from importlib import import_module
from pathlib import Path

from audit.catalog.steps import STEPS
from audit.config.settings import restore_settings
from audit.errors import AuditError
from audit.runs.orders import PROBLEM_SUFFIX
from audit.store.files import digest, write_receipt
from audit.store.job import Job


def carry_out(order_file: Path, threads: int) -> None:
    order = json.loads(order_file.read_bytes())
    step = STEPS[order["step"]]
    job = Job(
        config=restore_settings(order["settings"]),
        inputs={name: Path(path) for name, path in order["inputs"].items()},
        makes={artifact.name: artifact for artifact in step.makes},
        folder=Path(order["folder"]),
        threads=threads,
    )
    shutil.rmtree(job.folder, ignore_errors=True)
    job.folder.mkdir(parents=True)
    for artifact in step.makes:
        if artifact.is_folder:
            job.path(artifact.name).mkdir()
    import_module(f"audit.steps.{step.name}").run(job)
    for name, planned in order["files"].items():
        if digest(Path(name)) != planned:
            raise AuditError(f"{Path(name).name} changed during the run. Run the audit again.")
    write_receipt(job.folder)


def main() -> None:
    os.umask(0o077)
    order_file = Path(sys.argv[1])
    try:
        carry_out(order_file, threads=int(sys.argv[2]))
    except AuditError as error:
        order_file.with_suffix(PROBLEM_SUFFIX).write_text(str(error), encoding="utf-8")
        sys.exit(1)


if __name__ == "__main__":
    main()
