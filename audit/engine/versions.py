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
# Back ends that a library loads if they are there, and other names that it is installed under.
_BACK_ENDS: Final = {
    "pandas": ("pyarrow",),
    "skops": ("lightgbm", "xgboost", "xgboost-cpu", "catboost"),
    "xgboost": ("xgboost-cpu",),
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
    found = _installed().get(name)
    return found["Version"] if found else None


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
def _installed() -> dict[str, metadata.PackageMetadata]:
    # Of two copies, Python imports the one that is first on the path.
    found = (each.metadata for each in reversed([*metadata.distributions()]))
    return {canonicalize_name(each["Name"]): each for each in found if each and "Name" in each}


@cache
def _requirements(name: str) -> list[str]:
    found = _installed().get(name)
    lines = found.get_all("Requires-Dist", []) if found else []
    # A requirement for another platform is not installed, so only extras need leaving out.
    return [canonicalize_name(Requirement(line).name) for line in lines if "extra" not in line]
