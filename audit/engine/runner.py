"""Carry out one rule, and keep its result only if it is whole and current."""

import gc
import json
import multiprocessing
import os
import shutil
import signal
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from audit.config.settings import restore_settings
from audit.engine.declarations import Rule, rules_in
from audit.engine.files import PARTIAL, digest, is_intact, write_receipt
from audit.engine.fingerprint import hash_modules
from audit.engine.job import Job
from audit.engine.problems import PROGRESS, needing_space, reporting
from audit.errors import AuditError
from audit.progress import reported_in


def carry_out(job_file: Path, threads: int) -> None:
    order = json.loads(job_file.read_bytes())
    rule = _rule_of(order)
    inputs = {name: Path(path) for name, path in order["inputs"].items()}
    with _building(Path(order["folder"])) as folder, unchanged(order["files"], inputs):
        job = Job(
            config=restore_settings(order["settings"]),
            inputs=inputs,
            makes=rule.makes,
            folder=folder,
            threads=threads,
            column_names=order["column_names"],
            libraries=order["libraries"],
        )
        for artifact in rule.makes:
            if artifact.is_folder:
                job.path(artifact).mkdir()
        getattr(import_module(rule.script), rule.function)(job)
        if unwritten := [made.name for made in job.makes if not job.path(made).exists()]:
            raise RuntimeError(f"{rule.name} did not write {', '.join(unwritten)}")
        if hash_modules(order["modules"]) != order["source"]:
            raise AuditError("hiring-audit's code changed during the run. Run the audit again.")


def _rule_of(order: Mapping[str, Any]) -> Rule:
    return next(rule for rule in rules_in(order["package"]) if rule.name == order["rule"])


@contextmanager
def _building(folder: Path) -> Iterator[Path]:
    """Give a folder that takes the result's place only once it is whole."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with (
        TemporaryDirectory(prefix=PARTIAL, dir=folder.parent) as partial,
        needing_space(folder.parent),
    ):
        (mark := Path(partial, "building")).touch()
        yield Path(partial)
        # A step can outlive a killed run. If the next run has swept this folder, that fails here.
        mark.unlink()
        write_receipt(Path(partial))
        if not is_intact(folder):
            shutil.rmtree(folder, ignore_errors=True)
            Path(partial).rename(folder)


def run_job(job_file: Path, parent: int, threads: int) -> None:
    """Carry out a job in a process that does nothing else, and that ends if its parent does."""
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    started = "forked" if multiprocessing.parent_process() else "started alone"
    print(f"Process {os.getpid()} was {started}. Threads: {threads}.", flush=True)
    os.umask(0o077)
    # A sampler that catches Ctrl-C returns the draws it has, which would be kept as a result.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    with reporting(job_file), reported_in(job_file.with_suffix(PROGRESS)):
        load_code(job_file)
        carry_out(job_file, threads)
    gc.freeze()


def _end_with(parent: int) -> None:
    """A run that is killed cannot stop its rules, so they watch for that themselves."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def load_code(job_file: Path) -> None:
    # Libraries' objects live until the exit. Searching them for garbage, while they load and
    # again at the end, would take a quarter of a short step's time.
    gc.disable()
    try:
        for name in json.loads(job_file.read_bytes())["imports"]:
            import_module(name)
    finally:
        gc.freeze()
        gc.set_threshold(100_000)
        gc.enable()


@contextmanager
def unchanged(files: Mapping[str, str], inputs: Mapping[str, Path]) -> Iterator[None]:
    """Refuse a result, or an error, that came from anything but the planned bytes.

    The files are hashed while the rule runs, and again after it if anything has touched them.
    """
    planned = {Path(name): hashed for name, hashed in files.items()}
    folders = sorted({path.parent for path in inputs.values()})
    times, traces = {path: _time(path) for path in planned}, _traces([*planned, *folders])

    def check() -> None:
        # The time catches an edit that was undone again while the step read the file.
        changed = [path.name for path in planned if _time(path) != times[path]] or hashing.result()
        if not changed and _traces([*planned, *folders]) != traces:
            changed = _differing(planned, folders)
        if changed:
            raise AuditError(f"{changed[0]} changed during the run. Run the audit again.")

    with ThreadPoolExecutor(1) as pool:
        hashing = pool.submit(_differing, planned, folders)
        try:
            yield
        except Exception:
            check()
            raise
        check()


def _differing(planned: Mapping[Path, str], folders: Iterable[Path]) -> list[str]:
    files = [path.name for path in planned if not path.exists() or digest(path) != planned[path]]
    return [*files, *(str(folder) for folder in folders if not is_intact(folder))]


def _time(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


def _traces(paths: Iterable[Path]) -> Mapping[Path, tuple[int, ...]]:
    """Give what any write alters. No program can put a file's change time back."""
    traces = {}
    for path in (each for top in paths for each in (top, *top.rglob("*"))):
        with suppress(OSError):
            status = path.stat()
            traces[path] = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return traces
