"""Each cell's pass rate, impact ratio and false-negative rate at every cut-off."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod
from typing import Final

import numpy as np
import pandas as pd
from scipy import sparse

from audit.analyses.cutoffs.scored import Scored
from audit.cells import SPARSE_BELOW
from audit.stats.counts import MEASURES, tally
from audit.stats.membership import ViewCells, are_known
from audit.stats.proportions import divide, proportion
from audit.stats.reference import impact_ratios
from audit.stats.scores import quantiles

_EVERY_VALUE_UP_TO: Final = 101
_STEPS: Final = 50
_FEWEST_STEPS: Final = 10
_MOST_ROWS: Final = 50_000
_RATE: Final = ["numerator", "denominator", "rate", "low", "high"]


@dataclass(frozen=True)
class Ladder:
    """Cut-offs from the easiest to the hardest, and how many of them each record meets."""

    steps: pd.DataFrame
    band: np.ndarray

    def by_band(self, scored: Scored, cells: ViewCells, amount: pd.Series) -> np.ndarray:
        """Sum an amount over people, with a row a band and a column a cell."""
        sums = scored.spread(self.band, scored.records, scored.records["people"] * amount)
        sums.resize(len(self.steps) + 1, sums.shape[1])
        return np.asarray((sums @ cells.members).toarray())


def ladders(scored: Scored) -> Iterator[Ladder]:
    """Try one cut-off for everyone and, where jobs have their own, move them all together."""

    def ladder(name: str, merit: pd.Series, in_use: np.ndarray) -> Ladder:
        cuts = np.union1d(_grid(scored, merit), in_use)
        steps = {"cutoff": np.nan, "moved_by": np.nan, name: scored.sign * cuts + 0}
        band = np.searchsorted(cuts, merit, side="right")
        return Ladder(pd.DataFrame(steps).assign(in_use=np.isin(cuts, in_use)), band)

    records = scored.records
    stated = records["needed"].dropna().unique()
    yield ladder("cutoff", records["merit"], stated if len(stated) == 1 else stated[:0])
    if len(stated) > 1:
        # In floating point, 0.7 - 0.6 is not 0.6 - 0.5. No score may cross its own cut-off.
        exact = records["merit"] - records["needed"]
        yield ladder("moved_by", exact.round(9).where(exact.abs() > 1e-9, exact), np.zeros(1))


def _grid(scored: Scored, merit: pd.Series) -> np.ndarray:
    """Take every value of a coarse score, and evenly spaced quantiles of a fine one."""
    cells = sum(prod(len(scored.taxonomy.shown(g)) for g in view) for view in scored.views)
    room = max(_MOST_ROWS // (cells + 1), _FEWEST_STEPS)
    if len(values := merit.unique()) <= min(_EVERY_VALUE_UP_TO, room):
        return np.asarray(values)
    shares = np.linspace(0, 1, min(_STEPS, room), endpoint=False).tolist()
    return quantiles(merit, scored.records["people"], shares)


def passing(by_band: np.ndarray) -> np.ndarray:
    """From sums with a row a band, give the sums over those who pass each cut-off."""
    return by_band[::-1].cumsum(axis=0)[::-1][1:]


def failing(by_band: np.ndarray) -> np.ndarray:
    return by_band.cumsum(axis=0)[:-1]


def ratio_within_jobs(scored: Scored, cells: ViewCells, ladder: Ladder) -> np.ndarray:
    """Give Mantel and Haenszel's ratio to everyone else, at all cut-offs at once."""
    band, cuts = ladder.band, len(ladder.steps)
    records, job = scored.records, scored.records["block"].to_numpy()
    known = cells.known[records["finest"]]
    sizes = records["people"] * known
    in_job = np.bincount(job, sizes).clip(min=1e-12)[:, None]
    share = sparse.csr_array(scored.spread(job, records, sizes) @ cells.members / in_job)
    by_job = sparse.csr_array((sizes, (band, job)), shape=(cuts + 1, len(in_job)))
    expected = (by_job @ share).toarray()

    # A pass counts for the cell by the others' share of the job, and against it by the cell's.
    own = cells.members[records["finest"].to_numpy()].tocoo()
    own_sizes, own_share = sizes.to_numpy()[own.row], share[job[own.row], own.col]
    observed, overlap = (
        sparse.coo_array((weights, (band[own.row], own.col)), shape=expected.shape).toarray()
        for weights in (own_sizes, own_sizes * own_share)
    )
    ahead, behind = (passing(sums - overlap).round(9) for sums in (observed, expected))
    return divide(ahead, behind)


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
