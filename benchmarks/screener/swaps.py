"""Recover a planted penalty, a planted interaction and nulls from a black box, by probes.

Tokens are never seeded, and the system's noise follows them, so the figures vary a little by run.
"""

import argparse
import io
import random
import shlex
import sys
import tempfile
from contextlib import redirect_stdout
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from audit.commands import probes
from benchmarks.in_process import run_steps
from benchmarks.screener import vendor
from benchmarks.screener.pools import POOLS, SCORED, applicants, write_audit

SCREENER = {
    "stage": "screen",
    "model": "external",
    "features": ["Opening", "Skill", "Gap", "School"],
    "text": "Resume",
    "unmasked": ["Resume"],
    "swaps": {
        "gap": {"column": "Gap", "values": ["0", "24"]},
        "name": {
            "column": "Resume",
            "place": "first_line",
            "values": {"A": ["Ann", "Amy"], "B": ["Bea", "Bo"]},
        },
        "school": {"column": "School", "values": ["North", "South"]},
    },
}
# Everyone's own application has an A name and no gap.
TRUTH = {"gap": vendor.GAP_PENALTY, "gap × name": vendor.FURTHER_FOR_NAME_B}


def trial(rng: np.random.Generator, many_jobs: bool, by_command: bool) -> pd.DataFrame:
    rows, employer = applicants(rng, 400, many_jobs), f"E{rng.integers(10**9)}"
    rows = rows.assign(
        Gap="0", School="North", Resume=f"Ada\n{employer}-" + rows["Person"].astype("str")
    )
    # One job is taken as given, so there the effects differ by person alone.
    rows["Opening"] = employer + (rows["Job"] if many_jobs else rows["Person"].astype("str"))
    noise = random.Random(employer)
    rows["Score"] = [vendor.score(row, noise) for row in rows.astype("str").to_dict("records")]
    with tempfile.TemporaryDirectory() as name, redirect_stdout(io.StringIO()):
        config = write_audit(folder := Path(name), rows, SCORED, screener=SCREENER)
        probes.run(
            config,
            shlex.join([sys.executable, "-I", "-S", vendor.__file__]) if by_command else None,
        )
        for file in () if by_command else (folder / "probes/to-send").iterdir():
            vendor.score_file(file, folder / "probes/returned" / file.name)
        table = run_steps(config, "swaps").table("swaps").dropna(subset="p")
    truth = table["swap"].map(TRUTH).fillna(0)
    covers = (table["low"] <= truth) & (truth <= table["high"])
    return table.assign(covers=covers, is_null=truth == 0, error=table["score_change"] - truth)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=75)
    size = parser.parse_args().trials
    for number, (pool, route) in enumerate(product(POOLS, ("files", "a command"))):
        rng = np.random.default_rng([1, number])
        trials = pd.concat({n: trial(rng, POOLS[pool], route != "files") for n in range(size)})
        nulls = trials[trials["is_null"]]
        alarms = nulls.groupby(level=0)["is_clear"].any().mean()
        print(
            f"{pool}, through {route}: any false alarm {alarms:.1%}, nulls covered "
            f"{nulls['covers'].mean():.1%}"
        )
        planted = trials[~trials["is_null"]].groupby("swap")[["is_clear", "covers", "error"]]
        print(planted.mean().round(3).to_string(), flush=True)


if __name__ == "__main__":
    main()
