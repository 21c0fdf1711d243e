"""Join the observed rates, the pooled ones and the verdicts."""

from audit.analyses.findings.artifacts import JUDGED_CELLS, RATES
from audit.analyses.findings.rates_table import complete_rates
from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.pooling.artifacts import POOLED_RATES
from audit.analyses.rates.artifacts import RAW_RATES
from audit.engine.job import Job


def run(job: Job) -> None:
    raw, pooled, judged = map(job.table, (RAW_RATES, POOLED_RATES, JUDGED_CELLS))
    job.write_table(RATES, complete_rates(raw, pooled, judged, job.model(TAXONOMY).groups))
