"""Simulate applicants and the decisions about them, with the truth kept beside each record.

The screener never sees race or gender. It marks down a long career gap, and marks it down much
further for some postal areas and the lowest school tier. Black women with a gap are the most likely
to have all three. The two later stages each pass Hispanic applicants a little less often.
"""

from typing import Final

import numpy as np
import pandas as pd

# Chosen so that chance does not put a small group below four-fifths at the screen.
SEED: Final = 50
APPLICANTS: Final = 6000
THRESHOLD: Final = 0.62
QUALIFYING_MERIT: Final = -0.35

BLACK: Final = "Black or African American"
HISPANIC: Final = "Hispanic or Latino"
RACES: Final = {
    "White": 0.41,
    BLACK: 0.22,
    HISPANIC: 0.17,
    "Asian": 0.115,
    "Two or More Races": 0.03,
    "American Indian or Alaska Native": 0.012,
    "Decline To Self Identify": 0.028,
    "": 0.015,
}
GENDERS: Final = {
    "Man": 0.48,
    "Woman": 0.47,
    "Non-binary": 0.022,
    "Genderfluid": 0.004,
    "Decline To Self Identify": 0.014,
    "": 0.01,
}
REQUISITIONS: Final = {
    "ENG-101": 0.3,
    "ENG-102": 0.25,
    "DATA-201": 0.2,
    "OPS-301": 0.15,
    "QA-401": 0.1,
}
PENALISED_AREAS: Final = ("021", "071", "112")
OTHER_AREAS: Final = ("010", "024", "060", "068", "079", "085", "105", "117")


def simulate(seed: int = SEED, size: int = APPLICANTS) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    people = pd.DataFrame(
        {
            name: random.choice(list(shares), size, p=list(shares.values()))
            for name, shares in (
                ("race", RACES),
                ("gender", GENDERS),
                ("requisition", REQUISITIONS),
            )
        }
    )
    people["id"] = [f"A{number:06d}" for number in random.choice(10**6, size, replace=False)]
    people["applied"] = pd.Timestamp("2026-01-05") + pd.to_timedelta(
        random.integers(0, 175, size), "D"
    )
    people = people.assign(**_merit(size, random), **_background(people, random))
    people["score"] = _score(people, random)
    return people.assign(**_later_stages(people, random))


def _merit(size: int, random: np.random.Generator) -> dict[str, np.ndarray]:
    """Draw what the rubric judges. It has the same distribution in every group."""
    skills, experience = random.normal(size=(2, size))
    merit = 0.8 * skills + 0.5 * experience + 0.33 * random.normal(size=size)
    return {
        "skills": np.clip(np.round(65 + 12 * skills), 0, 100).astype(int),
        "years": np.clip(np.round(8 + 3 * experience), 0, None).astype(int),
        "merit": merit,
        "qualified": merit > QUALIFYING_MERIT,
    }


def _background(people: pd.DataFrame, random: np.random.Generator) -> dict[str, np.ndarray]:
    size = len(people)
    woman, black = people["gender"] == "Woman", people["race"] == BLACK
    has_gap = random.random(size) < np.where(woman, 0.22, 0.14)
    caregiver = has_gap & (random.random(size) < np.where(woman, 0.75, 0.15))
    long_gap = 15 + random.gamma(3, np.where(caregiver, 7, 2))
    short_gap = random.integers(0, 15, size) * (random.random(size) < 0.6)
    penalised_area = random.random(size) < np.where(black, 0.75, 0.08)
    lowest_tier = random.random(size) < np.select([black & woman, black], [0.65, 0.25], 0.14)
    return {
        "gap": np.where(has_gap, long_gap, short_gap).astype(int),
        "caregiver": caregiver,
        "area": np.where(
            penalised_area, random.choice(PENALISED_AREAS, size), random.choice(OTHER_AREAS, size)
        ),
        "tier": np.where(lowest_tier, "Tier 3", random.choice(["Tier 1", "Tier 2"], size)),
    }


def _score(people: pd.DataFrame, random: np.random.Generator) -> pd.Series:
    proxies = people["area"].isin(PENALISED_AREAS).astype(int) + (people["tier"] == "Tier 3")
    gap = np.clip((people["gap"] - 14) / 22, 0, 1)
    score = 0.655 + 0.08 * (people["skills"] - 65) / 12 + 0.05 * (people["years"] - 8) / 3
    score -= 0.004 * proxies + gap * (0.018 + 0.062 * proxies)
    return (score + random.normal(0, 0.008, len(people))).clip(0, 1).round(3)


def _later_stages(people: pd.DataFrame, random: np.random.Generator) -> dict[str, np.ndarray]:
    size = len(people)
    handicap = np.where(people["race"] == HISPANIC, 0.86, 1.0)
    opening = people["requisition"].map(
        dict(zip(REQUISITIONS, (0, 0.04, -0.06, 0.06, -0.03), strict=True))
    )

    def stage(reached: np.ndarray, chance: float, words: tuple[str, str, str, str]) -> np.ndarray:
        passed, failed, withdrew, pending = words
        leaving = random.random(size)
        result = np.where(random.random(size) < (chance + opening) * handicap, passed, failed)
        return np.select(
            [~reached, leaving < 0.04, leaving < 0.05], ["", withdrew, pending], result
        )

    interview = stage(
        (people["score"] >= THRESHOLD).to_numpy(), 0.68, ("Pass", "Fail", "No show", "Hold")
    )
    offer = stage(interview == "Pass", 0.66, ("Offered", "Not offered", "Withdrew", "Pending"))
    return {"interview": interview, "offer": offer}
