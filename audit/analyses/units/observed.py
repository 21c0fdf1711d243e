"""Every occupied cell's observed rates in each place, with the customary impact ratio there."""

from collections.abc import Mapping, Sequence
from typing import Final

import numpy as np
import pandas as pd
from scipy import sparse

from audit.cells import OVERALL, view_name
from audit.stats.codes import combine, examples
from audit.stats.counts import OUTCOMES
from audit.stats.reference import impact_ratios
from audit.stats.within.ledger import Ledger
from audit.stats.within.observed import observed_rates
from audit.stats.within.subjects import Subjects

_KEPT: Final = ["numerator", "denominator", "rate"]


def rates_by_place(
    ledger: Ledger, subjects: Subjects, by: Sequence[str], any_size_reference: bool
) -> pd.DataFrame:
    """Give a row for each stage, metric, place and cell that anyone reached."""
    taxonomy, place = ledger.taxonomy, ledger.key(by)
    slot = combine([place, ledger.cell])
    first = examples(slot)
    held = subjects.holders[ledger.cell[first]].tocoo()
    keys = place[first][held.row] * len(subjects) + held.col
    entries, entry = np.unique(keys, return_inverse=True)
    members = sparse.csr_array((np.ones(len(entry)), (entry, held.row)))
    stages = {
        stage: pd.DataFrame(members @ summed.to_numpy(), columns=summed.columns, copy=False)
        for stage in ledger.stages
        for summed in [ledger.sums(slot, len(first), ledger.at(stage))]
    }

    where, subject = np.divmod(entries, len(subjects))
    labels = pd.DataFrame(subjects.cells, columns=list(taxonomy.groups), dtype="str")
    keys = labels.assign(view=[view_name(taxonomy.views[view]) for view in subjects.view])
    keys = keys.iloc[subject].reset_index(drop=True)
    keys = keys.assign(**{name: x[where] for name, x in ledger.values(by, place).items()})
    table, parts = combine([where, subjects.view[subject]]), []
    for stage, metric in ledger.measures():
        rates = rates_of(stages, stage, metric)
        if metric == "selection":
            rates["impact_ratio"] = impact_ratios(
                rates["rate"],
                rates["denominator"],
                subjects.known[subject],
                any_size_reference,
                table,
            )
        parts.append(keys.assign(stage=stage, metric=metric).join(rates)[rates["applicants"] > 0])
    return pd.concat(parts).astype(dict.fromkeys(("applicants", *_KEPT[:2]), int))


def rates_of(stages: Mapping[str, pd.DataFrame], stage: str, metric: str) -> pd.DataFrame:
    """Give one rate with its counts, from each stage's sums for the same rows."""
    cells = next(iter(stages.values())) if stage == OVERALL else stages[stage]
    return observed_rates(stages, stage, metric)[_KEPT].assign(
        applicants=cells[list(OUTCOMES[:4])].sum(axis=1)
    )
