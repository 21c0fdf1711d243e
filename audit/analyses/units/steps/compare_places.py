"""Compare each cell with its competitors in each unit and period, and some in each job."""

from audit.analyses.findings.artifacts import FINDINGS
from audit.analyses.intake.artifacts import SCOPE, TAXONOMY
from audit.analyses.rates.artifacts import BREAKDOWN_COUNTS, BREAKDOWN_REPEATS, COUNTS, REPEATS
from audit.analyses.units.artifacts import FINDING_PLACES, PLACE_GAPS, RANKED_GAPS
from audit.analyses.units.breakdown import break_down
from audit.analyses.units.gaps import place_gaps
from audit.analyses.units.ranking import ranked_gaps
from audit.cells import cell_name
from audit.engine.job import Job
from audit.stats.counts import Counted
from audit.stats.within.divisions import divisions_of
from audit.stats.within.ledger import Ledger


def run(job: Job) -> None:
    taxonomy, found = job.model(TAXONOMY), job.model(FINDINGS)
    taxonomy = taxonomy.by_place(*(tuple(one.cell) for one in found.findings))
    ledger = Ledger(job.table(COUNTS), taxonomy, job.table(REPEATS))
    job.write_table(PLACE_GAPS, place_gaps(ledger, job.config.impact_reference == "highest"))
    job.write_table(FINDING_PLACES, break_down(ledger, found.findings))

    breakdown, jobs = None, cell_name(job.model(SCOPE).strata_columns)
    if job.has(BREAKDOWN_COUNTS):
        breakdown = Counted(job.table(BREAKDOWN_COUNTS), job.table(BREAKDOWN_REPEATS))
    ranked = ranked_gaps(divisions_of(ledger, breakdown), found, taxonomy, jobs)
    job.write_table(RANKED_GAPS, ranked)
