"""Assemble the technical appendix, and render it as HTML and PDF."""

from audit.render.appendix.frame import assemble_appendix
from audit.render.appendix.parts import Parts
from audit.render.html import to_html
from audit.render.pdf import to_pdf
from audit.store.job import Job


def run(job: Job) -> None:
    appendix = assemble_appendix(job, job.model("analysis_sections", Parts))
    job.write_text("appendix.html", to_html(appendix))
    with job.writing("appendix.pdf") as path:
        path.write_bytes(to_pdf(appendix))
