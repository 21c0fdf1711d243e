"""Whether Fairlearn's two slow candidates beat the rest. It needs the adversarial extra.

One beats them if it is named and none of them is, or if its largest gap is at least 2 points under
that of the best of them that is named.
"""

import argparse
import tempfile
import time
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.in_process import run_steps
from benchmarks.screener.pools import POOLS, SCORED, applicants, trait, write_audit

ON_REQUEST = ["adversarial", "representation"]
# How much the labels themselves mark the postal area down, and how far B is behind in skill.
WORLDS = {
    "a proxy": (0, 0),
    "a proxy, and labels that share it": (0.35, 0),
    "a gap in skill": (0, 0.5),
}
LABELS = {"stage": "screen", "column": "Met", "qualified": ["Yes"], "unqualified": ["No"]}


def trial(
    rng: np.random.Generator, many_jobs: bool, in_labels: float, behind: float
) -> pd.DataFrame:
    rows = applicants(rng, 2000, many_jobs)
    in_b = (rows["Group"] == "B").to_numpy()
    postal = trait(rng, rows, np.where(in_b, 0.85, 0.15))
    rows["Skill"] = (rows["Skill"] - behind * in_b).round(2)
    rows["Years"] = rng.normal(0, 1, len(rows)).round(1)
    rows["ZIP"] = np.where(postal, "021", np.where(rows["Person"] % 2, "100", "606"))
    merit = rows["Skill"] + 0.5 * rows["Years"]
    rows["Score"] = (0.3 + rows["ease"] + merit - 0.7 * postal).round(3)
    met = merit + rows["ease"] - in_labels * postal + rng.normal(0, 0.5, len(rows)) > 0
    screener = {"stage": "screen", "features": ["Skill", "Years", "ZIP"]}
    screener |= {"proxies": {"postal": ["ZIP"]}, "also_try": ON_REQUEST}
    with tempfile.TemporaryDirectory() as folder:
        rows["Met"] = np.where(met, "Yes", "No")
        config = write_audit(Path(folder), rows, SCORED, screener=screener, qualification=LABELS)
        table = run_steps(config, "alternatives").table("alternatives")[1:]
    table = table.assign(named=table["named"].astype(bool), disparity=table["disparity"].clip(0))
    usual = table[~table["family"].isin(ON_REQUEST)]
    best = usual.sort_values(["named", "disparity"], ascending=[False, True]).head(1)
    to_beat = best["disparity"].iloc[0] - 0.02 if best["named"].any() else np.inf
    asked = table[table["family"].isin(ON_REQUEST)]
    asked = asked.assign(beats=asked["named"] & (asked["disparity"] <= to_beat))
    return pd.concat([best.assign(family="best of the rest", beats=False), asked])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=4)
    size = parser.parse_args().trials
    for number, (pool, world) in enumerate(product(POOLS, WORLDS)):
        rng, start = np.random.default_rng([1, number]), time.process_time()
        trials = pd.concat(trial(rng, POOLS[pool], *WORLDS[world]) for _ in range(size))
        print(f"{pool}; {world}: {(time.process_time() - start) / size:.0f} CPU s an audit")
        measures = trials.groupby("family")[["named", "beats", "disparity", "accuracy_change"]]
        print(measures.mean().round(3).to_string(), flush=True)


if __name__ == "__main__":
    main()
