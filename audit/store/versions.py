"""The versions of what is installed, found without importing any of it."""

import platform
import re
import sys
from functools import cache
from pathlib import Path
from typing import Final

COMMON_LIBRARIES: Final = ("hiring-audit", "numpy", "pandas", "pyarrow", "pydantic", "scipy")


@cache
def installed_versions() -> dict[str, str]:
    # Folder names hold what importlib.metadata would parse a file for, on every start.
    found: dict[str, str] = {}
    for place in sys.path:
        for folder in Path(place).glob("*-*.*-info"):
            name, _, rest = folder.stem.partition("-")
            if rest:
                found.setdefault(_canonical(name), rest.partition("-")[0])
    return dict(sorted(found.items()))


def library_version(name: str) -> str | None:
    return installed_versions().get(_canonical(name))


def this_platform() -> dict[str, str]:
    """Describe what, besides the libraries, can change the last digits of a model's draws."""
    details = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", details.read_text()) if details.exists() else None
    return {
        "system": platform.system(),
        "processor": model[1] if model else platform.machine(),
        "python": platform.python_version(),
    }


def _canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
