"""The observed rates of any rows of the counts, per application and summed over their jobs."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from audit.cells import OVERALL
from audit.stats.funnel_rate import funnel_rate
from audit.stats.persons import design_effect
from audit.stats.proportions import proportion
from audit.stats.within.ledger import Ledger


def sum_by_stage(ledger: Ledger, rows: np.ndarray) -> dict[str, pd.DataFrame]:
    """Give each stage a table of one row, with the sums of the flagged rows."""
    table = ledger.sums(ledger.stage, len(ledger.stages), rows)
    return {
        name: table[at : at + 1].reset_index(drop=True) for at, name in enumerate(ledger.stages)
    }


def observed_rates(stages: Mapping[str, pd.DataFrame], stage: str, metric: str) -> pd.DataFrame:
    """Give `proportion`'s columns, from a tally of the same cells for each stage in order."""
    if stage != OVERALL:
        return proportion(stages[stage], metric)
    selected, rejected, skipped = (
        np.array([cells[outcome] for cells in stages.values()]).round().astype(int)
        for outcome in ("selected", "rejected", "skipped")
    )
    repeats = np.array([design_effect(cells) for cells in stages.values()])
    return funnel_rate(selected + skipped, rejected, repeats).drop(columns="exact")
