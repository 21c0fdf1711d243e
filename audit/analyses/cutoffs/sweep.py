"""Each cell's pass rate, impact ratio and false-negative rate at every cut-off."""

from collections.abc import Iterator
from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.cutoffs.ladder import Ladder, failing, ladders, passing, ratio_within_jobs
from audit.analyses.cutoffs.scored import Scored
from audit.cells import SPARSE_BELOW
from audit.stats.counts import MEASURES, tally
from audit.stats.membership import are_known
from audit.stats.proportions import proportion
from audit.stats.reference import impact_ratios

_RATE: Final = ["numerator", "denominator", "rate", "low", "high"]


def sweep(scored: Scored, any_size_reference: bool) -> Iterator[pd.DataFrame]:
    for ladder in ladders(scored):
        yield from _rates(scored, ladder, any_size_reference)


def _rates(scored: Scored, ladder: Ladder, any_size: bool) -> Iterator[pd.DataFrame]:
    counts, cuts = scored.count(ladder.band, scored.records["selected"]), len(ladder.steps)
    others = _other_applications(ladder.band, scored.records["person"])
    for view in [(), *scored.views]:
        cells = scored.cells(view)
        tallied = _decided_by_score(tally(counts, scored.taxonomy, view, by=("stratum",)), cuts)
        tallied = tallied.assign(**_pairs(*(ladder.by_band(scored, cells, n) for n in others)))
        cut = np.repeat(np.arange(cuts), len(cells.labels))
        steps = ladder.steps.iloc[cut].reset_index(drop=True)
        rates = scored.keyed(view, steps.join(proportion(tallied, "selection")[_RATE]))
        if view:
            known = are_known(cells.labels, view)
            rates["impact_ratio"] = impact_ratios(
                rates["rate"], rates["denominator"], np.tile(known, cuts), any_size, cut
            )
            rates["ratio_within_jobs"] = ratio_within_jobs(scored, cells, ladder).ravel()
        rates["sparse"] = rates["denominator"] < SPARSE_BELOW
        if scored.labels is not None:
            missed = proportion(tallied, "false_negative")[_RATE]
            rates = rates.join(missed.add_prefix("false_negative_"))
        yield rates[rates["denominator"] > 0]


def _decided_by_score(tallied: pd.DataFrame, cuts: int) -> pd.DataFrame:
    """Give the tally that each cut-off would have made, whatever was recorded."""
    bands, columns = tallied["stratum"].unique(), {}

    def by_band(amount: pd.Series) -> np.ndarray:
        sums = np.zeros((cuts + 1, len(tallied) // len(bands)), dtype=amount.dtype)
        sums[bands] = amount.to_numpy().reshape(len(bands), -1)
        return sums

    for name in MEASURES:
        if (opposite := name.replace("selected", "rejected")) != name:
            either = by_band(tallied[name] + tallied[opposite])
            columns[name], columns[opposite] = passing(either).ravel(), failing(either).ravel()
        elif "rejected" not in name:
            columns[name] = np.tile(by_band(tallied[name]).sum(axis=0), cuts)
    return pd.DataFrame(columns)


def _other_applications(band: np.ndarray, person: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Count, for each record, its person's applications that fare better and that fare worse."""
    by_person = pd.Series(band, person.index).groupby(person)
    worse = by_person.rank(method="first") - 1
    return by_person.transform("size") - 1 - worse, worse


def _pairs(better: np.ndarray, worse: np.ndarray) -> dict[str, np.ndarray]:
    """Two applications both pass if the worse one does, and both fail if the better one does."""
    both, neither = passing(better).ravel(), failing(worse).ravel()
    mixed = np.tile(better.sum(axis=0), len(better) - 1) - both - neither
    return {"selected_pairs": 2 * both, "mixed_pairs": mixed, "rejected_pairs": 2 * neither}
