"""One step's view of the store: its settings, its inputs, and the artifacts it must write."""

from collections.abc import Collection
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from audit.engine.declarations import Artifact, Model, Table
from audit.engine.files import atomic
from audit.engine.results import Results

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Job(Results):
    makes: Collection[Artifact]
    folder: Path
    threads: int = 1
    column_names: Collection[str] = ()
    """The names that the config gives to columns."""

    def path(self, artifact: Artifact) -> Path:
        if artifact not in self.makes:
            raise KeyError(f"{artifact.name} is not among what this rule makes")
        return self.folder / artifact.file

    def writing(self, artifact: Artifact) -> AbstractContextManager[Path]:
        """Give a path for a library to write the artifact to."""
        return atomic(self.path(artifact))

    def write_table(self, declared: Table, table: "pd.DataFrame") -> None:
        from audit.engine.spreadsheets import write_csv

        declared.check(table.columns, self.column_names)
        with self.writing(declared) as path:
            table.to_parquet(path, index=False, write_statistics=False)
        if declared.delivered:
            with atomic(self.folder / declared.destination.name) as path:
                write_csv(table, path)

    def write_model[Kind: BaseModel](self, declared: Model[Kind], model: Kind) -> None:
        self.write_text(declared, model.model_dump_json(indent=1) + "\n")

    def write_text(self, artifact: Artifact, text: str) -> None:
        with self.writing(artifact) as path:
            path.write_text(text, encoding="utf-8")
