"""Render the Local Law 144 summary page for the restricted folder."""

from audit.ll144_summary import Ll144Summary
from audit.render.html import to_html
from audit.render.ll144 import summary_document
from audit.render.pdf import to_pdf
from audit.store.job import Job


def run(job: Job) -> None:
    summary = job.model("ll144_summary", Ll144Summary)
    page = summary_document(summary, job.config.paper, restricted=True)
    job.write_text("ll144_summary.html", to_html(page))
    with job.writing("ll144_summary.pdf") as path:
        path.write_bytes(to_pdf(page))
