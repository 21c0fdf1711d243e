"""Each finding's own comparison, taken apart by each column of units and by period."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from audit.analyses.units.artifacts import BREAKDOWN_COLUMNS, PERIOD
from audit.analyses.units.observed import rates_of
from audit.stats.counts import MEASURES
from audit.stats.search.results import Disparity
from audit.stats.within.estimates import Gaps
from audit.stats.within.ledger import Ledger
from audit.stats.within.tables import tables_of


def break_down(ledger: Ledger, findings: Sequence[Disparity]) -> pd.DataFrame:
    columns = [*ledger.taxonomy.unit_names, *[PERIOD] * bool(ledger.taxonomy.periods)]
    parts = [_by(ledger, finding, column) for finding in findings for column in columns]
    table = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()
    return table.reindex(columns=BREAKDOWN_COLUMNS.split())


def _by(ledger: Ledger, finding: Disparity, column: str) -> pd.DataFrame:
    """Lift the finding's condition on one column, so that other places there show beside it."""
    unit = {name: value for name, value in finding.unit.items() if name != column}
    dates = {"since": None, "until": None} if column == PERIOD else {}
    lifted = finding.model_copy(update={"unit": unit, **dates})
    inside, outside = lifted.sides(ledger.counts, ledger.taxonomy)
    place = ledger.key([column])
    names = ledger.values([column], place)[column]
    ledger = ledger.within(np.where(inside | outside, place, -1))
    tables = tables_of(ledger.trials(finding.stage, finding.metric), inside, outside)
    gaps = Gaps(tables, place[tables.row], len(names))

    def observed(side: np.ndarray) -> pd.DataFrame:
        stages = {
            stage: ledger.counts.loc[at, list(MEASURES)]
            .groupby(place[at])
            .sum()
            .reindex(range(len(names)), fill_value=0)
            for stage in ledger.stages
            for at in [side & ledger.at(stage)]
        }
        return rates_of(stages, finding.stage, finding.metric)

    table = observed(inside).join(observed(outside).add_prefix("other_"))
    table = table.assign(finding=finding.id, breakdown=column, place=names, z=gaps.z)
    table["ratio"], table["shortfall"] = gaps.ratio, gaps.shortfall
    table["ratio_low"], table["ratio_high"] = gaps.interval
    return table[gaps.compared > 0]
