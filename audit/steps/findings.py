"""Decide which disparities the evidence supports."""

from audit.cells import Taxonomy
from audit.findings.listing import list_findings
from audit.findings.verdicts import give_verdicts
from audit.store.job import Job


def run(job: Job) -> None:
    rates = give_verdicts(
        job.table("raw_rates"),
        job.table("pooled_rates"),
        job.table("strata") if job.has("strata") else None,
        job.model("taxonomy", Taxonomy).groups,
    )
    job.write_table("rates", rates)
    job.write_model("findings", list_findings(rates))
