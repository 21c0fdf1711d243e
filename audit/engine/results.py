"""Read the artifacts that a step was given, and no others."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from audit.config.model import AuditConfig

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Results:
    config: AuditConfig
    inputs: Mapping[str, Path]
    libraries: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    """The versions behind the whole run, for a rule that describes it."""

    def has(self, name: str) -> bool:
        """Whether the artifact's step is on in this audit."""
        return name in self.inputs

    def table(self, name: str, columns: list[str] | None = None) -> "pd.DataFrame":
        # Steps that handle no tables start half a second sooner without pandas.
        import pyarrow.parquet as pq

        # pandas would open the file as a data set, which takes twice as long.
        with pq.ParquetFile(self.inputs[name]) as file:
            if missing := set(columns or ()) - set(file.schema_arrow.names):
                raise KeyError(f"{name} lacks the columns {sorted(missing)}")
            table = file.read(columns)
        return table.to_pandas()

    def model[Model: BaseModel](self, name: str, kind: type[Model]) -> Model:
        return kind.model_validate_json(self.inputs[name].read_bytes())
