"""Read the artifacts that a step was given, and no others."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from audit.config.model import AuditConfig
from audit.engine.declarations import Artifact, Model, Table, Zone

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Results:
    config: AuditConfig
    inputs: Mapping[str, Path]
    """By each artifact's name."""

    libraries: Mapping[str, str] = field(default_factory=dict, kw_only=True)
    """The versions behind the whole run, for a rule that describes it."""

    _tables: dict[str, "pd.DataFrame"] = field(default_factory=dict, init=False, repr=False)

    def has(self, artifact: Artifact) -> bool:
        """Whether the artifact's step is on in this audit."""
        return artifact.name in self.inputs

    def file(self, artifact: Artifact) -> Path:
        return self.inputs[artifact.name]

    def table(self, declared: Table, columns: list[str] | None = None) -> "pd.DataFrame":
        # A document's sections ask for the same few tables. Records are too large to keep.
        if columns is not None or declared.zone is Zone.RECORDS:
            return self._read(declared, columns)
        if declared.name not in self._tables:
            self._tables[declared.name] = self._read(declared, None)
        return self._tables[declared.name].copy(deep=False)

    def _read(self, declared: Table, columns: list[str] | None) -> "pd.DataFrame":
        # Steps that handle no tables start half a second sooner without pandas.
        import pyarrow.parquet as pq

        # pandas would open the file as a data set, which takes twice as long.
        with pq.ParquetFile(self.file(declared)) as file:
            if missing := set(columns or ()) - set(file.schema_arrow.names):
                raise KeyError(f"{declared.name} lacks the columns {sorted(missing)}")
            table = file.read(columns)
        return table.to_pandas()

    def model[Kind: BaseModel](self, declared: Model[Kind]) -> Kind:
        return declared.kind.model_validate_json(self.file(declared).read_bytes())
