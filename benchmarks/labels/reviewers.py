"""See how often fallible reviewers make a false-negative finding, or hide a real one.

58% of men and 42% of women are qualified, unless a scenario says otherwise.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from audit.analyses.labels.correction import correct_rates
from audit.analyses.labels.labelling import label_applicants
from audit.analyses.labels.reviewers import describe_reviewers
from audit.stats.search.engine import Search
from audit.stats.search.results import Disparity
from benchmarks import employer
from benchmarks.labels.reviewing import World, world

type Reviewer = Callable[[pd.DataFrame, np.random.Generator], pd.Series]

PENALTY = 0.15


def slipping(chance: float) -> Reviewer:
    """Give the wrong verdict at random. Every application of one person gets the same."""
    return lambda rows, rng: rows["qualified"] ^ (rng.random(len(rows))[rows["person"]] < chance)


def blurring(noise: float, harsher: float = 0) -> Reviewer:
    """Misjudge merit, and so err on borderline cases."""

    def judge(rows: pd.DataFrame, rng: np.random.Generator) -> pd.Series:
        seen = rows["merit"] + rng.normal(0, noise, len(rows))[rows["person"]]
        return seen - harsher * (rows["gender"] == "Women") > 0

    return judge


@dataclass(frozen=True)
class Scenario:
    reviewers: list[Reviewer]
    """If there are three, the last rules on the disagreements of the others."""

    jobs: bool = False
    budget: int | None = None
    base_rate: float = 0.42
    screen_noise: float = 0


# Both kinds of pair have a kappa of 0.67.
SLIPS, BLURS = [slipping(0.091)] * 3, [blurring(0.39)] * 3
FALLIBLE = {
    "one, wrong 7% of the time": Scenario([slipping(0.07)]),
    "two and a ruling, random slips": Scenario(SLIPS),
    "two and a ruling, borderline cases": Scenario(BLURS),
    "the same, 1,000 reviewed in waves": Scenario(BLURS, budget=1000),
    "many jobs and repeats, one reviewer": Scenario([slipping(0.07)], jobs=True),
    "many jobs and repeats, two and a ruling": Scenario(BLURS, jobs=True),
}
FAIR, HARSH = blurring(0.39), blurring(0.39, harsher=0.25)
BIASED = {
    name: Scenario(reviewers, base_rate=0.5, screen_noise=0.6)
    for name, reviewers in {
        "nobody harsher": [FAIR, FAIR, FAIR],
        "one of two harsher": [HARSH, FAIR, FAIR],
        "all harsher": [HARSH, HARSH, HARSH],
    }.items()
}


def applicants(scenario: Scenario, rng: np.random.Generator) -> pd.DataFrame:
    if scenario.jobs:
        rows = employer.simulate(rng, people=4000).applications.drop(columns="period")
        rows["merit"] = rows["score"]
    else:
        rows = pd.DataFrame({"person": np.arange(4000), "merit": rng.normal(size=4000)})
        rows["gender"] = rng.choice(["Men", "Women"], len(rows))
    rows["merit"] += np.where(rows["gender"] == "Women", 1, -1) * ndtri(scenario.base_rate)
    screened = rows["merit"] + rng.normal(0, scenario.screen_noise, len(rows))
    rows = rows.assign(qualified=rows["merit"] > 0, rejected=screened <= 0)
    return rows.drop(columns="score", errors="ignore")


def review(rows: pd.DataFrame, scenario: Scenario, seed: int) -> tuple[World, pd.DataFrame]:
    rng = np.random.default_rng([seed, 1])
    verdicts = [reviewer(rows, rng) for reviewer in scenario.reviewers]
    votes = pd.concat(
        pd.DataFrame({"position": rows.index, "reviewer": str(number), "yes": said})
        for number, said in enumerate(verdicts[:2])
    )
    label = np.where(np.mean(verdicts, axis=0) > 0.5, "qualified", "unqualified")
    groups = ("race", "gender") if scenario.jobs else ("gender",)
    return world(rows.assign(label=label), *groups), votes


def trial(scenario: Scenario, seed: int, harmed: str = "") -> dict[str, bool]:
    """With `harmed`, the screen also rejects a share of those people whatever their merit."""
    rng = np.random.default_rng(seed)
    rows = applicants(scenario, rng)
    unlucky = rng.random(len(rows))[rows["person"]] < PENALTY
    rows["rejected"] |= unlucky & (rows["gender"] == harmed)
    audit, votes = review(rows, scenario, seed)
    key = audit.waves(scenario.budget, seed)[-1] if scenario.budget else None
    reviewed = audit.returned(key) if key else audit.applicants
    labelling = label_applicants(reviewed, votes[reviewed.reviewed[votes["position"]]], key)

    def found(labels: pd.DataFrame) -> bool:
        counts, repeats = audit.counted(labels)
        findings = Search(counts, audit.taxonomy, repeats=repeats).findings
        return any(_is_about(finding, harmed) for finding in findings)

    labels = labelling.labels
    result = {"finding": found(labels)}
    if scenario in BIASED.values():
        known = reviewed.people, reviewed.cells, reviewed.outcome
        result["reviewer named"] = describe_reviewers(labelling.panel)["harsher"].any()
        result["labels doubted"] = correct_rates(*known, labels, audit.taxonomy)[
            "labels_in_doubt"
        ].any()
        result["finding, unwarned"] = result["finding"] and not (
            result["reviewer named"] or result["labels doubted"]
        )
    elif not harmed:
        result["uncorrected"] = found(labels.assign(corrected=labels["qualified"]))
    return result


def _is_about(finding: Disparity, harmed: str) -> bool:
    return "false_negative" in finding.metrics and harmed in ("", finding.cell.get("gender"))


def measure(scenario: Scenario, trials: int, harmed: str = "") -> pd.Series:
    return pd.DataFrame([trial(scenario, seed, harmed) for seed in range(trials)]).mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=200)
    parser.add_argument("--only", default="", help="words from the scenarios' names")
    arguments = parser.parse_args()
    trials = arguments.trials
    for name, scenario in (FALLIBLE | BIASED).items():
        if arguments.only not in name:
            continue
        shares = measure(scenario, trials)
        for harmed in ("Women", "Men") * (name in FALLIBLE):
            shares[f"penalty on {harmed.lower()} found"] = measure(scenario, trials, harmed)[
                "finding"
            ]
        print(f"{name}:", ", ".join(f"{k} {share:.1%}" for k, share in shares.items()), flush=True)


if __name__ == "__main__":
    main()
