"""Count applications and people once, and turn the counts into observed rates."""

import pandas as pd

from audit.analyses.intake.artifacts import BREAKDOWN, CELLS, LEFT_OUT, OUTCOMES, PEOPLE, TAXONOMY
from audit.analyses.labels.artifacts import LABELS
from audit.analyses.rates.artifacts import (
    BREAKDOWN_COUNTS,
    BREAKDOWN_REPEATS,
    COUNTS,
    DELIVERED_COUNTS,
    RAW_RATES,
    REPEATS,
)
from audit.engine.job import Job
from audit.stats.counts import count_applications, needed_rows, over_all_jobs, with_left_out
from audit.stats.counts import count_breakdown as count_by_value
from audit.stats.rates import estimate_rates as observed_rates
from audit.stats.search.limits import refuse_if_too_large


def count_cells(job: Job) -> None:
    taxonomy = job.model(TAXONOMY)
    units = taxonomy.unit_names
    counted = count_applications(
        job.table(PEOPLE, ["stratum", "people", "person", "period", "applied", *units]),
        job.table(CELLS),
        job.table(OUTCOMES),
        job.table(LABELS) if job.has(LABELS) else None,
        job.config.labelled_stage,
        units,
    )
    is_needed = needed_rows(counted.counts)
    counts, repeats = counted.only(is_needed)
    refuse_if_too_large(counts, taxonomy)
    counts = with_left_out(counts, job.table(LEFT_OUT), taxonomy)
    # The auditor's copy also sums the other rows, so that each stage accounts for everyone.
    rest = over_all_jobs(counted.counts[~is_needed], taxonomy)
    whole = pd.concat([counts.astype({"attempt": "Int64", "recency": "Int64"}), rest])
    job.write_table(COUNTS, counts)
    job.write_table(DELIVERED_COUNTS, whole)
    job.write_table(REPEATS, repeats)


def count_breakdown(job: Job) -> None:
    units = job.model(TAXONOMY).unit_names
    counts, repeats = count_by_value(
        job.table(BREAKDOWN),
        job.table(PEOPLE, ["stratum", "people", "person", "period", "applied", *units]),
        job.table(CELLS),
        job.table(OUTCOMES),
        job.table(LABELS) if job.has(LABELS) else None,
        job.config.labelled_stage,
        units,
    )
    job.write_table(BREAKDOWN_COUNTS, counts)
    job.write_table(BREAKDOWN_REPEATS, repeats)


def estimate_rates(job: Job) -> None:
    rates = observed_rates(
        job.table(COUNTS),
        job.model(TAXONOMY),
        job.config.labelled_stage,
        any_size_reference=job.config.impact_reference == "highest",
    )
    job.write_table(RAW_RATES, rates)
