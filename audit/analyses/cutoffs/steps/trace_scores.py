"""Trace each finding to the score, or to departures from the cut-off."""

import pandas as pd

from audit.analyses.cutoffs.artifacts import SCORE_TRACES, ScoreTrace, ScoreTraces
from audit.analyses.cutoffs.steps import read_scored
from audit.analyses.cutoffs.tracing import trace
from audit.analyses.findings.artifacts import FINDINGS
from audit.analyses.intake.artifacts import CELLS, PEOPLE, TAXONOMY
from audit.engine.job import Job
from audit.stats.search.results import Description


def run(job: Job) -> None:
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
