"""The export's rows as they are narrowed to the audited ones, with the account of each step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from audit.intake.reconciliation import Exclusion, Reconciliation
from audit.intake.values import holds


@dataclass
class Export:
    every_row: pd.DataFrame
    rows: pd.DataFrame
    account: Reconciliation

    @property
    def name(self) -> str:
        return self.account.file

    def exclude(self, leaving: np.ndarray, reason: str) -> None:
        self.account.exclusions.append(Exclusion(reason=reason, rows=int(leaving.sum())))
        if leaving.any():
            self.rows = self.rows[~leaving]

    def marked(self, where: Mapping[str, Sequence[str]]) -> np.ndarray:
        """Say which rows hold one of the listed values in every named column."""
        marked = np.ones(len(self.rows), dtype=bool)
        for column, values in where.items():
            marked &= holds(self.rows[column], values)
        return marked
