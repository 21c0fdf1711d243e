"""Compare cells within each stratum, and over all strata together."""

import numpy as np

from audit.analyses.strata.comparison import compare_within_strata
from audit.analyses.strata.counts import count_by_stratum
from audit.analyses.strata.listing import list_stratum_results
from audit.cells import Taxonomy
from audit.engine.job import Job
from audit.stats.within.ledger import Ledger


def run(job: Job) -> None:
    rates, taxonomy = job.table("rates"), job.model("taxonomy", Taxonomy)
    counts = job.table("counts")
    blocks = counts.assign(stratum=Ledger(counts, taxonomy).blocks(np.arange(len(counts))))
    compared = compare_within_strata(count_by_stratum(blocks, taxonomy), rates, taxonomy)
    job.write_table("strata", compared)
    each = count_by_stratum(counts, taxonomy.by_place())
    any_size = job.config.impact_reference == "highest"
    job.write_table("stratum_results", list_stratum_results(each, rates, taxonomy, any_size))
