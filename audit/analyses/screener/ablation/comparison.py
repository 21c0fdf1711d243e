"""The ablation table: every scenario, less what a poorly matched model cannot support."""

from collections.abc import Sequence
from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.screener.ablation.agreement import NO_MODEL, reasons_to_withhold
from audit.analyses.screener.ablation.cell_rates import Record, ScreenedPeople, compare_scenario
from audit.cells import is_unknown
from audit.config.screener import BASELINE
from audit.stats.reference import impact_ratios

_FROM_THE_MODEL: Final = ("after", "change", "newly", "effect")


def compare_scenarios(
    screened_people: ScreenedPeople,
    after: pd.DataFrame,
    scenarios: Sequence[str],
    agreement: pd.DataFrame,
    any_size_reference: bool,
) -> pd.DataFrame:
    """Stack the scenarios. One that `after` lacks is withheld, as is what `agreement` rules out."""
    passed, record = screened_people.passed, Record(screened_people)
    before = record.before
    known = ~before[list(screened_people.taxonomy.groups)].map(is_unknown).astype(bool).any(axis=1)
    known &= before["view"] != ""

    views, parts = pd.factorize(before["view"])[0], []
    for scenario in scenarios:
        is_flipped = np.asarray(after.get(scenario, passed)) != passed
        table = compare_scenario(record, is_flipped, max(1, len({*scenarios} - {BASELINE})))
        for moment in ("before", "after"):
            rate, decided = table[f"selection_{moment}"].to_numpy(), table["selection_denominator"]
            ratios = impact_ratios(rate, decided, known, any_size_reference, views)
            table.insert(table.shape[1] - 2, f"impact_ratio_{moment}", ratios)
        if scenario == BASELINE:
            reasons = np.full(len(table), "")
            for name in table.filter(regex="^(fnr|selection)_(gap_)?change_(low|high)$"):
                table[name] = table[name].where(table[name].isna(), 0.0)
        elif scenario in after:
            blames = table.filter(like="_effect").isin(["closes", "narrows"]).any(axis=1)
            gain = table["selection_gap_after"] - table["selection_gap_before"]
            reasons = reasons_to_withhold(agreement, gain.where(blames))
        else:
            reasons = np.full(len(table), NO_MODEL)
        table = withhold(table, reasons, 1 + len(screened_people.taxonomy.groups))
        table.insert(0, "scenario", scenario)
        parts.append(table)
    return pd.concat(parts, ignore_index=True)


def withhold(table: pd.DataFrame, reasons: np.ndarray, naming_columns: int) -> pd.DataFrame:
    """Blank what came from the model, in each row that has a reason."""
    modelled = [n for n in table.columns[naming_columns:] if any(w in n for w in _FROM_THE_MODEL)]
    table = table.astype({name: "Int64" for name in modelled if table[name].dtype == np.int64})
    withheld = reasons != ""
    table.loc[withheld, modelled] = None
    table.loc[withheld, "status"] = np.char.add("withheld: ", reasons[withheld])
    return table.assign(withheld=withheld)
