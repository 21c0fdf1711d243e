"""Write a document in both of its formats."""

from audit.documents.blocks import Document
from audit.documents.html import to_html
from audit.documents.pdf import to_pdf
from audit.engine.job import Job


def write_document(job: Job, document: Document) -> None:
    """For a rule that makes a page of HTML and a PDF, in that order, and nothing else."""
    html, pdf = job.makes
    job.write_text(html, to_html(document))
    with job.writing(pdf) as path:
        path.write_bytes(to_pdf(document))
