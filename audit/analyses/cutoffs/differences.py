"""Each cell's mean score, and how far it lies from the others' in standard deviations."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from audit.analyses.cutoffs.scored import Scored
from audit.cells import SPARSE_BELOW
from audit.stats.proportions import divide
from audit.stats.two_rates import Z_95
from audit.stats.within.means import Means


def score_differences(scored: Scored) -> Iterator[pd.DataFrame]:
    """Differences are negative where a cell does worse, whichever way the score runs."""
    records = scored.records
    merit, centre = records["merit"], records["merit"].median()
    moments = scored.total(records, *((merit - centre) ** power for power in range(3)))
    in_jobs = Means(records, merit)
    in_all = Means(records.assign(block=0), merit)
    for view, cells in scored.views.items():
        size, first, second = moments @ cells.members
        mean = divide(first, size)
        within, total = in_jobs.gaps(cells), in_all.gaps(cells)
        difference, error = (
            divide(within[c], within["deviation"]) for c in ("difference", "error")
        )
        table = {
            "scored": size.astype(int),
            "mean_score": scored.sign * (mean + centre),
            "score_sd": np.sqrt(
                divide((second - first * mean).clip(min=0), (size - 1).clip(min=0))
            ),
            "standardised_difference": difference,
            "low": difference - Z_95 * error,
            "high": difference + Z_95 * error,
            "across_jobs": divide(total["difference"], total["deviation"]),
            "sparse": size < SPARSE_BELOW,
            "z": within["z"],
        }
        yield scored.keyed(view, pd.DataFrame(table))
