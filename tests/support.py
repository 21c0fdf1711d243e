"""Ways to run an audit from a test."""

import subprocess
import sys
from types import SimpleNamespace

from benchmarks.in_process import run_steps

__all__ = ["hiring_audit", "run_steps"]
NO_PHRASES = SimpleNamespace(called={})


def hiring_audit(*arguments, cwd=None):
    """Run the command as an auditor would. Both output streams come back in `stdout`."""
    return subprocess.run(
        [sys.executable, "-m", "audit.cli", *map(str, arguments)],
        cwd=cwd,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
