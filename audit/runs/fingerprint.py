"""Hash the code and library versions behind a step, without importing either."""

import hashlib
import re
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Final

PACKAGE: Final = Path(__file__).resolve().parents[1]
COMMON_LIBRARIES: Final = ("numpy", "pandas", "pyarrow", "pydantic", "scipy")

# A step module is a unit of its own. Any other import stands for its whole top-level package.
_IMPORTED = re.compile(rb"^\s*(?:from|import) audit(?:\.| import )(steps\.\w+|\w+)", re.MULTILINE)


def code_digest(step: str) -> str:
    """Hash the step's module and every part of the package that it can reach."""
    reached: set[str] = set()
    waiting = [f"steps.{step}"]
    while waiting:
        if (unit := waiting.pop()) not in reached:
            reached.add(unit)
            waiting.extend(_read_unit(unit)[1])
    return hashlib.sha256(b"".join(_read_unit(unit)[0] for unit in sorted(reached))).hexdigest()


@cache
def library_version(name: str) -> str | None:
    try:
        return version(name)
    except PackageNotFoundError:
        return None


@cache
def _read_unit(unit: str) -> tuple[bytes, frozenset[str]]:
    place = PACKAGE.joinpath(*unit.split("."))
    files = [place.with_suffix(".py"), *sorted(place.rglob("*"))]
    hashed, imports = hashlib.sha256(), set()
    for path in files:
        if "__pycache__" not in path.parts and path.is_file():
            content = path.read_bytes()
            hashed.update(path.name.encode() + hashlib.sha256(content).digest())
            if path.suffix == ".py":
                imports |= {name.decode() for name in _IMPORTED.findall(content)}
    return hashed.digest(), frozenset(imports)
