"""Compare each cell with its competitors in each unit and period, and some in each job."""

from audit.analyses.findings.artifacts import Findings
from audit.analyses.intake.artifacts import Scope
from audit.analyses.units.breakdown import break_down
from audit.analyses.units.gaps import place_gaps
from audit.analyses.units.ranking import ranked_gaps
from audit.cells import Taxonomy, cell_name
from audit.engine.job import Job
from audit.stats.counts import Counted
from audit.stats.within.divisions import divisions_of
from audit.stats.within.ledger import Ledger


def run(job: Job) -> None:
    taxonomy, found = job.model("taxonomy", Taxonomy), job.model("findings", Findings)
    taxonomy = taxonomy.by_place(*(tuple(one.cell) for one in found.findings))
    ledger = Ledger(job.table("counts"), taxonomy, job.table("repeats"))
    job.write_table("place_gaps", place_gaps(ledger, job.config.impact_reference == "highest"))
    job.write_table("finding_places", break_down(ledger, found.findings))

    breakdown, jobs = None, cell_name(job.model("scope", Scope).strata_columns)
    if job.has("breakdown_counts"):
        breakdown = Counted(job.table("breakdown_counts"), job.table("breakdown_repeats"))
    ranked = ranked_gaps(divisions_of(ledger, breakdown), found, taxonomy, jobs)
    job.write_table("ranked_gaps", ranked)
