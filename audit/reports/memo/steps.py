"""Fit the memo to two pages, and render it as HTML and PDF."""

from audit.analyses.findings.artifacts import FINDINGS
from audit.documents.writing import write_document
from audit.engine.job import Job
from audit.reports.chapters import chapters_of
from audit.reports.gathering import with_consequences
from audit.reports.memo.frame import Memo


def render_memo(job: Job) -> None:
    told = with_consequences(job)
    memo = Memo(job.config, job.model(FINDINGS), chapters_of(job, told), told)
    write_document(job, memo.fitted())
