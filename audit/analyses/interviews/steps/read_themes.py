"""Read the themes of the interviews."""

from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.interviews.artifacts import INTERVIEW_THEMES
from audit.analyses.interviews.themes import read_themes
from audit.engine.job import Job


def run(job: Job) -> None:
    path, taxonomy = job.config.interviews, job.model(TAXONOMY)
    assert path
    job.write_table(INTERVIEW_THEMES, read_themes(path, taxonomy))
