"""Count who bypassed each stage, by group. A bypass can itself be unequal."""

from dataclasses import dataclass

import pandas as pd

from audit.cells import Taxonomy
from audit.stats.counts import tally
from audit.stats.rate_rows import records


@dataclass(frozen=True)
class Skip:
    stage: str
    group: str
    label: str
    skipped: int
    arrived: int
    """Those who skipped the stage, and those who met it."""

    @property
    def share(self) -> float:
        return self.skipped / self.arrived


def count_skips(counts: pd.DataFrame, taxonomy: Taxonomy) -> list[Skip]:
    """Give every label at each stage that anyone skipped."""
    counts = counts[counts["stage"].isin(counts.loc[counts["skipped"] > 0, "stage"])]
    return [
        Skip(cell["stage"], group, cell[group], cell["skipped"], arrived)
        for group in (taxonomy.groups if len(counts) else ())
        for cell in records(tally(counts, taxonomy, (group,)))
        if (arrived := cell["skipped"] + cell["applicants"])
    ]
