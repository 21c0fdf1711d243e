"""Render the public brief from the release alone."""

from audit.release import Release
from audit.render.brief.document import compose_brief
from audit.render.html import to_html
from audit.render.pdf import to_pdf
from audit.store.job import Job


def run(job: Job) -> None:
    brief = compose_brief(job.model("release", Release))
    job.write_text("brief.html", to_html(brief))
    with job.writing("brief.pdf") as path:
        path.write_bytes(to_pdf(brief))
