"""Render the Local Law 144 summary for publication, from the release alone."""

from audit.analyses.disclosure.artifacts import RELEASE
from audit.analyses.ll144.page import summary_document
from audit.documents.html import to_html
from audit.documents.pdf import to_pdf
from audit.engine.job import Job
from audit.reports.brief.rules import LL144_HTML, LL144_PDF


def run(job: Job) -> None:
    release = job.model(RELEASE)
    assert release.ll144
    page = summary_document(release.ll144, release.about.paper)
    job.write_text(LL144_HTML, to_html(page))
    with job.writing(LL144_PDF) as path:
        path.write_bytes(to_pdf(page))
