"""Examine each score: at every cut-off, against the decisions and against the labels."""

from collections.abc import Iterable, Iterator
from typing import Final

import numpy as np
import pandas as pd
from scipy.special import ndtr

from audit.analyses.cutoffs.artifacts import (
    CALIBRATION,
    CUTOFFS,
    OVERRIDES,
    SCORE_DIFFERENCES,
    SCORE_PREDICTION,
    SCORE_TRACES,
    ScoreTrace,
    ScoreTraces,
)
from audit.analyses.cutoffs.differences import score_differences
from audit.analyses.cutoffs.overrides import count_overrides
from audit.analyses.cutoffs.prediction import calibrate, score_prediction
from audit.analyses.cutoffs.scored import Scored, gather_scored
from audit.analyses.cutoffs.sweep import sweep
from audit.analyses.cutoffs.tracing import trace
from audit.analyses.findings.artifacts import FINDINGS
from audit.analyses.intake.artifacts import CELLS, OUTCOMES, PEOPLE, SCORES, TAXONOMY, THRESHOLDS
from audit.analyses.labels.artifacts import LABELS
from audit.engine.declarations import Table
from audit.engine.job import Job
from audit.stats.search.results import Description
from audit.stats.two_rates import holm

# Scores, departures and prediction share one allowance for false alarms.
_QUESTIONS: Final = 3
_OF_PEOPLE: Final = ("person", "people", "stratum", "period", "applied")


def cutoffs(job: Job) -> None:
    stages = list(read_scored(job, job.config.stages))
    any_size = job.config.impact_reference == "highest"
    write_parts(job, CUTOFFS, (part for one in stages for part in sweep(one, any_size)))
    write_parts(job, SCORE_DIFFERENCES, (part for one in stages for part in score_differences(one)))


def overrides(job: Job) -> None:
    stages = [name for name, stage in job.config.stages.items() if stage.can_be_overridden]
    parts = (part for scored in read_scored(job, stages) for part in count_overrides(scored))
    write_parts(job, OVERRIDES, parts)


def calibration(job: Job) -> None:
    assert job.config.labelled_stage
    scored = next(read_scored(job, [job.config.labelled_stage]), None)
    write_parts(job, CALIBRATION, calibrate(scored) if scored else [])
    write_parts(job, SCORE_PREDICTION, score_prediction(scored) if scored else [])


def trace_scores(job: Job) -> None:
    taxonomy, findings = job.model(TAXONOMY), job.model(FINDINGS).findings
    places = job.table(PEOPLE, ["period", *taxonomy.unit_names])
    rows = pd.concat([places, job.table(CELLS)], axis=1)
    traces: dict[str, ScoreTrace] = {}
    stages = [name for name in job.config.stages if any(name == f.stage for f in findings)]
    for scored in read_scored(job, stages):
        for finding in findings:
            if scored.stage == finding.stage and finding.id not in traces:
                sides = scored.two_sided(*Description(**finding.model_dump()).sides(rows, taxonomy))
                if sides.records["finest"].nunique() == 2:
                    traces[finding.id] = trace(sides)
    job.write_model(SCORE_TRACES, ScoreTraces(by_finding=traces))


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
