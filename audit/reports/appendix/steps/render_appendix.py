"""Assemble the technical appendix, and render it as HTML and PDF."""

from audit.documents.writing import write_document
from audit.engine.job import Job
from audit.reports.appendix.frame import assemble_appendix
from audit.reports.gathering import with_consequences


def run(job: Job) -> None:
    write_document(job, assemble_appendix(job, with_consequences(job)))
