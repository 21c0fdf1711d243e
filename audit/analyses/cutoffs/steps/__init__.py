"""One module a rule, and how they all read their records and write their tables."""

from collections.abc import Iterable, Iterator
from typing import Final

import numpy as np
import pandas as pd
from scipy.special import ndtr

from audit.analyses.cutoffs.scored import Scored, gather_scored
from audit.analyses.intake.artifacts import CELLS, OUTCOMES, PEOPLE, SCORES, TAXONOMY, THRESHOLDS
from audit.analyses.labels.artifacts import LABELS
from audit.engine.declarations import Table
from audit.engine.job import Job
from audit.stats.two_rates import holm

# Scores, departures and prediction share one allowance for false alarms.
_QUESTIONS: Final = 3
_OF_PEOPLE: Final = ("person", "people", "stratum", "period", "applied")


def read_scored(job: Job, stages: Iterable[str]) -> Iterator[Scored]:
    """Give each of the stages at which anyone has a score and a decision."""
    taxonomy = job.model(TAXONOMY)
    people = job.table(PEOPLE, [*_OF_PEOPLE, *taxonomy.unit_names])
    for name in stages:
        if not (stage := job.config.stages[name]).score:
            continue
        kinds = {"outcome": OUTCOMES, "score": SCORES, "threshold": THRESHOLDS}
        results = pd.DataFrame({kind: job.table(t, [name])[name] for kind, t in kinds.items()})
        labels = (
            job.table(LABELS) if job.has(LABELS) and name == job.config.labelled_stage else None
        )
        scored = gather_scored(
            people, job.table(CELLS), results, labels, taxonomy, name, stage.higher_passes
        )
        if len(scored.records):
            yield scored


def adjusted(z: pd.Series) -> np.ndarray:
    return holm(ndtr(z.to_numpy(dtype=float)), _QUESTIONS * int(z.count()))


def write_parts(job: Job, declared: Table, parts: Iterable[pd.DataFrame]) -> None:
    groups = job.model(TAXONOMY).groups
    texts, columns = ["stage", "view", *groups], declared.fixed_names[2:]
    table = pd.concat(list(parts) or [pd.DataFrame()], ignore_index=True)
    table = table.reindex(columns=[*texts, *columns]).astype(dict.fromkeys(texts, "str"))
    # Rounding removes the last bits, which depend on the order of the rows.
    table = table.round({name: 10 for name in columns if name not in ("cutoff", "moved_by")})
    if "z" in table:
        table["p_adjusted"] = adjusted(table["z"])
    counts = [name for name in columns if name.endswith("ator")]
    job.write_table(declared, table.astype(dict.fromkeys(counts, "Int64")))
