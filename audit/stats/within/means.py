"""The comparison within jobs, for any value that records hold, such as a score.

Blocks are weighted as by Mantel and Haenszel, and the variance allows for repeat applications by
how alike they really were, as it does for passes and failures.
"""

from collections.abc import Sequence
from typing import Final

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from audit.stats import jobs
from audit.stats.clustered import Estimate, centred
from audit.stats.codes import combine, examples, ordered_codes, renumber
from audit.stats.counts import LABELS
from audit.stats.membership import ViewCells
from audit.stats.proportions import divide
from audit.stats.two_rates import Z_95
from audit.stats.within.tables import Crossing

# With fewer people than this on a side, a skewed value puts the normal curve far off in the tail.
_FEWEST_TESTED: Final = 10


def number_records(
    people: pd.DataFrame, cells: pd.DataFrame, outcome: pd.Series, units: Sequence[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Give every application as `Means` takes it, and the labels of the finest cells.

    Args:
        people: The whole `people` table.
        cells: Each application's labels.
        outcome: Its result at the stage.
        units: The names of the columns of units.
    """
    finest = combine(ordered_codes(column) for _, column in cells.items())
    block = jobs.blocks_of_records(people, outcome, units)
    records = people[["person", "people"]].assign(block=block, finest=finest, weight=1.0)
    return records, cells.iloc[examples(finest)].astype(str).reset_index(drop=True)


def with_labels(records: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    """Keep the records that have a usable label, with `qualified` and its sampling weight."""
    label, weight = (labels.loc[records.index, name] for name in ("label", "weight"))
    usable = label.isin(LABELS[:2]) & (weight > 0)
    return records.assign(qualified=label == LABELS[0], weight=weight)[usable]


class Means:
    """A value summed by block and finest cell.

    Args:
        records: Has `block`, `finest`, `person`, the number of `people` that a record is, and
            its sampling `weight`.
        value: One for each record.
    """

    def __init__(self, records: pd.DataFrame, value: ArrayLike) -> None:
        block, finest, person = (
            renumber(records[n].to_numpy()) for n in ("block", "finest", "person")
        )
        weight = records["weight"].to_numpy(float)
        n, x = records["people"].to_numpy(float) * weight, np.asarray(value, float)
        # Large values with a small spread would lose it in their squares.
        x = centred(x - x[:1], n, block)
        others, their_x = (
            np.bincount(person, each)[person] - each for each in (weight, weight * x)
        )
        moments = [n * scale * x**power for scale in (1, weight) for power in range(3)]
        moments += [n * others, n * (x * others + their_x) / 2, n * x * their_x]
        spread = np.nan_to_num(divide(np.bincount(block, moments[2]), np.bincount(block, n)))
        likeness = divide(moments[-1].sum(), moments[-3] @ spread[block])
        self._likeness = float(np.nan_to_num(likeness).clip(0, 1))
        slot = combine([block, finest])
        self._sums = np.array([np.bincount(slot, moment) for moment in moments], float)
        self._block, self._finest = (
            x[examples(slot)] for x in (block, records["finest"].to_numpy())
        )

    def gaps(self, cells: ViewCells) -> pd.DataFrame:
        """Set each cell's mean against everyone else's. Unknown labels are on neither side.

        Returns:
            The `difference`, its standard `error`, the pooled `deviation`, the `people` that the
            smaller side is worth, and `z`. The variance is the larger of the one that the sides
            would share and the one that they show.
        """
        known, size = cells.known[self._finest], cells.members.shape[1]
        sums, block = self._sums[:, known], self._block[known]
        crossing = Crossing(block, self._finest[known], cells.members, np.zeros(size, int))
        inside, outside = crossing.sides(sums, cells.known[:, None])

        def total(amount: np.ndarray) -> np.ndarray:
            return np.bincount(crossing.subject, amount * (outside[0] > 0), size).astype(float)

        n, mean, spread, unbias = _about_the_mean(inside + outside)
        share = inside[0] / n
        information = total(inside[0] * (1 - share))
        difference = divide(total(inside[1] - mean * inside[0]), information)
        shared, shown, people = np.zeros(size), np.zeros(size), np.full(size, np.inf)
        for side, pull in ((inside, 1 - share), (outside, -share)):
            fitted = mean + pull * np.nan_to_num(difference)[crossing.subject]
            own, pairs = (
                total(
                    (side[at + 2] - 2 * fitted * side[at + 1] + fitted**2 * side[at])
                    * pull**2
                    * unbias
                )
                for at in (3, 6)
            )
            shown += own + pairs.clip(min=0)
            shared += total((side[3] + self._likeness * side[6]) * spread * pull**2 * unbias)
            people = np.minimum(people, divide(total(side[0]) ** 2, total(side[3] + side[6])))
        variance = np.maximum(shared, shown)
        error = divide(np.sqrt(np.where(variance > 1e-18, variance, 0)), information)

        n, _, spread, unbias = _about_the_mean(
            np.array([np.bincount(renumber(block), x) for x in sums])
        )
        squares = (n @ spread - difference**2 * information).clip(min=0)
        freedom = np.nansum(divide(n, unbias)) - 1
        z = np.where(people >= _FEWEST_TESTED - 1e-9, divide(difference, error), np.nan)
        deviation = np.sqrt(divide(squares, max(freedom, 0)))
        columns = {"difference": difference, "error": error, "deviation": deviation}
        return pd.DataFrame(columns | {"people": people, "z": z})


def gap_within(
    values: np.ndarray,
    inside: np.ndarray,
    weights: np.ndarray,
    blocks: np.ndarray,
    person: np.ndarray,
) -> Estimate:
    """Give the mean inside less the mean outside. It is NaN if no block holds both.

    Args:
        values: One for each record.
        inside: Flags for the records that are judged.
        weights: Their sampling weights.
        blocks: Their blocks, from `jobs.blocks_of_records`.
        person: A number for each record's person.
    """
    columns = {"block": blocks, "finest": 1 - inside.astype(int), "person": person}
    records = pd.DataFrame(columns | {"people": 1, "weight": weights})
    sides = ViewCells(pd.DataFrame(), sparse.csr_array([[1.0], [0.0]]), np.ones(2, bool))
    gap = Means(records, values).gaps(sides).iloc[0]
    error = gap["error"] if gap["people"] > 1 else np.nan
    return Estimate(gap["difference"], error, float(np.fmax(gap["people"] - 1, 1)))


def in_points(gap: pd.DataFrame, name: str) -> pd.DataFrame:
    """Name a difference of two shares, and the ends of its 95% interval."""
    reach = Z_95 * gap["error"].where(gap["error"] > 0)
    ends = {"": 0, "_low": -reach, "_high": reach}
    table = pd.DataFrame({name + end: gap["difference"] + by for end, by in ends.items()})
    return table.clip(-1, 1)


def _about_the_mean(sums: np.ndarray) -> tuple[np.ndarray, ...]:
    """Give each block's size, mean and spread, and what makes up for the mean's own part in it."""
    n, x, squares, weights = sums[:4]
    unbias = np.nan_to_num(divide(n**2, (n**2 - weights).round(9)))
    return n, x / n, (squares / n - (x / n) ** 2).clip(min=0), unbias
