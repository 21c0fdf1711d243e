"""Render the public brief from the release alone."""

from audit.analyses.disclosure.artifacts import RELEASE
from audit.documents.html import to_html
from audit.documents.pdf import to_pdf
from audit.engine.job import Job
from audit.reports.brief.document import compose_brief
from audit.reports.brief.rules import BRIEF_HTML, BRIEF_PDF


def run(job: Job) -> None:
    release = job.model(RELEASE)
    job.write_text(BRIEF_HTML, to_html(compose_brief(release, in_full=True)))
    with job.writing(BRIEF_PDF) as path:
        path.write_bytes(to_pdf(compose_brief(release)))
