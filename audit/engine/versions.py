"""The versions of the libraries behind some code, found without importing any of them."""

import platform
import re
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Final

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

# Asking metadata.packages_distributions takes half a second. A test holds this to its answer.
_DISTRIBUTIONS: Final = {"dateutil": "python-dateutil", "sklearn": "scikit-learn", "yaml": "pyyaml"}
# Back ends that a library loads if they are there, and so does not require.
_BACK_ENDS: Final = {
    "pandas": ("pyarrow",),
    "skops": ("lightgbm", "xgboost", "xgboost-cpu", "catboost"),
    "xarray": ("h5netcdf", "h5py"),
}


def distribution_name(imported: str) -> str:
    return _DISTRIBUTIONS.get(imported) or canonicalize_name(imported)


def imported_versions(imported: Iterable[str]) -> dict[str, str]:
    """Give the versions of imported packages that are installed, and hiring-audit's own."""
    names = {distribution_name(name) for name in imported}
    names |= {back_end for name in names for back_end in _BACK_ENDS.get(name, ())}
    return _versions({*names, "hiring-audit"})


def required_versions(imported: Iterable[str]) -> dict[str, str]:
    """Give the versions of imported packages, and of everything that those require in turn."""
    reached: set[str] = set()
    waiting = [distribution_name(name) for name in imported]
    while waiting:
        if (name := waiting.pop()) not in reached:
            reached.add(name)
            waiting += [*_requirements(name), *_BACK_ENDS.get(name, ())]
    return _versions({*reached, "hiring-audit"})


def installed_versions() -> dict[str, str]:
    return _versions(_installed())


def library_version(name: str) -> str | None:
    return next(iter(_fields(_installed().get(name, ""), "Version")), None)


def this_platform() -> dict[str, str]:
    """Describe what, besides the libraries, can change the last digits of a model's draws."""
    details = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", details.read_text()) if details.exists() else None
    return {
        "system": platform.system(),
        "processor": model[1] if model else platform.machine(),
        "python": platform.python_version(),
    }


def _versions(names: Iterable[str]) -> dict[str, str]:
    return {name: version for name in sorted(names) if (version := library_version(name))}


@cache
def _installed() -> dict[str, str]:
    """Give the header of each library's metadata."""
    # Of two copies, Python imports the one that is first on the path.
    found = reversed([*metadata.distributions()])
    texts = (each.read_text("METADATA") or each.read_text("PKG-INFO") or "" for each in found)
    headers = (text.partition("\n\n")[0] for text in texts)
    return {canonicalize_name(name): each for each in headers for name in _fields(each, "Name")}


def _fields(header: str, name: str) -> list[str]:
    # Parsing it all as importlib does would add a tenth to an idle run. A test holds this to that.
    return re.findall(rf"\n{name}: *(.*\S)", f"\n{header}")


@cache
def _requirements(name: str) -> list[str]:
    lines = _fields(_installed().get(name, ""), "Requires-Dist")
    # A requirement for another platform is not installed, so only extras need leaving out.
    return [canonicalize_name(Requirement(line).name) for line in lines if "extra" not in line]
