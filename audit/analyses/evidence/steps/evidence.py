"""Put intervals, tests and shortfalls beside each impact ratio."""

from audit.analyses.evidence.weighing import weigh_evidence
from audit.cells import Taxonomy
from audit.engine.job import Job


def run(job: Job) -> None:
    taxonomy = job.model("taxonomy", Taxonomy)
    job.write_table("evidence", weigh_evidence(job.table("raw_rates"), taxonomy))
