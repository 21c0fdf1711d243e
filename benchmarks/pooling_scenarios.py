"""Populations with known rates, for the pooling benchmarks. All but two are simulated."""

import os
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

RACES = (0.48, 0.14, 0.17, 0.14, 0.04, 0.02, 0.01)
GENDERS = (0.54, 0.44, 0.02)
GAPS = (0.85, 0.15)
THREE_GROUPS = (RACES, GENDERS, GAPS)
HARMED = (1, 1, 1)
# How many qualified people put about 10, 23 and 60 in the harmed cell.
PEOPLE_FOR = {10: 1080, 23: 2500, 60: 6500}


@dataclass(frozen=True)
class Trial:
    events: np.ndarray
    trials: np.ndarray
    truth: np.ndarray


@dataclass(frozen=True)
class Scenario:
    name: str
    cells: pd.DataFrame
    draw: Callable[[np.random.Generator], Trial]
    scored: np.ndarray
    """The cells whose true rate is known well enough to score against."""

    harmed: Sequence[int] = ()

    def trial(self, number: int) -> Trial:
        return self.draw(np.random.default_rng([zlib.crc32(self.name.encode()), number]))


def simulated(
    name: str,
    shares: Sequence[Sequence[float]],
    people: int,
    *,
    base: float = -1.4,
    main_sd: float = 0,
    planted: Mapping[tuple[int, ...], float] | None = None,
) -> Scenario:
    """Cross independent groups. `planted` adds log odds to the cells with those labels."""
    grid = list(product(*(range(len(group)) for group in shares)))
    labels, planted = np.array(grid), planted or {}
    share = reduce(np.multiply.outer, map(np.array, shares)).ravel()
    added = np.array([planted.get(cell, 0) for cell in grid])

    def draw(rng: np.random.Generator) -> Trial:
        main = sum(rng.normal(0, main_sd, column.max() + 1)[column] for column in labels.T)
        truth, trials = expit(base + main + added), rng.multinomial(people, share)
        return Trial(rng.binomial(trials, truth), trials, truth)

    cells = pd.DataFrame(labels, columns=list("abcde"[: len(shares)])).astype(str)
    return Scenario(name, cells, draw, np.ones(len(grid), bool), np.flatnonzero(added > 0).tolist())


def sampled(name: str, groups: pd.DataFrame, event: pd.Series, people: int, least: int) -> Scenario:
    """Sample from a real population, and score the cells that hold `least` people in all."""
    whole = event.groupby([groups[column].astype(str) for column in groups]).agg(["sum", "size"])
    events, size = whole.to_numpy().T

    def draw(rng: np.random.Generator) -> Trial:
        drawn = rng.multivariate_hypergeometric([*events, *(size - events)], people).reshape(2, -1)
        return Trial(drawn[0], drawn.sum(axis=0), events / size)

    return Scenario(name, whole.index.to_frame(index=False), draw, size >= least)


def harmed_cell(size: int, main_sd: float = 0) -> Scenario:
    name = f"harmed cell of {size}" + (", main effects" if main_sd else "")
    return simulated(name, THREE_GROUPS, PEOPLE_FOR[size], main_sd=main_sd, planted={HARMED: 1.5})


def scenarios() -> Iterator[Scenario]:
    for size, main_sd in product(PEOPLE_FOR, (0, 0.4)):
        yield harmed_cell(size, main_sd)
    if folder := os.environ.get("HIRING_AUDIT_DATA"):
        adult, compas = (pd.read_csv(Path(folder, name)) for name in ("adult.csv", "compas.csv"))
        groups = adult[["race", "sex"]].assign(age=pd.cut(adult["age"], [0, 29, 39, 49, 200]))
        yield sampled("Adult", groups, adult["income"].str.startswith(">"), 1000, least=100)
        groups = compas[["race", "sex", "age_cat"]]
        yield sampled("COMPAS", groups, compas["decile_score"] <= 4, 400, least=50)
    else:
        print("Adult and COMPAS are skipped: HIRING_AUDIT_DATA does not name their folder.")

    halves, thirds = (0.6, 0.4), (0.6, 0.25, 0.15)
    yield simulated("one group, rates near 1", [RACES], 300, base=3.2, main_sd=0.5)
    crossover = {(1, 0): -0.8, (1, 1): 0.8, (2, 0): 0.8, (2, 1): -0.8}
    yield simulated("two groups, crossover", [RACES, halves], 350, base=-0.5, planted=crossover)
    yield simulated("three groups, rates near 0", THREE_GROUPS, 2500, base=-4, main_sd=0.4)
    two = {(1, 1, 1, 0): 1.5, (2, 0, 0, 1): 1.5}
    four = [thirds, halves, GAPS, halves]
    yield simulated("four groups, two harmed cells", four, 1200, main_sd=0.4, planted=two)
    five = [thirds, halves, GAPS, halves, halves]
    one = {(1, 1, 0, 1, 0): 1.5}
    yield simulated("five groups, harmed cell", five, 1000, main_sd=0.4, planted=one)
