"""Measure how far the reviewers agreed, overall and by group."""

from audit.analyses.intake.artifacts import CELLS, PEOPLE, TAXONOMY
from audit.analyses.labels.agreement import agreement_by_group
from audit.analyses.labels.artifacts import AGREEMENT, VERDICTS
from audit.analyses.labels.key import read_key
from audit.analyses.labels.matching import find_applicants
from audit.engine.job import Job


def run(job: Job) -> None:
    cases = job.table(VERDICTS)
    key = read_key(job.config.packet_key) if job.config.packet_key else None
    positions = find_applicants(cases, job.table(PEOPLE, ["id"])["id"], key)
    cells = job.table(CELLS).iloc[positions[positions >= 0]]
    taxonomy = job.model(TAXONOMY)
    job.write_table(AGREEMENT, agreement_by_group(cases[positions >= 0], cells, taxonomy))
