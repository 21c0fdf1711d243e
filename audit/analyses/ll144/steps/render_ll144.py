"""Render the Local Law 144 summary page for the restricted folder."""

from dataclasses import replace

from audit.analyses.ll144.artifacts import (
    LL144,
    LL144_SUMMARY,
    LL144_SUMMARY_HTML,
    LL144_SUMMARY_PDF,
)
from audit.analyses.ll144.page import summary_document
from audit.analyses.ll144.page.units import unit_sections
from audit.documents.html import to_html
from audit.documents.pdf import to_pdf
from audit.engine.job import Job


def run(job: Job) -> None:
    summary, settings = job.model(LL144_SUMMARY), job.config.ll144
    assert settings
    page = summary_document(summary, job.config.paper, restricted=True)
    by_unit = unit_sections(job.table(LL144), summary, settings.justification)
    page = replace(page, sections=[*page.sections, *by_unit])
    job.write_text(LL144_SUMMARY_HTML, to_html(page))
    with job.writing(LL144_SUMMARY_PDF) as path:
        path.write_bytes(to_pdf(page))
