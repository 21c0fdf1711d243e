"""Find and hash the code behind a rule, without importing it."""

import hashlib
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from os.path import isfile
from pathlib import Path
from typing import Final

from audit.location import PACKAGE

# Parsing every module would add a second to each run. A test holds this to Python's own parser.
_IMPORT: Final = re.compile(
    r"^ *(?:from ([\w.]+) import (\([^)]*\)|.+)|import ([\w.]+)(?: as \w+)?(?: +#.*)?$)", re.M
)


@dataclass(frozen=True)
class Code:
    digest: str
    modules: frozenset[str]
    """The modules of this package that can be reached."""

    outside: frozenset[str]
    """The top-level packages that those import, apart from the standard library."""


def trace_code(modules: Iterable[str]) -> Code:
    """Follow imports from some modules, those inside functions included."""
    reached: set[str] = set()
    waiting = set(modules)
    while waiting:
        reached |= waiting
        waiting = set().union(*map(_imports_of, waiting)) - reached
    own = frozenset(name for name in reached if _read_module(name)[0])
    tops = {name.partition(".")[0] for name in reached}
    return Code(hash_modules(own), own, frozenset(tops - sys.stdlib_module_names - {PACKAGE.name}))


def hash_modules(names: Iterable[str]) -> str:
    return hashlib.sha256(b"".join(_read_module(name)[0] for name in sorted(names))).hexdigest()


def imported_names(source: str) -> Iterator[str]:
    """List what a source imports. A name after `from` may be a module, so each is given too."""
    for package, listed, plain in _IMPORT.findall(source):
        yield package or plain
        yield from (f"{package}.{name}" for name in re.findall(r"\w+", listed))


def _imports_of(name: str) -> frozenset[str]:
    hashed, source = _read_module(name)
    return _imports_in(name, source) if hashed else frozenset()


@cache
def _imports_in(name: str, source: str) -> frozenset[str]:
    return frozenset({name.rpartition(".")[0] or name, *imported_names(source)})


@cache
def _read_module(name: str) -> tuple[bytes, str]:
    """Give a module's hash and source, or nothing if the name is not a module of this package."""
    top, *parts = name.split(".")
    if top != PACKAGE.name:
        return b"", ""
    # Thousands of names are tried, and making a Path of each would take longer than the reading.
    place = "/".join([str(PACKAGE), *parts])
    if not (file := next(filter(isfile, (f"{place}/__init__.py", f"{place}.py")), None)):
        return b"", ""
    source = Path(file).read_text(encoding="utf-8")
    hashed = hashlib.sha256(f"{name}\n{source}".encode())
    if "__file__" in source.replace(".__file__", ""):
        for path in _templates(Path(file).parent):
            hashed.update(path.name.encode() + hashlib.sha256(path.read_bytes()).digest())
    return hashed.digest(), source


def _templates(folder: Path) -> list[Path]:
    """List the files that a module can find from its own path."""
    return sorted(path for path in folder.glob("templates/**/[!.]*") if path.is_file())
