"""How well causes are named and fixes judged: `python -m benchmarks.drivers [PART] [--trials N]`.

The employers are simulated. PART is reasons, controls, breakdown, fixes or recruiters.
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.actions.evaluation import Evaluation
from audit.analyses.actions.plan import ActionPlan
from audit.analyses.actions.verification import AuditData
from audit.analyses.drivers.adjustment import adjust
from audit.analyses.drivers.breakdown import split_by_column
from audit.analyses.drivers.competitors import Applications, Competitors
from audit.analyses.drivers.reasons import split_by_reason
from audit.analyses.findings.artifacts import Disparity, finding_id
from audit.analyses.findings.listing import list_findings
from benchmarks.employer import BASE, FIVE_QUESTIONS, Employer, Rng, Shape, simulate

type Trial = Callable[[Rng], dict[str, float]]

SHAPES: Final = {
    "base": BASE,
    "uneven jobs, repeats": replace(Shape(), groups=BASE.groups, people=8000),
    "few pass, the rejected return": replace(FIVE_QUESTIONS, stages=1),
}
_BLACK: Final = {"race": "Black"}
_QUARTERS: Final = [f"{y}-{month:02}-01" for y in (2024, 2025, 2026) for month in (1, 4, 7, 10)]
_USUAL_REASONS: Final = {"Not qualified": 0.55, "Better candidate": 0.25, "Location": 0.1}
_USUAL_REASONS.update({"Salary": 0.05, "Incomplete": 0.03, "Lifting": 0.02})
CURVES: Final[dict[str, Callable[[np.ndarray], np.ndarray]]] = {
    "straight": lambda x: (0.6 + 0.2 * x).clip(0, 1),
    "a threshold": lambda x: np.where(x > -0.3, 1, 0.3),
    "a hump": lambda x: np.exp(-((x - 0.7) ** 2) / 4),
}
# How far the group's experience is behind, and the ratio among those with the same.
EXPLAINS: Final = {"none": (0, 0.65), "half": (0.55, 0.8), "all": (1, 1)}


def competitors(employer: Employer, cell: dict[str, str] = _BLACK) -> Competitors:
    rows, taxonomy = employer.applications, employer.taxonomy
    records = Applications(rows, rows[list(taxonomy.groups)], rows[["screen"]], taxonomy)
    return records.competitors(
        Disparity.model_construct(stage="screen", metric="selection", cell=cell)
    )


def reason_trial(shape: Shape, is_planted: bool, rng: Rng) -> dict[str, float]:
    """The group passes at 0.7. If that is planted, a knock-out question does it."""

    def ratio(rows: pd.DataFrame) -> np.ndarray:
        harm = np.where(rows["race"] == "Black", 0.7, 1)
        rows["barred"] = rng.random(len(rows)) > 0.9 * (harm if is_planted else 1)
        return np.asarray(~rows["barred"] * (1 if is_planted else harm))

    employer = simulate(rng, ratio=ratio, shape=shape)
    rows, names = employer.applications, list(_USUAL_REASONS)
    # Each family has reasons of its own, and a person tends to be given the same one again.
    draw = rng.random(shape.people)[rows["person"]]
    usual = np.searchsorted(np.cumsum([*_USUAL_REASONS.values()])[:-1], draw)
    code = (usual + rows["family"].cat.codes * shape.is_uneven) % len(names)
    reason = pd.Series(np.array(names)[code]).mask(rows["barred"] & is_planted, "Lifting")
    reasons = reason.where(rows["screen"] == "rejected").astype("category").to_frame("Reason")
    passed = (rows["screen"] == "selected").to_numpy()
    named = {
        d.value for d in split_by_reason(competitors(employer), reasons, passed, ~passed) if d.named
    }
    return {"named exactly": named == {"Lifting"}} if is_planted else {"any named": bool(named)}


def control_trial(shape: Shape, curve: str, explains: str, rng: Rng) -> dict[str, float]:
    """A tenth give no experience, and a second control has nothing to do with anything."""
    behind, truth = EXPLAINS[explains]
    own, is_blank = rng.normal(size=shape.people), rng.random(shape.people) < 0.1

    def ratio(rows: pd.DataFrame) -> np.ndarray:
        person, is_black = rows["person"].to_numpy(), (rows["race"] == "Black").to_numpy()
        x = own[person] - behind * is_black + 0.2 * rows["family"].cat.codes.to_numpy() - 0.3
        rows["years"] = np.where(is_blank[person], np.nan, np.exp(1.5 + x / 2).round(1))
        seen = CURVES[curve](2 * (np.log(rows["years"].to_numpy()) - 1.5))
        return np.asarray(np.where(is_blank[person], 0.5, seen) * np.where(is_black, truth, 1))

    employer = simulate(rng, ratio=ratio, shape=shape)
    rows, sides = employer.applications, competitors(employer)
    degree = pd.Categorical(rng.choice(["None", "College", "Graduate"], len(rows)))
    factors = {"years": rows["years"], "degree": pd.Series(degree)}
    adjusted, drivers = adjust(sides, {name: x.iloc[sides.row] for name, x in factors.items()})
    return {
        "covers": bool(adjusted.low and adjusted.high and adjusted.low <= truth <= adjusted.high),
        "share": drivers[0].share or 0,
        "named": drivers[0].named,
        "idle one named": drivers[1].named,
    }


def breakdown_trial(shape: Shape, planted: str, rng: Rng) -> dict[str, float]:
    """Referrals pass three times as often, and there are eight recruiters."""

    def ratio(rows: pd.DataFrame) -> np.ndarray:
        is_black = (rows["race"] == "Black").to_numpy()
        is_referred = rng.random(len(rows)) < np.where(is_black & (planted == "source"), 0.1, 0.4)
        rows["source"] = np.where(is_referred, "Referral", "Job board")
        harms = {"diffuse": 0.7, "recruiter": np.where(rows["recruiter"] == "Recruiter 1", 0.1, 1)}
        harm = np.where(is_black, harms.get(planted, 1), 1)
        return np.asarray(np.where(is_referred, 1, 1 / 3) * harm)

    employer = simulate(rng, ratio=ratio, shape=shape, recruiters=8, people=30_000)
    columns = employer.applications[["recruiter", "source"]].astype("category")
    named = {d.title for d in split_by_column(competitors(employer), columns) if d.named}
    right = {"source": {"source"}, "recruiter": {"recruiter: Recruiter 1"}}.get(planted, set())
    return ({"named": right <= named} if right else {}) | {"another named": bool(named - right)}


def fix_trial(shape: Shape, is_real: bool, rng: Rng) -> dict[str, float]:
    """The action is done after eight quarters, and asks for a ratio of at least 0.8."""
    ratios = [0.65] * 8 + [1.0] * 4 if is_real else [1.0] * 6 + [0.65] * 2 + [0.75] * 4

    def ratio(rows: pd.DataFrame) -> np.ndarray:
        return np.where(rows["race"] == "Black", np.array(ratios)[rows["period"].cat.codes], 1)

    people = len(_QUARTERS) * (2500 if is_real else 1200)
    return _judged(simulate(rng, ratio=ratio, shape=shape, people=people, quarters=_QUARTERS))


def recruiter_trial(shape: Shape, after: float, rng: Rng) -> dict[str, float]:
    """Two recruiters of twelve are at 0.3 until the action. Its test does not name them."""

    def ratio(rows: pd.DataFrame) -> np.ndarray:
        is_harmed = (rows["race"] == "Black") & (rows["recruiter"].cat.codes < 2)
        return np.where(is_harmed, np.where(rows["period"].cat.codes < 8, 0.3, after), 1)

    sizes = {"people": len(_QUARTERS) * 5000, "quarters": _QUARTERS, "recruiters": 12}
    return _judged(simulate(rng, ratio=ratio, shape=shape, **sizes))


def _judged(employer: Employer) -> dict[str, float]:
    rows, taxonomy, done = employer.applications, employer.taxonomy, date(2026, 1, 1)
    action = {"action": "Fix", "owner": "Lead", "due": done, "done": done}
    action |= {"findings": [finding_id("screen", "selection", _BLACK)]}
    plan = ActionPlan.model_validate({"actions": [action | {"test": {"ratio_at_least": 0.8}}]})
    records = rows, rows[list(taxonomy.groups)], rows[["screen"]]
    evidence = AuditData.split_at([done], taxonomy, *records, breakdown=rows[["recruiter"]])
    evaluation = Evaluation(list_findings(employer.search()), evidence, ["screen"], None, "")
    result = evaluation.status(plan).actions[0].result
    return {name: result == name for name in ("met", "not met")}


def scenarios(part: str) -> Iterator[tuple[str, Trial]]:
    parts = {
        "reasons": (reason_trial, {"planted": [True], "diffuse": [False]}),
        "controls": (
            control_trial,
            {f"{curve}; explains {much}": [curve, much] for curve in CURVES for much in EXPLAINS},
        ),
        "breakdown": (breakdown_trial, {x: [x] for x in ("source", "recruiter", "diffuse")}),
        "fixes": (fix_trial, {"a real fix": [True], "a token fix": [False]}),
        "recruiters": (recruiter_trial, {f"{x} after the action": [x] for x in (1, 0.6)}),
    }
    trial, kinds = parts[part]
    for name, shape in SHAPES.items():
        for kind, arguments in kinds.items():
            yield f"{name}; {kind}", partial(trial, shape, *arguments)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = ["reasons", "controls", "breakdown", "fixes", "recruiters"]
    parser.add_argument("parts", nargs="*", default=parts)
    parser.add_argument("--trials", type=int, default=200)
    given = parser.parse_args()
    for part in given.parts:
        for number, (name, trial) in enumerate(scenarios(part)):
            runs = [trial(np.random.default_rng([number, n])) for n in range(given.trials)]
            shares = pd.DataFrame(runs).mean().items()
            figures = ", ".join(f"{what} {share:.1%}" for what, share in shares)
            print(f"{part}; {name}: {figures}", flush=True)


if __name__ == "__main__":
    main()
