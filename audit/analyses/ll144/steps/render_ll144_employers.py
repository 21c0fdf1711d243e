"""Render a Local Law 144 summary for each employer whose data were pooled."""

import re
from dataclasses import replace

from audit.analyses.ll144.artifacts import LL144, LL144_EMPLOYERS, LL144_SUMMARY
from audit.analyses.ll144.page import summary_document
from audit.analyses.ll144.page.units import employer_summaries
from audit.documents.html import to_html
from audit.documents.pdf import to_pdf
from audit.engine.job import Job


def run(job: Job) -> None:
    settings, folder, taken = job.config.ll144, job.path(LL144_EMPLOYERS), set()
    assert settings
    pooled = job.model(LL144_SUMMARY)
    for summary, own in employer_summaries(job.table(LL144), pooled, settings):
        page = summary_document(summary, job.config.paper)
        page = replace(page, sections=[*page.sections[:-1], *own, page.sections[-1]])
        stem = "-".join(re.findall(r"\w+", str(summary.employer).lower()))[:50] or "employer"
        while stem in taken:
            stem += "_"
        taken.add(stem)
        (folder / f"{stem}.html").write_text(to_html(page), encoding="utf-8")
        (folder / f"{stem}.pdf").write_bytes(to_pdf(page))
