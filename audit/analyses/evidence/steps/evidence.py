"""Put intervals, tests and shortfalls beside each impact ratio."""

from audit.analyses.evidence.artifacts import EVIDENCE
from audit.analyses.evidence.weighing import weigh_evidence
from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.rates.artifacts import RAW_RATES
from audit.engine.job import Job


def run(job: Job) -> None:
    taxonomy = job.model(TAXONOMY)
    job.write_table(EVIDENCE, weigh_evidence(job.table(RAW_RATES), taxonomy))
