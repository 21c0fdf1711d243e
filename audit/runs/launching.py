"""Start the run's launcher, which `audit.engine.launcher` describes."""

import atexit
import json
import os
import shutil
import socket
import subprocess
import sys
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import Final

# Snakemake sets these for a job of one thread, and libraries read them as they load.
_THREAD_LIMITS: Final = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class Launcher:
    """Starts before the run is planned, so that the libraries load while the export is hashed."""

    def __init__(self, rules: Iterable[str]) -> None:
        self._addresses: dict[str, str] = {}
        self._process: subprocess.Popen[bytes] | None = None
        # Elsewhere, system libraries are not safe to use after a fork.
        if sys.platform == "linux":
            # The temporary folder's path may be too long for a socket.
            with suppress(OSError):
                self._start(rules)

    def prepare(self, jobs: Mapping[str, Path]) -> None:
        """Name the rules that will run, with their job files, in the order that they may start."""
        if not jobs:
            self._end()
        elif self._process:
            # Without a schedule the launcher ends, and each rule loads its own libraries.
            with suppress(OSError):
                self._schedule.write_text(json.dumps(jobs, default=str))

    def address(self, rule: str) -> str | None:
        """Give the socket of a rule's fork, in a folder that only this user can enter."""
        return self._addresses.get(rule)

    def _start(self, rules: Iterable[str]) -> None:
        folder = mkdtemp(prefix="hiring-audit-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        self._schedule = Path(folder, "schedule.json")
        command = [sys.executable, "-P", "-m", "audit.engine.launcher"]
        addresses, numbers = {rule: f"{folder}/{at}" for at, rule in enumerate(rules)}, {}
        with ExitStack() as opened:
            for rule, address in addresses.items():
                listener = opened.enter_context(socket.socket(socket.AF_UNIX))
                listener.bind(address)
                listener.listen()
                numbers[rule] = listener.fileno()
            self._process = subprocess.Popen(
                [*command, json.dumps(numbers), self._schedule],
                env=os.environ | dict.fromkeys(_THREAD_LIMITS, "1"),
                pass_fds=[*numbers.values()],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        self._addresses = addresses
        atexit.register(self._end)

    def _end(self) -> None:
        if process := self._process:
            self._process, self._addresses = None, {}
            process.kill()
            process.communicate()
