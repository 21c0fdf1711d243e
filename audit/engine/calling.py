"""Set off the launcher's fork for a rule, and wait: `calling.py SOCKET JOB_FILE THREADS`.

Every rule waits for this script to start, so it is run without site-packages, and imports little.
"""

import os
import signal
import socket
import sys
from contextlib import suppress


def main(address: str, job_file: str, threads: str) -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    with socket.socket(socket.AF_UNIX) as connection, suppress(OSError):
        connection.connect(address)
        connection.sendall(threads.encode())
        sys.exit(0 if connection.recv(1) else 1)
    # No fork took the call: the rule is being tried again, or the launcher did not expect it.
    os.execl(sys.executable, sys.executable, "-P", "-m", "audit.engine.start", job_file, threads)


if __name__ == "__main__":
    main(*sys.argv[1:])
