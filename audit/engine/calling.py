"""Set off the launcher's fork for a rule, and wait: `calling.py SOCKET JOB_FILE PARENT THREADS`.

Every rule waits for this script to start, so it is run without site-packages. Importing `socket`
in place of the module beneath it would double its time.
"""

import sys
from _socket import AF_UNIX, socket


def main(address: str, job_file: str, parent: str, threads: str) -> None:
    connection = socket(AF_UNIX)
    try:
        connection.connect(address)
        connection.sendall(threads.encode())
        sys.exit(0 if connection.recv(1) else 1)
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError:
        # No fork took the call: the rule is being tried again, or the launcher did not expect it.
        from os import execl

        start = ("-P", "-m", "audit.engine.start")
        execl(sys.executable, sys.executable, *start, job_file, parent, threads)


if __name__ == "__main__":
    main(*sys.argv[1:])
