"""Pooled figures for a cell that differs: `python -m benchmarks.standing_apart [--trials N]`.

Every employer is simulated, and each fit has one chain.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from audit.cells import SPARSE_BELOW, view_name
from audit.stats.rates import estimate_rates
from benchmarks.employer import BASE, FIVE_QUESTIONS, Employer, Rng, holding, simulate
from benchmarks.pooling import quickly_pooled

type Scores = Iterator[tuple[str, float]]

BLACK_WOMEN = {"race": "Black", "gender": "Women"}
WITH_A_GAP = BLACK_WOMEN | {"career_gap": "Gap"}
# So many people put about 25 in that cell.
SMALL = replace(BASE, people=1850)


def _pooled(employer: Employer, apart: list[dict[str, str]], rng: Rng) -> pd.DataFrame:
    counts, taxonomy = employer.counts(), employer.taxonomy
    raw, seed = estimate_rates(counts, taxonomy), int(rng.integers(1, 2**31))
    return quickly_pooled(counts, taxonomy, raw, "screen", "selection", seed, apart)


def declared(rng: Rng, ratio: float, groups: int = 3) -> Scores:
    """About 25 Black women with a career gap pass at a ratio, and everyone else at 20%."""
    shape = replace(SMALL, groups=dict(list(FIVE_QUESTIONS.groups.items())[:groups]))
    employer = simulate(rng, ratio=lambda rows: ratio ** holding(rows, WITH_A_GAP), shape=shape)
    views = [tuple(WITH_A_GAP)]
    employer = replace(employer, taxonomy=employer.taxonomy.model_copy(update={"views": views}))
    for name, apart in (("declared", [WITH_A_GAP]), ("not declared", [])):
        rows = _pooled(employer, apart, rng).query("view != ''").dropna(subset="pooled")
        is_own = holding(rows, WITH_A_GAP)
        truth, others = np.where(is_own, 0.2 * ratio, 0.2), rows["denominator"] < SPARSE_BELOW
        for whose, at in (("its own", is_own), ("other sparse cells", others & ~is_own)):
            for figure in ("pooled", "rate"):
                yield f"{name}, {whose}|{figure}", (rows[figure] - truth)[at].abs().sum()
        covered = (rows["pooled_low"] <= truth) & (truth <= rows["pooled_high"])
        yield f"{name}, covered", covered[is_own].mean()


def excess(rng: Rng, extra: float, people: int = 30_000) -> Scores:
    """Black applicants and women each pass at 0.85, and Black women at a further ratio."""

    def ratio(rows: pd.DataFrame) -> np.ndarray:
        black, women = (holding(rows, dict([label])) for label in BLACK_WOMEN.items())
        return np.asarray(0.85**black * 0.85**women * extra ** (black & women))

    employer = simulate(rng, ratio=ratio, shape=BASE, people=people)
    found = [one.cell for one in employer.search().findings if not one.is_local]
    rows = _pooled(employer, found, rng)
    row = rows[(rows["view"] == view_name(BLACK_WOMEN)) & holding(rows, BLACK_WOMEN)].iloc[0]
    truth = 0.2 * 0.85**2 * extra - expit(2 * logit(0.17) - logit(0.2))
    yield "true points", 100 * truth
    yield "estimated points", 100 * row["excess"]
    yield "covered", row["excess_low"] <= truth <= row["excess_high"]


SCENARIOS = {
    "a harmed cell of 25": partial(declared, ratio=0.25),
    "a harmed cell of 25, five groups": partial(declared, ratio=0.25, groups=5),
    "an unharmed cell of 25": partial(declared, ratio=1),
    "excess, a further 0.75": partial(excess, extra=0.75),
    "excess, no further penalty": partial(excess, extra=1),
    "excess, a further 0.75 among 5,000": partial(excess, extra=0.75, people=5000),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=200)
    parser.add_argument("--only", default="", help="run the scenarios whose names hold this")
    options = parser.parse_args()
    for number, (name, trial) in enumerate(SCENARIOS.items()):
        if options.only not in name:
            continue
        scores = defaultdict(list)
        for seed in range(options.trials):
            for measure, value in trial(np.random.default_rng([number, seed])):
                scores[measure].append(value)
        means = {measure: np.mean(values) for measure, values in scores.items()}
        for measure in [key.removesuffix("|rate") for key in means if key.endswith("|rate")]:
            error, raw = means.pop(f"{measure}|pooled"), means.pop(f"{measure}|rate")
            means[f"{measure}, error over raw"] = error / raw
        print(f"{name}:", "; ".join(f"{k} {v:.3f}" for k, v in means.items()), flush=True)


if __name__ == "__main__":
    main()
