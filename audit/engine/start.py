"""Carry out one rule in this process: `python -m audit.engine.start JOB_FILE PARENT THREADS`."""

import sys
from pathlib import Path

from audit.engine.runner import run_job

if __name__ == "__main__":
    run_job(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
