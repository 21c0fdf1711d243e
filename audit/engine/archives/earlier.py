"""Keep the runs that an output folder has replaced, as archives without records."""

import shutil
from datetime import date
from pathlib import Path
from typing import Final

import bagit

from audit.engine.archives.archiving import write_archive
from audit.engine.archives.kept import open_output
from audit.engine.archives.manifest import read_manifest
from audit.engine.files import atomic, digest
from audit.engine.layout import EARLIER_RUNS, MANIFEST
from audit.errors import AuditError

# Any brief may have been published, and the next is checked against it, so more of those are kept.
LATEST_WITH_BRIEF: Final = 8
LATEST_WITHOUT: Final = 3
LONGEST_STANDING: Final = 12


def keep_run(output: Path, previous: Path | None) -> Path:
    """Archive the run that is about to be replaced, and delete those that are least missed."""
    run, kept = open_output(output), earlier_runs(output)
    # Files that were edited or moved by hand are no longer the run's, and cannot be archived.
    listed = run.manifest.outputs
    intact = {n: h for n, h in listed.items() if (output / n).is_file() and digest(output / n) == h}
    if intact != listed:
        with atomic(output / MANIFEST) as path:
            manifest = run.manifest.model_copy(update={"outputs": intact})
            path.write_text(manifest.model_dump_json(indent=1), encoding="utf-8")
    folder = output / EARLIER_RUNS / str(int(kept[0].name) + 1 if kept else 1)
    write_archive(open_output(output), folder, inputs=None)
    for old in _spare([folder, *kept]):
        if not (previous and previous.resolve() == old.resolve()):
            shutil.rmtree(old)
    return folder


def earlier_runs(output: Path) -> list[Path]:
    """Newest first."""
    folders = (path for path in output.glob(f"{EARLIER_RUNS}/*/") if path.name.isdecimal())
    return sorted(folders, key=lambda path: -int(path.name))


def has_brief(archive: Path) -> bool:
    """One that cannot be read is taken to have had one."""
    try:
        return read_manifest(archive / "data" / MANIFEST).brief == "written"
    except AuditError:
        return True


def announcement(archive: Path, output: Path) -> str:
    text = (
        f"The earlier reports are kept in {archive}, without applicants' records. To see what has "
        f"changed, run hiring-audit diff with that folder and {output}"
    )
    return text + (", or name it under previous." if has_brief(archive) else ".")


def _spare(runs: list[Path]) -> set[Path]:
    """Of some runs, newest first, give those that are neither recent nor stood for long.

    A run stood from the day on which the one before it was replaced. So last year's audit outlasts
    any number of this year's drafts.
    """
    briefs = [run for run in runs if has_brief(run)]
    others = [run for run in runs if run not in briefs]
    days = [*map(_day_replaced, runs), date.min]
    stood = {run: (days[at] - days[at + 1]).days for at, run in enumerate(runs)}
    longest = sorted((run for run in runs if stood[run] > 0), key=lambda run: -stood[run])
    kept = (*briefs[:LATEST_WITH_BRIEF], *others[:LATEST_WITHOUT], *longest[:LONGEST_STANDING])
    return set(runs) - set(kept)


def _day_replaced(archive: Path) -> date:
    try:
        return date.fromisoformat(bagit.Bag(str(archive)).info["Bagging-Date"])
    except (bagit.BagError, KeyError, ValueError):
        return date.fromtimestamp(archive.stat().st_mtime)
