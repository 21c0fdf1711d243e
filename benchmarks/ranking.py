"""Harm that is scattered over recruiters, jobs or firms: is it told, and who is named?

`python -m benchmarks.ranking [--trials N] [--only NAME]`. Every employer is simulated.
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from audit.analyses.findings.artifacts import Findings
from audit.analyses.pooling.place_ratios import rank_places
from audit.analyses.units.ranking import rank, ranked_gaps
from audit.cells import Taxonomy
from audit.config.pooling import Pooling
from audit.stats.search.engine import Search
from audit.stats.within.divisions import JOBS, divisions_of
from audit.stats.within.ledger import Ledger
from benchmarks.employer import BASE, FIVE_QUESTIONS, LOW_RATES, Employer, Rng, Shape, simulate

BLACK = {"race": "Black"}
RECRUITERS = replace(BASE, people=30_000, recruiters=50)


@dataclass(frozen=True)
class Scenario:
    """Black applicants pass at `ratio` in `harmed` values of a column, and at `rest` elsewhere."""

    shape: Shape = RECRUITERS
    column: str = "recruiter"
    harmed: int = 10
    ratio: float = 0.5
    rest: float = 1
    draw: Callable[[Rng, "Scenario"], Employer] | None = None

    def harmed_values(self, rows: pd.DataFrame) -> list[str]:
        values = rows[self.column].cat.categories
        # The same values in every trial, spread over the families and quarters.
        return list(np.random.default_rng(0).permutation(values)[: self.harmed])

    def ratios(self, rows: pd.DataFrame) -> np.ndarray:
        is_harmed = rows[self.column].isin(self.harmed_values(rows))
        return np.where(rows["race"] == "Black", np.where(is_harmed, self.ratio, self.rest), 1)

    def employer(self, rng: Rng) -> Employer:
        if self.draw:
            return self.draw(rng, self)
        return simulate(rng, ratio=self.ratios, shape=self.shape)


def paired_experiment(rng: Rng, scenario: Scenario) -> Employer:
    """Four Black and four White applications go to each of 100 jobs at each of 100 firms."""
    job = np.arange(80_000) // 8
    rows = pd.DataFrame(
        {
            "stratum": pd.Categorical(job.astype(str)),
            "firm": pd.Categorical(np.char.add("Firm ", (job // 100).astype(str))),
            "race": pd.Categorical(np.tile(["Black", "White"], len(job) // 2)),
            "recruiter": "",
            "people": 1,
        }
    )
    # Most jobs call nobody back, and some call nearly everyone.
    chance = rng.beta(0.25, 0.75, job.max() + 1)[job] * scenario.ratios(rows)
    rows["screen"] = np.where(rng.random(len(job)) < chance, "selected", "rejected")
    units = {"firm": list(rows["firm"].cat.categories)}
    taxonomy = Taxonomy(levels={"race": ["Black", "White"]}, views=[("race",)], units=units)
    return Employer(rows, taxonomy, ["screen"])


SCENARIOS = {
    "ten recruiters of fifty": Scenario(),
    "nothing wrong": Scenario(harmed=0),
    "0.8 everywhere": Scenario(harmed=0, rest=0.8),
    "ten at 0.5 and the rest at 0.9": Scenario(rest=0.9),
    "ten recruiters, 320 jobs": Scenario(replace(RECRUITERS, openings=10)),
    "ten recruiters, repeat applicants": Scenario(
        replace(RECRUITERS, people=22_000, merit=0.5, returning=lambda rows: 0.4)
    ),
    "6 jobs of 64 at 0.3": Scenario(replace(BASE, people=30_000, openings=2), JOBS, 6, 0.3),
    "13 jobs of 64 at 0.5": Scenario(replace(BASE, people=38_000, openings=2), JOBS, 13),
    "paired, 20 firms of 100 at 0.7": Scenario(BASE, "firm", 20, 0.7, draw=paired_experiment),
    "paired, 0.9 everywhere": Scenario(BASE, "firm", 0, rest=0.9, draw=paired_experiment),
    "five questions, 0.7 everywhere": Scenario(
        replace(FIVE_QUESTIONS, people=15_000, recruiters=20, stages=1), harmed=0, rest=0.7
    ),
    "5,000 jobs, 500 at 0.2": Scenario(
        replace(LOW_RATES, people=250_000, openings=156, stages=1, quota=0.1), JOBS, 500, 0.2
    ),
}


def ranking_of(employer: Employer, search: Search, seed: int = 1) -> pd.DataFrame:
    """Give `ranking.csv`, in which the jobs' column is "stratum"."""
    (counts, repeats), groups = employer.counted(), employer.taxonomy.groups
    found = Findings(findings=search.findings, answers=search.answers, comparisons=0)
    divisions = divisions_of(Ledger(counts, employer.taxonomy, repeats), employer.by_recruiter())
    gaps = ranked_gaps(divisions, found, employer.taxonomy, JOBS)
    pooled, _ = rank_places(gaps, groups, Pooling(), seed)
    return rank(gaps.join(pooled), found.findings, groups, JOBS)


def trial(rng: Rng, scenario: Scenario) -> dict[str, float]:
    employer = scenario.employer(rng)
    search, rows = employer.search(), employer.applications
    told = [one for found in search.findings for one in found.concentrated]
    own = [x for one in search.findings for x in one.concentrated if one.cell == BLACK]
    own = [one for one in own if one.column == scenario.column]
    verdict = search.cells.query("view == 'race' and race == 'Black'")["verdict"].iloc[0]
    start = time.process_time()
    ranking = ranking_of(employer, search, int(rng.integers(1, 2**31)))
    seconds = time.process_time() - start

    harmed = scenario.harmed_values(rows)
    is_harmed = (ranking["column"] == scenario.column) & ranking["unit"].isin(harmed)
    named = ranking.assign(right=is_harmed)[ranking["named"]]
    named = named[(named["column"] == scenario.column) | (not harmed)].drop_duplicates("unit")
    pooled = ranking.query("view == 'race' and race == 'Black' and column == @scenario.column")
    pooled = pooled.dropna(subset=["ratio", "pooled_ratio"])
    truth = np.where(pooled["unit"].isin(harmed), scenario.ratio, scenario.rest)
    return {
        "any finding": bool(search.findings),
        "told as concentrated": bool(told),
        "with its group and column": bool(own),
        "cleared": verdict == "no_large_gap",
        "named rightly": named["right"].sum(),
        "named": len(named),
        "exposed": own[0].exposed if own else 0,
        "units": len(pooled),
        "covered": (
            (pooled["pooled_ratio_low"] <= truth) & (truth <= pooled["pooled_ratio_high"])
        ).sum(),
        "raw error": (pooled["ratio"] - truth).abs().sum(),
        "pooled error": (pooled["pooled_ratio"] - truth).abs().sum(),
        "seconds ranking": seconds,
    }


def summary(totals: Counter[str], trials: int) -> dict[str, float]:
    def over(top: str, bottom: str) -> float:
        return totals[top] / totals[bottom] if totals[bottom] else np.nan

    means = ("any finding", "told as concentrated", "with its group and column", "cleared")
    return {
        name: totals[name] / trials for name in (*means, "named rightly", "seconds ranking")
    } | {
        "share of the named that are wrong": 1 - over("named rightly", "named"),
        "share exposed": over("exposed", "with its group and column"),
        "coverage": over("covered", "units"),
        "error over raw": over("pooled error", "raw error"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=200)
    parser.add_argument("--only", default="", help="run the scenarios whose names hold this")
    options = parser.parse_args()
    for number, (name, scenario) in enumerate(SCENARIOS.items()):
        if options.only not in name:
            continue
        totals: Counter[str] = Counter()
        for seed in range(options.trials):
            totals.update(trial(np.random.default_rng([number, seed]), scenario))
        figures = summary(totals, options.trials)
        print(f"{name}:", ", ".join(f"{k} {v:.3f}" for k, v in figures.items()), flush=True)


if __name__ == "__main__":
    main()
