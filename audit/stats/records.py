"""One stage's records, whose amounts are summed by slot and outcome in a single pass."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Final

import numpy as np

# After an exit: a result that an export records for someone who had already left the funnel.
# Skipped: went on to a later stage without meeting this one, so is outside its rates.
OUTCOMES: Final = (
    "selected",
    "rejected",
    "withdrew",
    "pending",
    "not_reached",
    "selected_after_exit",
    "rejected_after_exit",
    "skipped",
)


@dataclass(frozen=True)
class StageRecords:
    slot: np.ndarray
    slots: int
    outcome: np.ndarray
    """Positions among the OUTCOMES."""

    size: np.ndarray | None
    """How many applications each record stands for, unless all stand for one."""

    def total(self, amount: np.ndarray | None = None) -> dict[str, np.ndarray]:
        """Sum an amount, or count the applications, for each outcome."""
        if self.size is not None:
            amount = self.size if amount is None else amount * self.size
        sums = np.bincount(self._key, amount, self.slots * len(OUTCOMES))
        return dict(zip(OUTCOMES, sums.reshape(-1, len(OUTCOMES)).T.astype(float), strict=True))

    def decided(self, name: str, amount: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
        """Give the sums for the selected and the rejected, under a name with `{}` for which."""
        sums = self.total(amount)
        return ((name.format(outcome), sums[outcome]) for outcome in OUTCOMES[:2])

    @cached_property
    def _key(self) -> np.ndarray:
        return np.asarray(self.slot * len(OUTCOMES) + self.outcome)
