"""Claim a run's output folder, make its store safe to build on, and say what may be deleted."""

import hashlib
import os
import re
import shutil
import time
from pathlib import Path
from typing import Final

from filelock import FileLock, Timeout

from audit.config.loading import load_config
from audit.config.settings import named_files
from audit.engine.declarations import Zone
from audit.engine.files import PARTIAL, RECEIPT, is_intact
from audit.engine.layout import CONFIG, FOLDERS, MANIFEST, RECORDS
from audit.engine.publishing import finish_publishing, published_digests, strays
from audit.errors import AuditError
from audit.runs.job_files import forget_jobs
from audit.runs.plan import Plan
from audit.runs.rules import ARTIFACTS, RULES

STORE_LINK: Final = "hiring-audit-work"
"""A link to the store, in the folder where Snakemake works, stands in for an awkward path."""
# Only names that a run gives, so that a file of the auditor's own in work/ is safe.
_RESULT: Final = re.compile(r"[0-9a-f]{16}")


def make_work_folder(output: Path) -> Path:
    work = output / "work"
    try:
        output.mkdir(parents=True, exist_ok=True)
        work.mkdir(mode=0o700, exist_ok=True)
        work.chmod(0o700)
    except OSError as error:
        raise AuditError(
            f"The output folder {output} cannot be written to: {error.strerror}. "
            "Mend that, or name another folder with output: in the config."
        ) from error
    return work


def claim(output: Path) -> FileLock:
    """Take the output folder's lock, which the system frees however this process ends."""
    lock = FileLock(make_work_folder(output) / ".lock", mode=0o600, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        raise AuditError(
            f"Another run is using {output}. Wait for it to end, then try again."
        ) from error
    finish_publishing(output)
    for unfinished in output.glob(f"work/*/{PARTIAL}*"):
        shutil.rmtree(unfinished, ignore_errors=True)
    return lock


def delete_records(config_file: Path) -> str:
    """Delete every cached result and delivered record, and say what is left."""
    output = load_config(config_file).output
    assert output
    if not (output := output.resolve()).is_dir():
        return f"There is nothing to delete: {output} does not exist."
    with claim(output):
        forget_jobs(output / "work")
        for folder in cached_results(output / "work"):
            shutil.rmtree(folder)
        records = {name for name in published_digests(output) if name.startswith(RECORDS)}
        edited = records.intersection(strays(output))
        for name in records - edited:
            (output / name).unlink()
    kept = [*sorted(edited), *["set-aside/"] * (output / "set-aside").exists()]
    return (
        f"Deleted from {output}: every cached result, the logs and the applicants' records.\n"
        "The reports and tables are kept, and the next run makes the rest again."
        + f"\nThese are your own, and are left as they are: {', '.join(kept)}."
        * bool(kept)
    )


def refuse_occupied(plan: Plan) -> None:
    """Refuse to replace folders that hold the audit's inputs, or that no run made."""
    remedy = "Move it, or name another folder with output: in the config."
    for path in (plan.config_file, *plan.file_digests):
        for folder in FOLDERS:
            if path.resolve().is_relative_to(plan.output / folder):
                raise AuditError(f"{path} is inside {folder}/, which each run replaces. {remedy}")
        if plan.output.is_relative_to(path.resolve()):
            raise AuditError(
                f"The output folder is inside {path}, which the audit reads. "
                "Name another folder with output: in the config."
            )
    for path in (plan.output / folder for folder in FOLDERS):
        if path.is_symlink() or path.is_file():
            raise AuditError(f"{path} is not a plain folder, and each run replaces it. {remedy}")
    if not (plan.output / MANIFEST).exists():
        ours = [str(made.destination) for made in ARTIFACTS.values() if made.delivered]
        for name in published_digests(plan.output):
            if not any(Path(name).is_relative_to(destination) for destination in (*ours, CONFIG)):
                raise AuditError(
                    f"{plan.output / name} was not made by an audit, and each run replaces the "
                    f"folder that it is in. {remedy}"
                )


def discard_damaged(plan: Plan) -> None:
    """Drop results that are not as their step left them, so that they are made again."""
    for planned in plan.steps.values():
        if not (planned.folder / RECEIPT).exists():
            continue
        if not is_intact(planned.folder):
            shutil.rmtree(planned.folder)
            continue
        # Snakemake fails a job whose input is dated in the future.
        for path in planned.folder.iterdir():
            if path.stat().st_mtime > time.time():
                os.utime(path)


def cached_results(work: Path) -> set[Path]:
    folders = (path for name in RULES for path in work.glob(f"{name}/*/"))
    return {path for path in folders if _RESULT.fullmatch(path.name)}


def superseded(plan: Plan) -> list[Path]:
    """Note which files of records this run reads. If other ones were read before, list every
    result that this run does not use, and then the notes of those files."""
    read = sorted(
        plan.file_digests[path]
        for planned in plan.steps.values()
        if any(made.zone is Zone.RECORDS for made in planned.rule.makes)
        for path in named_files(planned.settings)
    )
    notes = plan.work / ".exports"
    old = cached_results(plan.work) - {planned.folder for planned in plan.steps.values()}
    if old and not notes.exists():
        (notes / "unknown").mkdir(parents=True)
    own = notes / hashlib.sha256(" ".join(dict.fromkeys(read)).encode()).hexdigest()[:16]
    own.mkdir(parents=True, exist_ok=True)
    others = sorted(set(notes.iterdir()) - {own})
    return [*sorted(old), *others] if others else []
