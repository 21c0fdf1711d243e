"""Load each library once a run, and fork every rule's process with its libraries in place.

Importing pandas takes longer than most rules' work. The launcher loads the rules' code in the order
that they will need it, while the earlier ones run, and each fork waits on its rule's socket. The
launcher reads no data, and it and the waiting forks end when its standard input closes, which is
when the run that started it ends, however that happens.
"""

import gc
import json
import multiprocessing
import os
import signal
import socket
import sys
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import wait
from pathlib import Path
from typing import Final

from audit.engine.problems import LOG

# Nearly every rule needs these. pandas leaves the last two until a table is read or written.
_COMMON: Final = (
    "audit.engine.runner",
    "audit.engine.spreadsheets",
    "scipy.sparse",
    "scipy.special",
    "pyarrow.parquet",
    "pandas.core.arrays.arrow.extension_types",
)
_MOST_BYTES, _MOST_RULES = 2**18, 250


def serve() -> None:
    """Fork a process for each job file that comes, with its socket, on standard input."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.disable()
    for name in _COMMON:
        import_module(name)
    from audit.engine.runner import load_code

    with socket.socket(fileno=os.dup(0)) as line:
        names, numbers, *_ = socket.recv_fds(line, _MOST_BYTES, _MOST_RULES)
    listeners = [socket.socket(fileno=number) for number in numbers]
    for job_file in map(Path, json.loads(names or "[]")):
        # The rule's own process meets the same error, and has a log to put it in.
        with suppress(Exception):
            load_code(job_file)
        _end_with_run([], timeout=0)
        with listeners.pop(0) as listener:
            arguments = (listener, listeners, job_file, os.getpid())
            multiprocessing.get_context("fork").Process(target=_work, args=arguments).start()
    while True:
        _end_with_run([child.sentinel for child in multiprocessing.active_children()])


def _end_with_run(awaited: list[socket.socket] | list[int], timeout: float | None = None) -> None:
    """Wait for any of some events, unless standard input closes first."""
    if 0 in wait([0, *awaited], timeout):
        os._exit(0)


def _work(
    listener: socket.socket, others: list[socket.socket], job_file: Path, parent: int
) -> None:
    """Run a job when it is called for, with its output in its log. Answer only if it ends well."""
    from audit.engine.runner import run_job

    for other in others:
        other.close()
    with listener:
        _end_with_run([listener])
        connection = listener.accept()[0]
    threads = int(connection.recv(16))
    log = os.open(job_file.with_suffix(LOG), os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(log, stream.fileno())
    run_job(job_file, parent, threads)
    sys.stdout.flush()
    connection.sendall(b"\n")


if __name__ == "__main__":
    serve()
