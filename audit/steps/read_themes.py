"""Read the themes of the interviews."""

from audit.cells import Taxonomy
from audit.intake.tables import read_table
from audit.pooling.themes import OPTIONAL, REQUIRED, check_themes
from audit.store.job import Job


def run(job: Job) -> None:
    path, taxonomy = job.config.interviews, job.model("taxonomy", Taxonomy)
    assert path
    table = read_table(path, list(REQUIRED), [*taxonomy.groups, *OPTIONAL])
    job.write_table("interview_themes", check_themes(table, taxonomy, path.name))
