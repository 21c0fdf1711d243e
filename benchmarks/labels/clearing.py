"""See how often fallible reviewers get a large false-negative gap called "no large gap".

Half of the qualified men pass, and a tenth of the unqualified of either gender. Mistaken labels
bring in the unqualified, which lowers the men's rate most if fewer of them are qualified.
"""

import argparse

import numpy as np
import pandas as pd
from scipy.special import ndtri

from audit.analyses.labels.labelling import label_applicants
from audit.stats.search.engine import Search
from benchmarks.labels.reviewers import BLURS, SLIPS, Scenario, review, slipping

PEOPLE = 6000
SCENARIOS = {
    f"{name}, {base_rate:.0%} of women qualified": Scenario(reviewers, base_rate=base_rate)
    for name, reviewers in {
        "one, wrong 7% of the time": [slipping(0.07)],
        "two and a ruling, random slips": SLIPS,
        "two and a ruling, borderline cases": BLURS,
    }.items()
    for base_rate in (0.5, 0.7)
}


def trial(scenario: Scenario, seed: int, ratio: float) -> dict[str, bool]:
    """Qualified women pass at `ratio` times the rate of qualified men."""
    rng = np.random.default_rng(seed)
    woman = rng.random(PEOPLE) < 0.5
    merit = rng.normal(size=PEOPLE) + np.where(woman, 1, -1) * ndtri(scenario.base_rate)
    chance = np.where(merit > 0, np.where(woman, 0.5 * ratio, 0.5), 0.1)
    rows = pd.DataFrame({"person": np.arange(PEOPLE), "merit": merit, "qualified": merit > 0})
    rows = rows.assign(gender=np.where(woman, "Women", "Men"), rejected=rng.random(PEOPLE) > chance)
    audit, votes = review(rows, scenario, seed)
    labels = label_applicants(audit.applicants, votes).labels

    def cleared(labels: pd.DataFrame) -> bool:
        cells = Search(audit.count(labels), audit.taxonomy).cells
        row = cells.query("metric == 'false_negative' and gender == 'Women'")
        return bool(row["verdict"].item() == "no_large_gap")

    as_true = labels.assign(corrected=labels["qualified"])
    return {"labels taken as true": cleared(as_true), "cleared": cleared(labels)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=200)
    trials = range(parser.parse_args().trials)
    for name, scenario in SCENARIOS.items():
        for ratio in (0.8, 1):
            shares = pd.DataFrame([trial(scenario, seed, ratio) for seed in trials]).mean()
            told = ", ".join(f"{measure} {share:.1%}" for measure, share in shares.items())
            print(f"{name}, true ratio {ratio}: {told}", flush=True)


if __name__ == "__main__":
    main()
