"""Read the themes of the interviews."""

from audit.analyses.interviews.themes import read_themes
from audit.cells import Taxonomy
from audit.engine.job import Job


def run(job: Job) -> None:
    path, taxonomy = job.config.interviews, job.model("taxonomy", Taxonomy)
    assert path
    job.write_table("interview_themes", read_themes(path, taxonomy))
