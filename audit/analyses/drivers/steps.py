"""Explain each finding, and complete the table of findings."""

from collections.abc import Iterable, Mapping

import pandas as pd

from audit.analyses.drivers.artifacts import (
    DRIVERS,
    EXPLANATIONS,
    FINDINGS_TABLE,
    REJECTED_IN_FINDINGS,
    Adjusted,
    Explanation,
    Explanations,
)
from audit.analyses.drivers.competitors import Applications
from audit.analyses.drivers.explaining import Explainer
from audit.analyses.findings.artifacts import FINDINGS, LISTED_FINDINGS, Disparity
from audit.analyses.intake.artifacts import (
    BREAKDOWN,
    CELLS,
    CONTROLS,
    OUTCOMES,
    PEOPLE,
    REASONS,
    SCORES,
    TAXONOMY,
)
from audit.analyses.labels.artifacts import LABELS
from audit.analyses.rates.artifacts import COUNTS, REPEATS
from audit.engine.job import Job
from audit.stats.within.ledger import Ledger


def find_drivers(job: Job) -> None:
    explained, rejected = {}, [pd.DataFrame(columns=REJECTED_IN_FINDINGS.fixed_names)]
    if findings := job.model(FINDINGS).findings:
        explainer = _explainer(job)
        explained = {finding.id: explainer.explain(finding) for finding in findings}
        rejected = [explainer.rejected(finding) for finding in findings]
    job.write_model(EXPLANATIONS, Explanations(by_finding=explained))
    job.write_table(DRIVERS, _drivers_table(explained))
    job.write_table(FINDINGS_TABLE, job.table(LISTED_FINDINGS).join(_more(findings, explained)))
    kinds = {name: "str" for name in REJECTED_IN_FINDINGS.fixed_names if name != "people"}
    kinds["where_clearest"] = "boolean"
    job.write_table(
        REJECTED_IN_FINDINGS, pd.concat(rejected)[REJECTED_IN_FINDINGS.fixed_names].astype(kinds)
    )


def _explainer(job: Job) -> Explainer:
    taxonomy, stages = job.model(TAXONOMY), job.config.stages
    columns = ["id", "stratum", "people", "person", "period", "applied", *taxonomy.unit_names]
    records = job.table(PEOPLE, columns), job.table(CELLS), job.table(OUTCOMES)
    labels = job.table(LABELS, ["label", "weight"]) if job.has(LABELS) else None
    return Explainer(
        Applications(*records, taxonomy, labels),
        Ledger(job.table(COUNTS), taxonomy, job.table(REPEATS)),
        **{one.name: job.table(one) for one in (REASONS, CONTROLS, BREAKDOWN, SCORES)},
        decided_by_score=tuple(
            name for name, one in stages.items() if one.has_threshold and not one.can_be_overridden
        ),
    )


def _drivers_table(explained: Mapping[str, Explanation]) -> pd.DataFrame:
    rows = [
        dict(one)
        | {"finding": name, "driver": one.title, "own_share": one.own, "others_share": one.others}
        for name, explanation in explained.items()
        for one in explanation.drivers
    ]
    kinds = dict.fromkeys(DRIVERS.fixed_names[:4], "str")
    kinds |= dict.fromkeys(("share", "z", "own_share", "others_share"), "float")
    kinds |= {"named": "bool", "close_proxy": "boolean", "rejections": "Int64", "missing": "Int64"}
    return pd.DataFrame(rows, columns=DRIVERS.fixed_names).astype(kinds)


def _more(findings: Iterable[Disparity], explained: Mapping[str, Explanation]) -> pd.DataFrame:
    rows = []
    for finding in findings:
        one = explained[finding.id]
        hires = one.went_on and one.went_on * finding.shortfall
        adjusted = one.adjusted or Adjusted()
        figures = adjusted.ratio, adjusted.low, adjusted.high, *(adjusted.unmeasured or [None] * 2)
        rows.append([hires, *figures, adjusted.hardly_overlap if one.adjusted else None])
    added = FINDINGS_TABLE.fixed_names[len(LISTED_FINDINGS.fixed_names) :]
    table = pd.DataFrame(rows, columns=added)
    return table.astype(dict.fromkeys(table, "float") | {"hardly_overlap": "boolean"})
