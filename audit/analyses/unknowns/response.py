"""Who answered each question, by outcome and by job."""

import numpy as np
import pandas as pd

from audit.analyses.unknowns.artifacts import RESPONSE
from audit.cells import Taxonomy, is_unknown
from audit.stats.proportions import divide
from audit.stats.search.clearing import CLEAR_Z
from audit.stats.within.estimates import Gaps
from audit.stats.within.ledger import Ledger
from audit.stats.within.tables import tables_of


def tabulate_response(counts: pd.DataFrame, taxonomy: Taxonomy) -> pd.DataFrame:
    """Give a row for each stage and question that anyone left unanswered, then one a stratum."""
    ledger, parts = Ledger(counts, taxonomy), []
    silent = {
        group: counts[group].isin(list(filter(is_unknown, labels))).to_numpy()
        for group, labels in taxonomy.levels.items()
    }
    stratum = ledger.key(["stratum"])
    names = ledger.values(["stratum"], stratum)["stratum"]
    for stage in ledger.stages:
        for group in (group for group in silent if silent[group].any()):
            whole = _rows(ledger, stage, silent[group], np.zeros_like(stratum))
            each = _rows(ledger, stage, silent[group], stratum).assign(stratum=names, differs=None)
            rows = pd.concat([whole, each[: len(each) * (len(names) > 1)]])
            parts.append(
                rows[rows["selected"] + rows["rejected"] > 0].assign(stage=stage, question=group)
            )
    table = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()
    return table.reindex(columns=RESPONSE.fixed_names).astype(
        {"stratum": "str", "differs": "boolean"}
    )


def _rows(ledger: Ledger, stage: str, silent: np.ndarray, place: np.ndarray) -> pd.DataFrame:
    columns: dict[str, np.ndarray] = {}
    for outcome in ("selected", "rejected"):
        decided = ledger.column(outcome) * ledger.at(stage)
        total, answered = (
            np.bincount(place, decided * flags).astype(int) for flags in (1, ~silent)
        )
        columns |= {outcome: total, f"{outcome}_answered": answered}
        columns[f"{outcome}_response"] = divide(answered, total)
    tables = tables_of(ledger.trials(stage, "selection"), silent, ~silent)
    z = Gaps(tables, place[tables.row], place.max() + 1).z
    return pd.DataFrame(columns).assign(z=z, differs=np.abs(z) > CLEAR_Z)
