"""Notice a change to the files that a rule reads, from the run's plan until the rule's end."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from audit.engine.files import digest, is_intact
from audit.errors import AuditError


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
