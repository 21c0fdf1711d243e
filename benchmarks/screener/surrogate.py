"""How often a surrogate blames a postal code: when it is innocent, and when it is the driver."""

import argparse
import tempfile
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from audit.analyses.screener.ablation.steps.compare_ablation import model_check
from audit.analyses.screener.tracing.drivers import find_drivers
from audit.analyses.screener.tracing.sides import Sides
from benchmarks.in_process import run_steps
from benchmarks.screener.pools import DECIDED, POOLS, SCORED, applicants, trait, write_audit

DRIVERS = ("a missing input", "a missing input that also follows the code", "the postal code")
RECORDS = {"scores": SCORED, "decisions": DECIDED}
PENALTY = 0.7


def trial(rng: np.random.Generator, many_jobs: bool, stage: dict, driver: str) -> dict[str, float]:
    rows = applicants(rng, 2000, many_jobs)
    in_b = (rows["Group"] == "B").to_numpy()
    postal = trait(rng, rows, np.where(in_b, 0.85, 0.15))
    chances = np.where(in_b, 0.85, 0.15), 0.1 + 0.45 * in_b + 0.35 * postal, postal * 1.0
    marked = trait(rng, rows, chances[DRIVERS.index(driver)])
    rows["ZIP"] = np.where(postal, "021", np.where(rows["Person"] % 2, "100", "606"))
    score = 0.3 + rows["ease"] + rows["Skill"] - PENALTY * marked + rng.normal(0, 0.1, len(rows))
    screener = {"stage": "screen", "features": ["Skill", "ZIP"], "proxies": {"postal": ["ZIP"]}}
    with tempfile.TemporaryDirectory() as folder:
        config = write_audit(
            Path(folder), rows.assign(Score=score.round(3)), stage, screener=screener
        )
        results = run_steps(config, "compare_ablation")
        summary, screened = (
            results.model("screener_summary"),
            results.table("screened"),
        )
        row = results.table("ablation").query("scenario == 'postal' and group == 'B'").iloc[0]
        found = {"agreement": summary.agreed / summary.rescored, "unchecked": 0, "finding": 0}
        if not summary.withheld:
            sides, after = Sides(screened, in_b, np.ones(len(rows))), results.table("rescored")
            drivers = find_drivers(
                sides, sides.weights, after[["postal"]], model_check(results), 0.85
            )
            found["unchecked"] = sides.narrows(sides.recorded, after["postal"].to_numpy(), 1)
            found["finding"] = any(each.narrows for each in drivers.removals.values())
    return found | {"ablation.csv": row["selection_effect"] in ("closes", "narrows")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    for number, (pool, record, driver) in enumerate(product(POOLS, RECORDS, DRIVERS)):
        rng = np.random.default_rng([given.seed, number])
        trials = [trial(rng, POOLS[pool], RECORDS[record], driver) for _ in range(given.trials)]
        shares = pd.DataFrame(trials).astype(float).mean()
        figures = ", ".join(f"{name} {share:.0%}" for name, share in shares.items())
        print(f"{pool}; {record}; {driver}: {figures}", flush=True)


if __name__ == "__main__":
    main()
