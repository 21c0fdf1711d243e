"""Hash the code behind a step, without importing it."""

import hashlib
import os
import re
from functools import cache
from pathlib import Path

from audit.location import PACKAGE

# A step module is a unit of its own. Any other import stands for its whole top-level package.
_DOTTED = re.compile(rb"(?:from|import) audit\.(steps\.\w+|\w+)")
_LISTED = re.compile(rb"from audit import (\([^)]*\)|.*)")


def code_digest(step: str) -> str:
    """Hash the step's module and every part of the package that it can reach."""
    reached: set[str] = set()
    waiting = [f"steps.{step}", "store"]
    while waiting:
        if (unit := waiting.pop()) not in reached:
            reached.add(unit)
            waiting.extend(_read_unit(unit)[1])
    units = ["steps.__main__", *sorted(reached)]
    return hashlib.sha256(b"".join(_read_unit(unit)[0] for unit in units)).hexdigest()


@cache
def _read_unit(unit: str) -> tuple[bytes, frozenset[str]]:
    hashed = hashlib.sha256()
    imports: set[bytes] = set()
    for path in _source_files(PACKAGE.joinpath(*unit.split("."))):
        content = path.read_bytes()
        hashed.update(os.fsencode(path.name) + hashlib.sha256(content).digest())
        if path.suffix == ".py":
            imports.update(_DOTTED.findall(content))
            imports.update(re.findall(rb"\w+", b" ".join(_LISTED.findall(content))))
    return hashed.digest(), frozenset(name.decode() for name in imports)


def _source_files(place: Path) -> list[Path]:
    """List a module, or a package's modules with the templates and fonts beside them."""
    if (module := place.with_suffix(".py")).is_file():
        return [module]
    files = []
    for folder, subfolders, names in place.walk():
        subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
        files += [folder / name for name in sorted(names) if not name.startswith(".")]
    return files
