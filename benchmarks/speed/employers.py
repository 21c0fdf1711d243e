"""Exports of the simulated employer, in the shapes that real ones have."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Final

import numpy as np
import pandas as pd
import yaml

from benchmarks.employer import FIVE_QUESTIONS, holding, simulate
from benchmarks.speed.exports import RACES

_SILENT: Final = {"Decline to answer": 0.08, "": 0.04}
_ANSWERS: Final = {
    "race": RACES,
    "gender": {"Male": 0.52, "Female": 0.47, "Non-binary": 0.01},
    "age": {"Under 40": 0.7, "40 and over": 0.3},
    "disability": {"No": 0.92, "Yes": 0.08},
    "veteran": {"No": 0.94, "Yes": 0.06},
    "career_gap": {"No gap": 0.85, "Gap": 0.15},
}
_RESULTS: Final = {"selected": "Pass", "rejected": "Fail", "withdrew": "Withdrew"}
_PEOPLE_AN_APPLICATION: Final = 0.74


@dataclass(frozen=True)
class Size:
    groups: int = 5
    applications: int = 100_000
    families: int = 5
    sites: int = 20
    quarters: int = 5
    every: str = "quarter"


SIZES: Final = {
    "two groups": Size(groups=2),
    "five groups": Size(),
    "six groups": Size(groups=6),
    "2,500 stores": Size(groups=2, families=1, sites=2500, quarters=4),
    "five groups at 250 sites, monthly": Size(families=1, sites=250, quarters=12, every="month"),
}


def write_employer(folder: Path, size: Size) -> Path:
    """Write an export with three stages and two planted harms, and give its config."""
    groups = {
        name: {label: 0.88 * share for label, share in labels.items()} | _SILENT
        for name, labels in list(_ANSWERS.items())[: size.groups]
    }
    quarters = pd.date_range("2023-01-01", periods=size.quarters, freq="QS").strftime("%F")
    shape = replace(
        FIVE_QUESTIONS,
        people=round(size.applications * _PEOPLE_AN_APPLICATION),
        groups=groups,
        families=(1 / size.families,) * size.families,
        sites=size.sites,
        quarters=tuple(quarters),
        openings=1,
        stages=3,
        quota=None,
        is_uneven=False,
        mark=0.5,
        returning=lambda rows: 0.42,
    )

    def ratio(rows: pd.DataFrame) -> np.ndarray:
        both = holding(rows, {"race": "Black or African American", "gender": "Female"})
        there = holding(rows, {"gender": "Female", "site": "Site 1"})
        return np.where(both, 0.7, 1) * np.where(there, 0.5, 1)

    employer = simulate(np.random.default_rng(0), ratio=ratio, shape=shape)
    rows, stages = employer.applications, list(employer.stages)
    units = list(employer.taxonomy.units)
    export = rows[["person", "stratum", *units, "applied", *groups]].assign(
        **{stage: rows[stage].astype(str).map(_RESULTS) for stage in stages}
    )
    folder.mkdir(parents=True, exist_ok=True)
    export.to_csv(folder / "export.csv", index_label="id")
    results = {"passed": "Pass", "failed": "Fail", "withdrew": "Withdrew"}
    config = {
        **{"name": "Speed benchmark", "simulated": True, "applicants": "export.csv"},
        **{"id": "id", "person": "person", "strata": "stratum", "by": units},
        "period": {"column": "applied", "every": size.every},
        "groups": {name: name for name in groups},
        "stages": {stage: {"column": stage} | results for stage in stages},
    }
    (folder / "audit.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    return folder / "audit.yaml"
