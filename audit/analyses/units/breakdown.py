"""One comparison taken apart by a column, and each finding's by unit and by period."""

from collections.abc import Sequence
from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.units.artifacts import EFFECTIVE, FINDING_PLACES, PERIOD
from audit.analyses.units.observed import rates_of
from audit.cells import OVERALL
from audit.stats.proportions import divide
from audit.stats.search.results import Description, Disparity
from audit.stats.within.divisions import Division
from audit.stats.within.estimates import Gaps
from audit.stats.within.ledger import Ledger
from audit.stats.within.tables import Tables

_MOST_GAIN: Final = 3


def break_down(ledger: Ledger, findings: Sequence[Disparity]) -> pd.DataFrame:
    columns = [*ledger.taxonomy.unit_names, *[PERIOD] * bool(ledger.taxonomy.periods)]
    parts = [_by(ledger, finding, column) for finding in findings for column in columns]
    table = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()
    return table.reindex(columns=FINDING_PLACES.fixed_names)


def _by(ledger: Ledger, finding: Disparity, column: str) -> pd.DataFrame:
    """Lift the finding's condition on one column, so that other places there show beside it."""
    unit = {name: value for name, value in finding.unit.items() if name != column}
    dates = {"since": None, "until": None} if column == PERIOD else {}
    lifted = finding.model_copy(update={"unit": unit, **dates})
    table = take_apart(Division(column, ledger), lifted, finding.metric)
    table = table.assign(finding=finding.id, breakdown=column, place=table["unit"])
    return table[table["compared"] > 0]


def take_apart(division: Division, people: Description, metric: str) -> pd.DataFrame:
    """Give one comparison's counts and figures, with a row for each value of a column."""
    ledger, place, places = division.ledger, division.unit, len(division.names)
    inside, outside = people.sides(ledger.counts, ledger.taxonomy)
    # A breakdown column must leave the blocks as they are.
    if not division.is_breakdown:
        ledger = ledger.within(np.where(inside | outside, place, -1))
    tables = division.tables(ledger.trials(people.stage, metric), inside, outside)
    gaps = Gaps(tables, place[tables.row], places)

    def observed(side: np.ndarray) -> pd.DataFrame:
        stages = {
            stage: ledger.sums(place, places, side & ledger.at(stage))
            for stage in ledger.stages
            if people.stage in (stage, OVERALL)
        }
        counts = dict.fromkeys(("applicants", "numerator", "denominator"), int)
        return rates_of(stages, people.stage, metric).astype(counts)

    table = observed(inside).join(observed(outside).add_prefix("other_"))
    table = table.assign(unit=division.names, compared=gaps.compared, z=gaps.z)
    table["ratio"], table["shortfall"] = gaps.ratio, gaps.shortfall
    table["ratio_low"], table["ratio_high"] = gaps.interval
    counts = np.array([side[0] for side in (*gaps.own.passed(), *gaps.other.passed())])
    counts *= _gain_from_matching(tables, place[tables.row], counts)
    return table.assign(**dict(zip(EFFECTIVE, counts, strict=True)))


def _gain_from_matching(tables: Tables, place: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Give how much more some applications say for being compared within jobs that differ.

    In a paired experiment, where most jobs call nobody back, it is about twice.
    """
    k, n, other_k, other_n = counts
    rate, places = divide(k + other_k, n + other_n), len(k)
    as_one_job = rate * (1 - rate) * (divide(1, n) + divide(1, other_n))
    overlap = np.bincount(place, tables.size * tables.other_size / tables.everyone, places)
    within = divide(tables.variances(place, (1, places))[1][0], overlap**2)
    return np.asarray(np.nan_to_num(divide(as_one_job, within), nan=1).clip(1, _MOST_GAIN))
