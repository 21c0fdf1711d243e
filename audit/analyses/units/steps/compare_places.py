"""Compare each cell with its competitors in each unit and period."""

from audit.analyses.units.gaps import place_gaps
from audit.cells import Taxonomy
from audit.engine.job import Job


def run(job: Job) -> None:
    any_size = job.config.impact_reference == "highest"
    taxonomy = job.model("taxonomy", Taxonomy).by_place()
    gaps = place_gaps(job.table("counts"), taxonomy, any_size, job.table("repeats"))
    job.write_table("place_gaps", gaps)
