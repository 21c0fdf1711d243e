"""What the jobs that each cell applied to add to its rate, judged from everyone else in them."""

from typing import Final

import numpy as np
import pandas as pd
from scipy.special import logit

from audit.stats.counts import MEASURES
from audit.stats.proportions import METRICS

_ROUNDS: Final = 15


def job_mix(counts: pd.DataFrame, cells: pd.DataFrame, metric: str) -> np.ndarray:
    """Give each cell's log odds from its jobs alone, from one stage's counts."""
    ending = "_w" * (metric == "false_negative")
    events, others = (counts[side + ending].clip(lower=0) for side in METRICS[metric])
    places = counts.columns.difference([*MEASURES, *cells.columns, "stage", "attempt", "recency"])
    rows = pd.DataFrame(
        {
            "cell": pd.MultiIndex.from_frame(cells).get_indexer(
                pd.MultiIndex.from_frame(counts[cells.columns])
            ),
            "job": counts.groupby(list(places)).ngroup(),
            "events": events,
            "trials": events + others,
        }
    )
    rows = rows[rows["trials"] > 0].groupby(["cell", "job"], as_index=False).sum()
    if rows["job"].nunique() < 2:
        return np.zeros(len(cells))
    return _from_jobs(**{name: rows[name].to_numpy() for name in rows}, cells=len(cells))


def _from_jobs(
    cell: np.ndarray, job: np.ndarray, events: np.ndarray, trials: np.ndarray, cells: int
) -> np.ndarray:
    """Take a row for each cell and job.

    Rates are fitted as a cell's part plus a job's. A job's is shrunk as far as jobs are alike, and
    leaves out the cell that it is used for, or a small job would hand back the cell's own luck.
    """

    def by_cell(values: np.ndarray) -> np.ndarray:
        sizes = np.bincount(cell, trials, cells)
        return np.asarray(np.bincount(cell, values, cells) / sizes.clip(min=1e-12))

    everyone, size = (events.sum() + 0.5) / (trials.sum() + 1), np.bincount(job, trials)
    noise, effect = everyone * (1 - everyone), np.zeros(len(size))
    for _ in range(_ROUNDS):
        beyond_cell = events - trials * by_cell(events - trials * effect[job])[cell]
        excess = np.bincount(job, beyond_cell)
        variance = (excess**2 - noise * size).sum() / (size**2).sum()
        if variance <= 0:
            return np.zeros(cells)
        effect = excess / (size + noise / variance)
    from_others = (excess[job] - beyond_cell) / (size[job] - trials + noise / variance)
    added = by_cell(trials * from_others).clip(-0.9 * everyone, 0.9 * (1 - everyone))
    return np.asarray(logit(everyone + added) - logit(everyone))
