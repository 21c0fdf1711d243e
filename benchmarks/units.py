"""Pooled ratios in small units, and pooled rates under job mix.

`python -m benchmarks.units [--trials N] [--only NAME]`. Every employer is simulated.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import ndtr

from audit.analyses.pooling.place_ratios import pool_places
from audit.analyses.units.gaps import place_gaps
from audit.cells import SPARSE_BELOW
from audit.config.pooling import Pooling
from audit.stats.rates import estimate_rates
from audit.stats.within.ledger import Ledger
from benchmarks.employer import LEVELS, QUARTERS, ByRow, Employer, simulate
from benchmarks.pooling import quickly_pooled

type Scores = Iterator[tuple[str, np.ndarray]]

GROUPS = tuple(LEVELS)


def _women_at_one_site(rows: pd.DataFrame) -> pd.Series:
    return 0.9 * ((rows["gender"] == "Women") & (rows["site"] == "Site 2"))


def _one_race_everywhere(rows: pd.DataFrame) -> pd.Series:
    return 0.5 * (rows["race"] == "Race 2")


def _with_chances(employer: Employer) -> pd.DataFrame:
    """Add each application's true chance, that of anyone with its labels in its requisition."""
    return employer.applications.assign(chance=ndtr(employer.applications["expected"] - 0.2))


def _true_ratios(rows: pd.DataFrame, gaps: pd.DataFrame) -> pd.Series:
    """Give the ratio of the true chances, with jobs weighted as in the estimate."""
    rows = rows.assign(size=1, passes=rows["chance"])
    job = rows.groupby("stratum", observed=True)[["size", "passes"]].sum()
    truth = pd.Series(np.nan, gaps.index)
    for view, wanted in gaps.groupby("view"):
        keys = ["site", *str(view).split("+")]
        own = rows.groupby(["stratum", *keys], observed=True)[["size", "passes"]].sum()
        everyone = job.loc[own.index.get_level_values("stratum")].set_axis(own.index)
        rest = everyone - own
        sides = pd.DataFrame(
            {"own": own["passes"] * rest["size"], "rest": rest["passes"] * own["size"]}
        )
        summed = sides.div(everyone["size"], axis=0).groupby(keys, observed=True).sum()
        ratio = summed["own"] / summed["rest"]
        truth[wanted.index] = ratio.reindex(pd.MultiIndex.from_frame(wanted[keys])).to_numpy()
    return truth


def _width_over_raw(gaps: pd.DataFrame) -> np.ndarray:
    pooled, raw = (gaps[f"{name}_high"] - gaps[f"{name}_low"] for name in ("pooled_ratio", "ratio"))
    return np.array([(pooled / raw).median()])


def small_units(rng: np.random.Generator, harm: ByRow | None) -> Scores:
    """Twenty sites of about 50 people, so that nearly every cell of a site is under 30."""
    employer = simulate(rng, harm, people=1000, families=[1], sites=20, quarters=QUARTERS[:2])
    taxonomy = employer.taxonomy.model_copy(update={"periods": []})
    gaps = place_gaps(Ledger(employer.counts(), taxonomy)).query("breakdown == 'site'")
    gaps = gaps.join(pool_places(gaps, GROUPS, Pooling()))
    gaps = gaps[(gaps["n"] < SPARSE_BELOW) & gaps["ratio"].notna() & gaps["pooled_ratio"].notna()]
    truth = _true_ratios(_with_chances(employer), gaps)
    covered = (gaps["pooled_ratio_low"] <= truth) & ~(gaps["pooled_ratio_high"] < truth)
    yield "raw error", (gaps["ratio"] - truth).abs().to_numpy()
    yield "pooled error", (gaps["pooled_ratio"] - truth).abs().to_numpy()
    yield "coverage", covered.to_numpy()
    yield "width over raw, median", _width_over_raw(gaps)
    if harm is _women_at_one_site:
        harmed = (gaps["gender"] == "Women") & (gaps["site"] == "Site 2")
        yield (
            "coverage, women at that site",
            covered[harmed & (gaps["view"] == "gender")].to_numpy(),
        )
        yield "coverage, all their cells", covered[harmed].to_numpy()


def job_mix(rng: np.random.Generator, harm: ByRow | None) -> Scores:
    """The pooled rates of the finest cells, where groups differ in jobs and people apply again."""
    employer = simulate(rng, harm, people=1200)
    employer = replace(employer, taxonomy=employer.taxonomy.model_copy(update={"views": [GROUPS]}))
    counts, taxonomy = employer.counts(), employer.taxonomy
    raw, seed = estimate_rates(counts, taxonomy), int(rng.integers(1, 2**31))
    rows = quickly_pooled(counts, taxonomy, raw, "screen", "selection", seed)
    truth = _with_chances(employer).groupby(list(GROUPS), observed=True)["chance"].mean()
    rows = rows.join(truth, on=GROUPS).dropna(subset=["chance", "pooled"])
    covered = rows["chance"].between(rows["pooled_low"], rows["pooled_high"])
    sparse = rows["denominator"] < SPARSE_BELOW
    yield "raw error", (rows["rate"] - rows["chance"]).abs()[sparse].to_numpy()
    yield "pooled error", (rows["pooled"] - rows["chance"]).abs()[sparse].to_numpy()
    yield "coverage", covered[sparse].to_numpy()
    yield "coverage, larger cells", covered[~sparse].to_numpy()


SCENARIOS: dict[str, tuple[Callable[[np.random.Generator, ByRow | None], Scores], ByRow | None]] = {
    "small units, nothing wrong": (small_units, None),
    "small units, one race harmed everywhere": (small_units, _one_race_everywhere),
    "small units, women harmed at one site": (small_units, _women_at_one_site),
    "job mix, nothing wrong": (job_mix, None),
    "job mix, one race harmed": (job_mix, _one_race_everywhere),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=200)
    parser.add_argument("--only", default="", help="run the scenarios whose names hold this")
    options = parser.parse_args()
    for number, (name, (trial, harm)) in enumerate(SCENARIOS.items()):
        if options.only not in name:
            continue
        scores = defaultdict(list)
        for seed in range(options.trials):
            for measure, values in trial(np.random.default_rng([number, seed]), harm):
                scores[measure].extend(values)
        means = {measure: np.mean(values) for measure, values in scores.items()}
        if "raw error" in means:
            means["error over raw"] = means.pop("pooled error") / means.pop("raw error")
        print(f"{name}:", ", ".join(f"{k} {v:.3f}" for k, v in means.items()), flush=True)


if __name__ == "__main__":
    main()
