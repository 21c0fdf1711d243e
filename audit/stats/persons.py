"""People who apply more than once: how many they are, and how alike their applications fared."""

from collections.abc import Mapping
from typing import Final

import numpy as np
import pandas as pd

from audit.stats.codes import renumber
from audit.stats.records import OUTCOMES

# The applications behind each count of people. A person is one in all, shared among theirs.
SHARES: Final = ("selected_people", "rejected_people", "pending_people")
LABEL_SHARES: Final = ("qualified_selected_people", "qualified_rejected_people")
COUNTED: Final = {
    "decided_people": ("selected", "rejected"),
    "qualified_people": ("qualified_selected", "qualified_rejected"),
    **{name: (name.removesuffix("_people"),) for name in (*SHARES, *LABEL_SHARES)},
}
# Pairs of one person's applications, in which both passed, one did, and neither did. A pair that
# fared alike counts 1 in the row of each of the two, and a mixed one counts a half in each.
DECIDED_PAIRS: Final = ("selected_pairs", "mixed_pairs", "rejected_pairs")
OPEN_PAIRS: Final = ("mixed_pending_pairs", "pending_pairs")
QUALIFIED_PAIRS: Final = tuple(f"qualified_{name}" for name in DECIDED_PAIRS)
PAIRS: Final = (*DECIDED_PAIRS, *OPEN_PAIRS, *QUALIFIED_PAIRS)
PERSON_MEASURES: Final = (*COUNTED, *PAIRS)
STAYING: Final = [OUTCOMES.index(name) for name in ("selected", "rejected", "pending")]


def applied_again(person: np.ndarray) -> np.ndarray:
    """Give the positions of the applications whose person made another."""
    return np.flatnonzero((np.bincount(person) > 1)[person])


def repeat_sums(repeats: Mapping[str, np.ndarray], rows: int) -> dict[str, np.ndarray]:
    """Give what repeat applications add to each of PERSON_MEASURES, in each row of the counts.

    They add pairs, and take away from the people that there would be if nobody applied twice.

    Args:
        repeats: For each application of someone who made several: its `row` of the counts, a
            number for the `person` that differs from stage to stage, its `outcome` as one of
            STAYING, whether it is labelled as qualified (`is_qualified`), and how many
            `qualified` people it stands for.
        rows: How many rows the counts have.
    """
    who = renumber(repeats["person"])
    passed, failed, waits = (repeats["outcome"] == code for code in STAYING)

    def total(amount: np.ndarray) -> np.ndarray:
        return np.bincount(repeats["row"], amount, rows)

    def others(amount: np.ndarray) -> np.ndarray:
        return np.asarray(np.bincount(who, amount)[who] - amount)

    def pairs(good: np.ndarray, bad: np.ndarray) -> list[np.ndarray]:
        goods, bads = others(good), others(bad)
        return [total(good * goods), total(good * bads + bad * goods) / 2, total(bad * bads)]

    def people(*kinds: np.ndarray) -> list[np.ndarray]:
        less = (1 / np.bincount(who, np.any(kinds, axis=0)).clip(min=1) - 1)[who]
        return [total(less * flags) for flags in kinds]

    sums = dict.fromkeys(PERSON_MEASURES, np.zeros(rows))
    sums["decided_people"] = people(~waits)[0]
    sums |= zip(SHARES, people(passed, failed, waits), strict=True)
    sums |= zip(DECIDED_PAIRS, pairs(passed, failed), strict=True)
    if waits.any():
        either = zip(OPEN_PAIRS, pairs(passed, ~passed)[1:], DECIDED_PAIRS[1:], strict=True)
        sums |= {name: every - sums[decided] for name, every, decided in either}
    if (qualified := repeats["qualified"]).any():
        shares = people(*(repeats["is_qualified"] & flags for flags in (passed, failed)))
        sums |= zip((*LABEL_SHARES, "qualified_people"), (*shares, np.add(*shares)), strict=True)
        sums |= zip(QUALIFIED_PAIRS, pairs(qualified * passed, qualified * failed), strict=True)
    return sums


def people_columns(metric: str) -> tuple[str, ...]:
    """Name the measures that count the people behind a metric's denominator."""
    names = {"advancement": SHARES, "false_negative": ("qualified_people",)}
    return names.get(metric, ("decided_people",))


def people_in(cells: pd.DataFrame, metric: str) -> np.ndarray:
    """Count the people behind a metric's denominator, in each row of a tally."""
    return np.asarray(sum(cells[name].to_numpy() for name in people_columns(metric)))


def covariance(pairs: np.ndarray, rate: np.ndarray) -> np.ndarray:
    """Sum the products of each pair's two departures from a rate of passing.

    Args:
        pairs: Three rows, as in DECIDED_PAIRS.
        rate: The rate in each column.
    """
    both, mixed, neither = pairs
    return np.asarray(both * (1 - rate) ** 2 - 2 * mixed * rate * (1 - rate) + neither * rate**2)


def greatest_covariance(pairs: np.ndarray, rate: np.ndarray) -> np.ndarray:
    """Give what `covariance` would be on average, if a person's applications all fared alike."""
    return np.asarray((pairs[0] + 2 * pairs[1] + pairs[2]) * rate * (1 - rate))


def design_effect(cells: pd.DataFrame, with_pending: bool = False) -> np.ndarray:
    """Give how many applications say as much as one independent one, in each row of a tally.

    It is the rate's variance clustered by person, over the binomial's. A few people say little of
    that variance, so it never lets a cell be worth more than its number of people.
    """
    pairs = np.array([cells[name].to_numpy(float) for name in DECIDED_PAIRS])
    if with_pending:
        pairs[1:] += [cells[name].to_numpy(float) for name in OPEN_PAIRS]
    outcomes = ("selected", "rejected", *["pending"] * with_pending)
    size = np.sum([cells[name].to_numpy(float) for name in outcomes], axis=0).clip(min=1)
    rate, every_pair = cells["selected"].to_numpy(float) / size, pairs.sum(axis=0) + pairs[1]
    spread = rate * (1 - rate)
    added = np.where(spread > 0, covariance(pairs, rate) / spread.clip(min=1e-12), every_pair)
    people = people_in(cells, "advancement" if with_pending else "selection").clip(min=1)
    return np.where(every_pair > 0, np.maximum(1 + added / size, size / people).clip(min=1), 1.0)
