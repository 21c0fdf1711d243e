"""Compare every cell with its competitors in each unit, pair of units and period."""

from collections.abc import Sequence
from itertools import combinations
from typing import Final

import numpy as np
import pandas as pd

from audit import progress
from audit.analyses.units.artifacts import EFFECTIVE, GAP_COLUMNS, PERIOD, breakdown_name
from audit.analyses.units.observed import rates_by_place
from audit.cells import OVERALL, view_name
from audit.stats.search.allowance import Rival
from audit.stats.search.clearing import Clearing
from audit.stats.search.contest import Contest
from audit.stats.within.ledger import Ledger
from audit.stats.within.subjects import Subjects

_SIDES: Final = (("k", "n"), ("other_k", "other_n"))


def place_gaps(ledger: Ledger, any_size_reference: bool = False) -> pd.DataFrame:
    taxonomy, units = ledger.taxonomy, ledger.taxonomy.unit_names
    breakdowns = [*combinations(units, 1), *combinations(units, 2)]
    breakdowns += [(PERIOD,)] * bool(taxonomy.periods)
    parts = [
        _gaps(ledger, by, any_size_reference).assign(breakdown=breakdown_name(by))
        for by in progress.counted(breakdowns if ledger.measures() else [], "breakdown")
    ]
    names = ["breakdown", *units, PERIOD, "stage", "metric", "view", *taxonomy.groups]
    table = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()
    table = table.reindex(columns=[*names, *GAP_COLUMNS]).astype(dict.fromkeys(names, "str"))
    return table.assign(excludes_large=table["excludes_large"].eq(True))


def _gaps(ledger: Ledger, by: Sequence[str], any_size_reference: bool) -> pd.DataFrame:
    taxonomy = ledger.taxonomy
    keys = [*by, "view", *taxonomy.groups]
    subjects = Subjects(ledger, taxonomy.views)
    compared = {
        measure: compare_within(ledger, subjects, *measure, by) for measure in ledger.measures()
    }
    selections = [table for (_, metric), table in compared.items() if metric == "selection"]
    if len(compared.get(whole := (OVERALL, "selection"), ())):
        counts = _funnel_counts(pd.concat(selections[:-1], ignore_index=True), keys)
        compared[whole] = compared[whole].drop(columns=counts.columns).join(counts, on=keys)
    observed = rates_by_place(ledger, subjects, by, any_size_reference)
    return observed.merge(pd.concat(compared.values()), "left", ["stage", "metric", *keys])


def _funnel_counts(stages: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Give the whole funnel effective counts: the fewest entrants that any stage's size implies."""
    grouped, columns = stages.groupby(keys, dropna=False, sort=False), {}
    cell = grouped.ngroup()
    for passes, size in _SIDES:
        through = (stages[passes] / stages[size]).groupby(cell).cumprod()
        entrants = stages[size] / through.groupby(cell).shift(fill_value=1)
        columns[size] = entrants.groupby(cell).min()
        columns[passes] = columns[size] * through.groupby(cell).last()
    return pd.DataFrame(columns).set_axis(grouped.size().index)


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
    return pd.DataFrame(columns)[gaps.has_tables].reset_index(drop=True)
