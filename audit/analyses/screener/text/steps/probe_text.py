"""Ask what the résumé text gives away, and what recurs among those still rejected."""

import re
from pathlib import Path
from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.intake.artifacts import PEOPLE
from audit.analyses.screener.ablation.artifacts import RESCORED
from audit.analyses.screener.ablation.steps.compare_ablation import read_screened_people
from audit.analyses.screener.model.artifacts import SCREENED, SCREENER_INPUTS
from audit.analyses.screener.text.artifacts import (
    TEXT_CELLS,
    TEXT_RECOVERY,
    TEXT_RECURRING,
    TEXT_SUMMARY,
    TEXT_TERMS,
)
from audit.analyses.screener.text.embedding import embed_sentences
from audit.analyses.screener.text.probing import Embedder, probe
from audit.cells import fold
from audit.config.screener import ALL
from audit.engine.job import Job
from audit.errors import AuditError, name_rows
from audit.reading.ids import align_ids
from audit.reading.tables import read_table
from audit.reading.values import parse_numbers

# pandas saves its row numbers under these. As a dimension, they would give away any group by which
# the export is sorted.
_ROW_NUMBERS: Final = re.compile(r"index|level_\d+|Unnamed: \d+|__index_level_\d+__")


def run(job: Job) -> None:
    config, settings = job.config, job.config.screener
    assert settings
    features, screened, after = map(job.table, (SCREENER_INPUTS, SCREENED, RESCORED))
    texts = features[settings.text]
    if file := settings.vectors:
        ids = job.table(PEOPLE, ["id"])["id"].iloc[screened["row"]]
        name = f"Vectors supplied in {file.name}"
        embedder = Embedder(
            name,
            lambda rows: read_vectors(file, str(config.id), ids.iloc[rows], config.decimal_mark),
        )
    elif settings.embedding_folder or settings.embedding != "tfidf":
        model = settings.embedding_folder or settings.embedding
        name = f"The sentence model {Path(model).name}"
        embedder = Embedder(name, lambda rows: embed_sentences(texts.iloc[rows], model))
    else:
        embedder = Embedder("TF-IDF with SVD")
    summary, tables = probe(
        texts,
        features[[name for name in settings.scenarios.get(ALL, []) if name != settings.text]],
        screened["key"].to_numpy(),
        read_screened_people(job),
        after[ALL].to_numpy() if ALL in after and screened["weight"].all() else None,
        embedder,
        config.seed,
    )
    job.write_model(TEXT_SUMMARY, summary)
    for declared in (TEXT_CELLS, TEXT_RECOVERY, TEXT_TERMS, TEXT_RECURRING):
        job.write_table(declared, tables[declared.name])


def read_vectors(
    file: Path, id_column: str, ids: pd.Series, decimal_mark: str | None = None
) -> np.ndarray:
    """Read the vectors of some applications, in the order of their ids."""
    # Asking for the id by name is what finds the header and the delimiter.
    table = read_table(file, None, optional=[id_column])
    own = next((name for name in table if fold(name) == fold(id_column)), None)
    if own is None:
        raise AuditError(f'{file.name} has no column "{id_column}". Add it, with the same ids.')
    held = align_ids(table[own], file.name, ids.rename(id_column))
    others = (name for name in table if name != own and not _ROW_NUMBERS.fullmatch(name))
    dimensions = sorted(name for name in others if table[name].notna().any())
    if not dimensions:
        raise AuditError(f"{file.name} holds only ids. Add a column for each dimension.")
    if (repeated := held.duplicated()).any():
        raise AuditError(
            f'{file.name}, column "{id_column}": {name_rows(held.index[repeated].tolist())} with '
            "an id that came before. Keep one vector for each application."
        )
    places = pd.Index(held).get_indexer(ids)
    if (places < 0).any():
        raise AuditError(
            f"{file.name} has no vector for {(places < 0).sum():,} of the applications with text, "
            f'such as "{ids[places < 0].min()}". Add a row for each, with the id as in the export.'
        )
    table = table.loc[held.index[places]]
    remedy = "Correct it, or remove the column if it is no dimension."
    vectors = np.column_stack(
        [parse_numbers(table[name], file.name, decimal_mark, remedy=remedy) for name in dimensions]
    )
    if len(blank := table.index[np.isnan(vectors).any(axis=1)]):
        raise AuditError(
            f"{file.name}: {name_rows(sorted(blank))} with a blank. Fill in every dimension."
        )
    return vectors
