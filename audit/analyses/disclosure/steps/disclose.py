"""Make the release, and the account of what it leaves out."""

from audit.analyses.disclosure.account import account_for, protected_bounds
from audit.analyses.disclosure.artifacts import (
    DISCLOSURE_BOUNDS,
    DISCLOSURE_CHECK,
    RELEASE,
    TYPED_TEXTS,
)
from audit.analyses.disclosure.gathering import gather_sources
from audit.analyses.disclosure.protect.draft import Drafting
from audit.analyses.rates.artifacts import RAW_RATES
from audit.engine.job import Job


def run(job: Job) -> None:
    sources = gather_sources(job)
    drafting = Drafting(sources)
    draft = drafting.draft() if job.config.disclosure.brief else drafting.statutory_only()
    check = account_for(draft, sources, drafting.protected)
    named = job.model(TYPED_TEXTS).small_groups
    job.write_model(DISCLOSURE_CHECK, check.model_copy(update={"small_groups_named": named}))
    job.write_table(DISCLOSURE_BOUNDS, protected_bounds(draft.release, job.table(RAW_RATES)))
    job.write_model(RELEASE, draft.release)
