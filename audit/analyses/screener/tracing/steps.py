"""Trace each finding at the screener's stage, among its own people, place and time."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from audit.analyses.findings.artifacts import FINDINGS, Disparity
from audit.analyses.intake.artifacts import CELLS, PEOPLE, TAXONOMY
from audit.analyses.labels.artifacts import LABELS
from audit.analyses.screener.ablation.artifacts import RESCORED
from audit.analyses.screener.ablation.steps.compare_ablation import model_check
from audit.analyses.screener.alternatives.artifacts import ALTERNATIVES, CANDIDATE_DECISIONS
from audit.analyses.screener.artifacts import (
    ScreenerTrace,
    ScreenerTraces,
)
from audit.analyses.screener.model.artifacts import SCREENED, SCREENER_SUMMARY
from audit.analyses.screener.text.artifacts import MASKED_CHANGES
from audit.analyses.screener.tracing.artifacts import SCREENER_TRACES
from audit.analyses.screener.tracing.best_candidate import best_candidate
from audit.analyses.screener.tracing.drivers import find_drivers
from audit.analyses.screener.tracing.sides import Sides
from audit.config.screener import ALL, BASELINE, MASKED
from audit.engine.job import Job


def trace_screener(job: Job) -> None:
    assert job.config.screener
    stage = job.config.screener.stage
    # The screener decides nothing about those who were left waiting.
    findings = [
        finding
        for finding in job.model(FINDINGS).findings
        if any(
            rate.stage == stage
            and (rate is finding or rate.supported)
            and rate.metric != "advancement"
            for rate in (finding, *finding.evidence)
        )
    ]
    trace = _tracer(job)
    job.write_model(SCREENER_TRACES, ScreenerTraces(by_finding={f.id: trace(f) for f in findings}))


def _tracer(job: Job) -> Callable[[Disparity], ScreenerTrace]:
    settings, facts = job.config.screener, job.config.group_facts
    assert settings
    taxonomy, screened = job.model(TAXONOMY), job.table(SCREENED)
    places = job.table(PEOPLE, ["id", "period", *taxonomy.unit_names]).iloc[screened["row"]]
    rows = pd.concat([places.drop(columns="id"), job.table(CELLS).iloc[screened["row"]]], axis=1)
    has_model = not job.model(SCREENER_SUMMARY).withheld
    after, check, qualified = _scenarios(job, places["id"]), model_check(job), _qualified(job)
    table, tried = job.table(ALTERNATIVES), job.table(CANDIDATE_DECISIONS).set_index("place")

    def trace(finding: Disparity) -> ScreenerTrace:
        inside, others = finding.sides(rows, taxonomy)
        everyone = Sides(screened, inside, (inside | others).astype(float))
        of_qualified = finding.metric == "false_negative" and finding.stage == settings.stage
        counted = qualified if of_qualified else np.ones(len(screened))
        drivers = None
        if has_model:
            own_check = None if set(finding.cell) <= set(facts) else check
            drivers = find_drivers(everyone, counted, after, own_check, settings.min_agreement)
        weights = (everyone.weights * counted)[tried.index] * (tried["at_random"] | of_qualified)
        sampled = Sides(screened.iloc[tried.index], inside[tried.index], weights.to_numpy())
        may_refit = drivers is not None and not drivers.withheld
        return ScreenerTrace(
            of_qualified=of_qualified,
            reads=[facts[group] for group in finding.cell if group in facts],
            drivers=drivers,
            alternative=best_candidate(sampled, table, tried.drop(columns="at_random"), may_refit),
        )

    return trace


def _scenarios(job: Job, ids: pd.Series) -> pd.DataFrame:
    assert job.config.screener
    after = job.table(RESCORED)
    if job.has(MASKED_CHANGES):
        changes = job.table(MASKED_CHANGES)
        if len(changed := changes["id"][changes["scenario"] == MASKED]):
            after[MASKED] = after[BASELINE] ^ ids.isin(changed).to_numpy()
    repeats = [ALL] if len(job.config.screener.proxies) == 1 else []
    return after.drop(columns=[BASELINE, *repeats], errors="ignore")


def _qualified(job: Job) -> np.ndarray:
    rows = job.table(SCREENED, ["row"])["row"]
    if not job.config.screener_has_labels:
        return np.zeros(len(rows))
    labels = job.table(LABELS, ["label", "weight"]).iloc[rows]
    return np.asarray(labels["weight"].where(labels["label"] == "qualified", 0).fillna(0), float)
