"""Bound each impact ratio over the groups that unknown applicants could be in."""

from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.rates.artifacts import COUNTS, RAW_RATES
from audit.analyses.unknowns.artifacts import RESPONSE, UNKNOWNS
from audit.analyses.unknowns.bounds import bound_ratios
from audit.analyses.unknowns.response import tabulate_response
from audit.engine.job import Job


def unknowns(job: Job) -> None:
    taxonomy = job.model(TAXONOMY)
    job.write_table(UNKNOWNS, bound_ratios(job.table(RAW_RATES), taxonomy))
    job.write_table(RESPONSE, tabulate_response(job.table(COUNTS), taxonomy))
