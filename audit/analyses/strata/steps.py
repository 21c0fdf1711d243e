"""Compare cells within each stratum, and over all strata together."""

import numpy as np

from audit.analyses.findings.artifacts import RATES
from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.rates.artifacts import COUNTS
from audit.analyses.strata.artifacts import STRATA, STRATUM_RESULTS
from audit.analyses.strata.comparison import compare_within_strata
from audit.analyses.strata.counts import count_by_stratum
from audit.analyses.strata.listing import list_stratum_results
from audit.engine.job import Job
from audit.stats.within.ledger import Ledger


def strata(job: Job) -> None:
    rates, taxonomy = job.table(RATES), job.model(TAXONOMY)
    counts = job.table(COUNTS)
    blocks = counts.assign(stratum=Ledger(counts, taxonomy).blocks(np.arange(len(counts))))
    compared = compare_within_strata(count_by_stratum(blocks, taxonomy), rates, taxonomy)
    job.write_table(STRATA, compared)
    each = count_by_stratum(counts, taxonomy.by_place())
    any_size = job.config.impact_reference == "highest"
    job.write_table(STRATUM_RESULTS, list_stratum_results(each, rates, taxonomy, any_size))
