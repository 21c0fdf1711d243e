"""Carry every earlier release forward, since a reader may hold them all."""

import shutil
from pathlib import Path, PurePosixPath
from typing import Final

from audit.engine.archives.kept import KeptRun
from audit.engine.layout import COUNTS, TAXONOMY
from audit.errors import AuditError

_EARLIER: Final = "restricted/earlier_releases/"
# The first release had no check, and a run's public folder may have been moved to publish it.
_IF_KEPT: Final = ("public/release.json", "restricted/disclosure_check.json")


def copy_releases(previous: KeptRun, destination: Path) -> None:
    """Fill a folder with one numbered subfolder a release, oldest first."""
    manifest = previous.manifest
    if manifest.brief == "held back":
        raise AuditError(
            "previous: that run wrote no brief, as it was a small correction of an earlier one. "
            "Name the archive of the last brief that was published, or write previous: none."
        )
    carried: dict[str, list[str]] = {}
    for name in sorted(manifest.outputs):
        if name.startswith(_EARLIER):
            carried.setdefault(PurePosixPath(name).parent.name, []).append(name)
    own = [COUNTS, TAXONOMY, *(name for name in _IF_KEPT if name in manifest.outputs)]
    for number, names in enumerate([*carried.values(), *[own] * (manifest.brief == "written")], 1):
        folder = destination / f"{number:03}"
        folder.mkdir()
        for name in names:
            shutil.copyfile(previous.file(name), folder / PurePosixPath(name).name)
