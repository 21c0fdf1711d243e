"""Correct the false-negative rates for reviewers' errors."""

from audit.analyses.intake.artifacts import CELLS, OUTCOMES, PEOPLE, TAXONOMY
from audit.analyses.labels.artifacts import CORRECTED_RATES, LABELS
from audit.analyses.labels.correction import correct_rates
from audit.engine.job import Job


def run(job: Job) -> None:
    stage = job.config.labelled_stage
    assert stage
    corrected = correct_rates(
        job.table(PEOPLE),
        job.table(CELLS),
        job.table(OUTCOMES, [stage])[stage],
        job.table(LABELS),
        job.model(TAXONOMY),
    )
    job.write_table(CORRECTED_RATES, corrected)
