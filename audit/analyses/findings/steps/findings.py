"""Search for harm, and give every cell a verdict."""

from audit.analyses.findings.artifacts import FINDINGS, JUDGED_CELLS, LISTED_FINDINGS, QUESTIONS
from audit.analyses.findings.listing import (
    findings_table,
    list_findings,
    questions_table,
    with_basis,
)
from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.rates.artifacts import BREAKDOWN_COUNTS, BREAKDOWN_REPEATS, COUNTS, REPEATS
from audit.engine.job import Job
from audit.stats.counts import Counted
from audit.stats.search.engine import Search


def run(job: Job) -> None:
    taxonomy = job.model(TAXONOMY)
    breakdown = None
    if job.has(BREAKDOWN_COUNTS):
        breakdown = Counted(job.table(BREAKDOWN_COUNTS), job.table(BREAKDOWN_REPEATS))
    counts, repeats = job.table(COUNTS), job.table(REPEATS)
    search = Search(counts, taxonomy, repeats=repeats, breakdown=breakdown)
    found = list_findings(search)
    job.write_table(JUDGED_CELLS, with_basis(search.cells, found))
    job.write_table(LISTED_FINDINGS, findings_table(found.findings, taxonomy))
    job.write_table(QUESTIONS, questions_table(found.answers, taxonomy))
    job.write_model(FINDINGS, found)
