"""The applications behind every sample export, with what truly became of each."""

from typing import Final

import numpy as np
import pandas as pd

RACES: Final = {
    "White": 0.42,
    "Black or African American": 0.26,
    "Hispanic or Latino": 0.14,
    "Asian": 0.12,
    "Declined": 0.04,
    "Missing": 0.02,
}
GENDERS: Final = {"Male": 0.49, "Female": 0.48, "Declined": 0.02, "Missing": 0.01}
FAMILIES: Final = {"Engineering": 0.5, "Nursing": 0.65, "Sales": 0.6}
SITES: Final = ("Boston", "Montréal")
STAGES: Final = 4
_JOBS: Final = 24
_OTHER_ENDINGS: Final = {"withdrew": 0.03, "no_show": 0.02, "open": 0.02}


def simulate(applications: int = 3000, seed: int = 7, is_mended: bool = False) -> pd.DataFrame:
    """Draw a year's applications, or those of the next quarter, by which the review is mended.

    `furthest` counts the stages from 0. `ending` is hired, rejected, withdrew, no_show, open,
    cancelled or prospect. `barred` marks the rejections that the disadvantage caused.
    """
    draw = np.random.default_rng(seed)

    def choose(shares: dict[str, float]) -> np.ndarray:
        return draw.choice(list(shares), applications, p=list(shares.values()))

    def days(start: str, span: int) -> pd.DatetimeIndex:
        return pd.Timestamp(start) + pd.to_timedelta(draw.integers(0, span, applications), "D")

    people = {"race": choose(RACES), "gender": choose(GENDERS), "born": days("1962-01-01", 15_000)}
    table = pd.DataFrame({"person": draw.integers(0, applications, 2 * applications)})
    table["job"] = draw.integers(0, _JOBS, len(table))
    table = table.drop_duplicates(ignore_index=True).head(applications)
    table = table.join(pd.DataFrame(people), on="person")
    table["family"] = np.array(list(FAMILIES))[table["job"] % len(FAMILIES)]
    table["site"] = np.array(SITES)[table["job"] % len(SITES)]
    minutes = pd.to_timedelta(draw.integers(480, 1200, applications), "min")
    table["applied"] = (days("2026-07-01", 92) if is_mended else days("2025-07-01", 365)) + minutes

    # Black women are disadvantaged at the first stage and Black men favoured, so race shows little.
    lean = table["gender"].map({"Male": 0.2, "Female": -0.26}).fillna(0)
    lean *= table["race"].str.startswith("Black") * (not is_mended)
    chances = np.full((applications, STAGES), [0, 0.65, 0.55, 0.93])
    chances[:, 0] = table["family"].map(FAMILIES) + lean
    luck = draw.random(chances.shape)
    endings = np.where(luck < chances, "hired", "rejected").astype(object)
    for ending, share in _OTHER_ENDINGS.items():
        endings[draw.random(chances.shape) < share] = ending
    endings[endings[:, 0] == "no_show", 0] = "withdrew"
    stops = endings != "hired"
    table["furthest"] = np.where(stops.any(axis=1), stops.argmax(axis=1), STAGES - 1)
    table["ending"] = endings[table.index, table["furthest"]]
    table.loc[table["job"] == _JOBS - 1, ["furthest", "ending"]] = 0, "cancelled"
    table.loc[draw.random(applications) < 0.03, ["furthest", "ending"]] = 0, "prospect"
    is_first = (table["ending"] == "rejected") & (table["furthest"] == 0)
    table["barred"] = is_first & (luck[:, 0] < table["family"].map(FAMILIES))
    return table


def next_quarter() -> pd.DataFrame:
    """New people apply for new jobs, as many as in the whole year before."""
    table = simulate(seed=8, is_mended=True)
    table[["person", "job"]] += [10_000, _JOBS]
    return table.set_axis(table.index + 10_000)
