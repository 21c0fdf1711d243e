"""Join the observed rates, the pooled ones and the verdicts."""

from audit.analyses.findings.artifacts import Findings
from audit.analyses.findings.rates_table import complete_rates
from audit.cells import Taxonomy
from audit.engine.job import Job


def run(job: Job) -> None:
    raw, pooled, judged = map(job.table, ("raw_rates", "pooled_rates", "judged_cells"))
    groups, found = job.model("taxonomy", Taxonomy).groups, job.model("findings", Findings)
    job.write_table("rates", complete_rates(raw, pooled, judged, groups, found))
