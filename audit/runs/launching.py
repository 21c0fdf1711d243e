"""Start the run's launcher, which `audit.engine.launcher` describes."""

import atexit
import json
import os
import shutil
import socket
import subprocess
import sys
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from audit.engine.start import ONE_THREAD


class Launcher:
    """Starts first, so that the libraries load on another core while the run is planned."""

    def __init__(self, workflow: Any) -> None:
        self.runs_rules: bool = workflow.is_main_process and not workflow.output_settings.dryrun
        self._addresses: dict[str, str] = {}
        self._process: subprocess.Popen[bytes] | None = None
        # Elsewhere, system libraries are not safe to use after a fork.
        if self.runs_rules and sys.platform == "linux":
            with suppress(OSError):
                self._start()

    def prepare(self, jobs: Mapping[str, Path]) -> None:
        """Name the rules that will run, with their job files, in the order that they may start."""
        if not (jobs and self._process):
            self._end()
            return
        # If a path is too long for a socket, each rule loads its own libraries.
        with suppress(OSError), ExitStack() as opened:
            listeners = [opened.enter_context(socket.socket(socket.AF_UNIX)) for _ in jobs]
            for rule, listener in zip(jobs, listeners, strict=True):
                listener.bind(str(self.address(rule)))
                listener.listen()
            files = json.dumps([*jobs.values()], default=str).encode()
            socket.send_fds(self._line, [files], [one.fileno() for one in listeners])

    def address(self, rule: str) -> str | None:
        """Give the socket of a rule's fork, in a folder that only this user can enter."""
        if not self._process:
            return None
        return self._addresses.setdefault(rule, f"{self._folder}/{len(self._addresses)}")

    def _start(self) -> None:
        self._folder = mkdtemp(prefix="hiring-audit-")
        atexit.register(shutil.rmtree, self._folder, ignore_errors=True)
        self._line, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "audit.engine.launcher"],
                env=os.environ | ONE_THREAD,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        atexit.register(self._end)

    def _end(self) -> None:
        if process := self._process:
            self._process = None
            self._line.close()
            process.kill()
            process.wait()
