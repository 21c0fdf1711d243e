"""Decide everyone again with the telling terms cut from their résumés.

The terms were found with the groups in view, so this cannot be part of `rescore`.
"""

import pandas as pd

from audit.analyses.intake.artifacts import PEOPLE
from audit.analyses.screener.ablation.artifacts import ABLATION, CHANGED_RECORDS, SCREENER_AGREEMENT
from audit.analyses.screener.ablation.steps.compare_ablation import compare, read_screened_people
from audit.analyses.screener.artifacts import MaskingSummary
from audit.analyses.screener.model.artifacts import SCREENER_SUMMARY
from audit.analyses.screener.text.artifacts import (
    MASKED_ABLATION,
    MASKED_CHANGES,
    MASKING_SUMMARY,
    TEXT_RECURRING,
    TEXT_TERMS,
)
from audit.config.screener import ALL, ALL_AND_MASKED, MASKED
from audit.engine.job import Job


def run(job: Job) -> None:
    screener, recurring = (
        job.model(SCREENER_SUMMARY),
        job.table(TEXT_RECURRING),
    )
    found = [*job.table(TEXT_TERMS)["term"], *recurring.query("kind == 'term'")["term"]]
    reasons = {
        "no model matches the record": screener.withheld,
        "the external system was not sent such résumés": screener.source == "external",
        "the screen is not shown to read the text": not screener.reads_text,
        "no term was confirmed": not found,
    }
    if reason := next((reason for reason, holds in reasons.items() if holds), None):
        job.write_model(MASKING_SUMMARY, MaskingSummary(not_run=reason))
        job.write_table(MASKED_ABLATION, job.table(ABLATION).iloc[:0])
        job.write_table(MASKED_CHANGES, job.table(CHANGED_RECORDS).iloc[:0])
    else:
        _mask(job, list(dict.fromkeys(found)))


def _mask(job: Job, terms: list[str]) -> None:
    # Only a screener that reads the text has to wait for scikit-learn.
    from audit.analyses.screener.ablation.rescoring import list_changes
    from audit.analyses.screener.ablation.steps.rescore import open_rescorer
    from audit.analyses.screener.model.words import mask_terms

    settings, rescorer, masked = job.config.screener, open_rescorer(job), frozenset(terms)
    assert settings
    texts = rescorer.features[settings.text]
    edited = pd.Series([mask_terms(text, masked) for text in texts], dtype="str")
    scenarios: dict[str, list[str]] = {MASKED: []}
    if ALL in settings.scenarios:
        scenarios[ALL_AND_MASKED] = settings.scenarios[ALL]
    after = rescorer.decide(scenarios, rescorer.features.assign(**{texts.name: edited}))
    agreement, people = job.table(SCREENER_AGREEMENT), job.table(PEOPLE, ["id"])
    summary = MaskingSummary(terms=terms, texts_changed=int((edited != texts).sum()))
    job.write_model(MASKING_SUMMARY, summary)
    job.write_table(MASKED_CHANGES, list_changes(people, rescorer.screened, after))
    table = compare(job, read_screened_people(job), after, [*scenarios], agreement)
    job.write_table(MASKED_ABLATION, table)
