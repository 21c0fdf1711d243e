"""Simulate applicants and the decisions about them, with the truth kept beside each record.

The screener never sees race or gender. It marks down a long career gap, and marks it down much
further for some postal areas and the lowest school tier. Black women with a gap are the most likely
to have all three. The two later stages each pass Hispanic applicants a little less often, and from
one quarter on, one site's interviews pass women much less often.
"""

from typing import Final, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr

# Chosen so that each planted harm is found, and chance puts no small group below four-fifths.
SEED: Final = 335
APPLICATIONS: Final = 6000
THRESHOLD: Final = 0.62
QUALIFYING_MERIT: Final = -0.35
HARSH_SITE, HARSH_SINCE = "Newark", "2026-01-01"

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
PENALISED_AREAS: Final = ("021", "071", "112")
OTHER_AREAS: Final = ("010", "024", "060", "068", "079", "085", "105", "117")


class Family(NamedTuple):
    code: str
    among_women: float
    among_others: float
    """The share of applications that it gets."""

    opening: float
    """What it adds to the chance of passing each later stage."""


FAMILIES: Final = {
    "Engineering": Family("ENG", 0.36, 0.5, 0.02),
    "Data": Family("DATA", 0.3, 0.2, -0.06),
    "Operations": Family("OPS", 0.16, 0.2, 0.06),
    "Quality": Family("QA", 0.18, 0.1, -0.03),
}
SITES: Final = {"Boston": 0.3, "New York": 0.4, "Newark": 0.3}
_DAYS: Final = pd.date_range("2025-07-01", "2026-06-30")
_MOST_APPLICATIONS: Final = 12


def apply(people: pd.DataFrame, size: int, random: np.random.Generator) -> pd.DataFrame:
    """Have the first people make `size` applications. Most make one, and each keeps to a site."""
    people = people.assign(site=random.choice(list(SITES), len(people), p=list(SITES.values())))
    times = random.zipf(3.2, len(people)).clip(max=_MOST_APPLICATIONS)
    rows = people.loc[people.index.repeat(times)]
    women, others = (
        random.choice(list(FAMILIES), len(rows), p=[getattr(f, share) for f in FAMILIES.values()])
        for share in ("among_women", "among_others")
    )
    rows = rows.assign(
        family=np.where(rows["gender"] == "Woman", women, others),
        applied=random.choice(_DAYS, len(rows)),
    )
    rows = rows.assign(requisition=_requisitions(rows)).drop_duplicates(["person", "requisition"])
    return rows.head(size).sort_values("applied", kind="stable", ignore_index=True)


def _requisitions(rows: pd.DataFrame) -> pd.Series:
    """Open one for each family, site and quarter, such as ENG-203."""
    site = pd.Index(SITES).get_indexer(rows["site"]) + 1
    quarter = pd.factorize(rows["applied"].dt.to_period("Q"), sort=True)[0] + 1
    code = rows["family"].map({name: family.code for name, family in FAMILIES.items()})
    return code + "-" + (100 * site + quarter).astype(str)


def simulate(seed: int = SEED, size: int = APPLICATIONS) -> pd.DataFrame:
    """Give a row for each application, in order of date."""
    random = np.random.default_rng(seed)
    people = pd.DataFrame(
        {
            name: random.choice(list(shares), size, p=list(shares.values()))
            for name, shares in (("race", RACES), ("gender", GENDERS))
        }
    )
    people["person"] = _ids("C", size, random)
    people[["ability", "experience", "promise", "manner"]] = random.normal(size=(size, 4))
    applications = apply(people.assign(**_background(people, random)), size, random)
    applications["id"] = _ids("A", size, random)
    applications = applications.assign(**_merit(applications, random))
    applications["score"] = _score(applications, random)
    return applications.assign(**_later_stages(applications, random))


def _ids(letter: str, size: int, random: np.random.Generator) -> list[str]:
    return [f"{letter}{number:06d}" for number in random.choice(10**6, size, replace=False)]


def _merit(people: pd.DataFrame, random: np.random.Generator) -> dict[str, pd.Series]:
    """Draw what the rubric judges. It has the same distribution in every group."""
    skills = 0.8 * people["ability"] + 0.6 * random.normal(size=len(people))
    merit = 0.8 * skills + 0.5 * people["experience"] + 0.33 * people["promise"]
    return {
        "skills": (65 + 12 * skills).round().clip(0, 100).astype(int),
        "years": (8 + 3 * people["experience"]).round().clip(lower=0).astype(int),
        "merit": merit,
        "qualified": merit > QUALIFYING_MERIT,
    }


def _background(people: pd.DataFrame, random: np.random.Generator) -> dict[str, np.ndarray]:
    size = len(people)
    woman, black = people["gender"] == "Woman", people["race"] == BLACK
    has_gap = random.random(size) < np.where(woman, 0.22, 0.14)
    caregiver = has_gap & (random.random(size) < np.where(woman, 0.8, 0.08))
    long_gap = 15 + random.gamma(3, np.where(caregiver, 7, 1))
    short_gap = random.integers(0, 15, size) * (random.random(size) < 0.6)
    penalised_area = random.random(size) < np.where(black, 0.75, 0.08)
    lowest_tier = random.random(size) < np.select([black & woman, black], [0.75, 0.15], 0.12)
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
    handicap = np.where(people["race"] == HISPANIC, 0.83, 1.0)
    opening = people["family"].map({name: family.opening for name, family in FAMILIES.items()})
    harsh = (people["site"] == HARSH_SITE) & (people["applied"] >= HARSH_SINCE)
    panel = np.where(harsh & (people["gender"] == "Woman"), 0.6, 1.0)

    def stage(reached: np.ndarray, chance: pd.Series, words: tuple[str, ...]) -> np.ndarray:
        passed, failed, withdrew, pending = words
        leaving = random.random(size)
        # Someone who comes across well does so each time that they apply.
        luck = ndtr(0.6 * people["manner"] + 0.8 * random.normal(size=size))
        result = np.where(luck < chance * handicap, passed, failed)
        return np.select(
            [~reached, leaving < 0.04, leaving < 0.05], ["", withdrew, pending], result
        )

    screened = (people["score"] >= THRESHOLD).to_numpy()
    interview = stage(screened, (0.68 + opening) * panel, ("Pass", "Fail", "No show", "Hold"))
    words = ("Offered", "Not offered", "Withdrew", "Pending")
    offer = stage(interview == "Pass", 0.6 + opening, words)
    return {"interview": interview, "offer": offer}
