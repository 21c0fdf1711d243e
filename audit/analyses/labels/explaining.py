"""How much error in the labels it would take to explain a gap in false-negative rates."""

from dataclasses import dataclass
from typing import Final

import numpy as np
import pandas as pd

from audit.cells import Taxonomy
from audit.stats.proportions import divide
from audit.stats.search.results import Description
from audit.stats.within.ledger import Ledger

_TRIED: Final = np.linspace(0, 0.4, 401)


@dataclass(frozen=True)
class ExplainingErrors:
    """An error is the share of the unqualified labelled qualified, and None if it is over 40%."""

    on_both_sides: float | None
    on_their_side: float | None
    """The error that closes the gap if the others' labels have none."""

    corrected: float
    others_corrected: float
    """The two rates with the most error that is plausible."""


def explain(
    gap: Description, stage: str, counts: pd.DataFrame, taxonomy: Taxonomy
) -> ExplainingErrors:
    ledger = Ledger(counts[counts["stage"] == stage], taxonomy)
    sides = gap.sides(ledger.counts, taxonomy)

    ledger = ledger.only(sides[0] | sides[1])
    block = ledger.blocks(np.arange(len(ledger.stage)))

    def by_job(kind: str) -> np.ndarray:
        """Give an axis for the sides, one for selected and rejected, and one for the jobs."""
        columns = [ledger.column(f"{kind}_{result}_w") for result in ("selected", "rejected")]
        return np.array([[np.bincount(block, c * side) for c in columns] for side in sides])

    yes, no = by_job("qualified"), by_job("unqualified")
    size = (yes + no).sum(axis=(0, 1)).clip(min=1)

    def closing(others_too: bool) -> float | None:
        for error in _TRIED:
            errors = np.reshape([error, error * others_too], (2, 1, 1))
            (passed, failed), (others_passed, others_failed) = yes * (1 - errors) - no * errors
            # Mantel and Haenszel's cross-products, so that jobs are compared one by one.
            if ((failed * others_passed - passed * others_failed) / size).sum() <= 0:
                return float(error)
        return None

    corrected = by_job("corrected").sum(axis=2).clip(min=0)
    return ExplainingErrors(
        closing(True), closing(False), *divide(corrected[:, 1], corrected.sum(1))
    )
