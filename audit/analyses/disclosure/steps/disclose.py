"""Make the release, and the account of what it leaves out."""

from audit.analyses.disclosure.account import account_for, protected_bounds
from audit.analyses.disclosure.artifacts import TypedTexts
from audit.analyses.disclosure.gathering import gather_sources
from audit.analyses.disclosure.protect.draft import Drafting
from audit.engine.job import Job


def run(job: Job) -> None:
    sources = gather_sources(job)
    drafting = Drafting(sources)
    draft = drafting.draft() if job.config.disclosure.brief else drafting.statutory_only()
    check = account_for(draft, sources, drafting.protected)
    named = job.model("typed_texts", TypedTexts).small_groups
    job.write_model("disclosure_check", check.model_copy(update={"small_groups_named": named}))
    job.write_table("disclosure_bounds", protected_bounds(draft.release, job.table("raw_rates")))
    job.write_model("release", draft.release)
