"""Carry out one rule in this process: `python -m audit.engine.start JOB_FILE PARENT THREADS`."""

import os
import sys
from pathlib import Path
from typing import Final

# Libraries read these as they load. With more threads, the last digits of a sum would depend on
# how many there were.
ONE_THREAD: Final = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)

if __name__ == "__main__":
    os.environ |= ONE_THREAD
    from audit.engine.runner import run_job

    run_job(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
