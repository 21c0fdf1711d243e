"""Compare every cell with its competitors on one rate, in each place or period."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from audit.analyses.units.artifacts import EFFECTIVE
from audit.cells import view_name
from audit.stats.search.allowance import Rival
from audit.stats.search.clearing import Clearing
from audit.stats.search.contest import Contest
from audit.stats.within.ledger import Ledger
from audit.stats.within.subjects import Subjects


def compare_within(
    ledger: Ledger, subjects: Subjects, stage: str, metric: str, by: Sequence[str]
) -> pd.DataFrame:
    """Give a row for each cell and value of `by` in which the cell has competitors.

    They are the rest of the view whose labels are known. Every rate is of passing. `k` of `n` and
    `other_k` of `other_n` are the independent people who would give the same ratio and interval,
    and are undefined for the whole funnel.
    """
    contest = Contest(ledger, subjects, stage, metric, by)
    gaps, subject = contest.against(Rival.EVERYONE_ELSE), contest.subject
    places = ledger.values(by, contest.place_of_row)
    names = np.array([view_name(view) for view in subjects.views])[subjects.view[subject]]
    labels = pd.DataFrame(subjects.cells, columns=list(ledger.taxonomy.groups), dtype="str")
    sides = (*gaps.own.passed(), *gaps.other.passed())
    columns = {
        **{name: values[contest.place] for name, values in places.items()},
        **{"stage": stage, "metric": metric, "view": names},
        **{name: column.array[subject] for name, column in labels.items()},
        **{"ratio": gaps.ratio, "ratio_low": gaps.interval[0], "ratio_high": gaps.interval[1]},
        **{"z": gaps.z, "shortfall": gaps.shortfall},
        "excludes_large": Clearing(contest).is_cleared,
        **{
            name: side[0] if len(side) == 1 else np.nan
            for name, side in zip(EFFECTIVE, sides, strict=True)
        },
    }
    compared = np.unique(contest.entry_of(contest.tables[Rival.EVERYONE_ELSE][0]))
    return pd.DataFrame(columns).iloc[compared].reset_index(drop=True)
