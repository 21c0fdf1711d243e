"""One function for each rule about units and periods."""

import pandas as pd

from audit.analyses.findings.artifacts import FINDINGS
from audit.analyses.intake.artifacts import SCOPE, TAXONOMY
from audit.analyses.pooling.artifacts import POOLED_PLACES, POOLED_RANKS
from audit.analyses.rates.artifacts import BREAKDOWN_COUNTS, BREAKDOWN_REPEATS, COUNTS, REPEATS
from audit.analyses.units.artifacts import (
    EFFECTIVE,
    FINDING_PLACES,
    PERIOD,
    PLACE_GAPS,
    POOLED_RATIOS,
    RANKED_GAPS,
    RANKING,
    TREND,
    UNITS,
)
from audit.analyses.units.breakdown import break_down
from audit.analyses.units.gaps import place_gaps
from audit.analyses.units.ranking import column_name, rank, ranked_gaps
from audit.analyses.units.verdicts import judge
from audit.cells import Taxonomy, cell_name
from audit.engine.job import Job
from audit.stats.counts import Counted
from audit.stats.within.divisions import divisions_of
from audit.stats.within.ledger import Ledger


def compare_places(job: Job) -> None:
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


def tabulate_units(job: Job) -> None:
    taxonomy, found = job.model(TAXONOMY), job.model(FINDINGS)
    jobs = cell_name(job.model(SCOPE).strata_columns)
    ranked = job.table(RANKED_GAPS).join(job.table(POOLED_RANKS)).drop(columns=list(EFFECTIVE))
    job.write_table(RANKING, rank(ranked, found.findings, taxonomy.groups, jobs))

    rows = job.table(PLACE_GAPS).join(job.table(POOLED_PLACES))
    rows = rows[rows[PERIOD].isna()]
    for name in taxonomy.unit_names:
        _take_sampled(rows, name, ranked[ranked["column"] == column_name(name, jobs)], taxonomy)
    rows = rows.join(judge(rows, taxonomy, found.findings, found.label_doubts))
    keys, figures = UNITS.fixed_names[:3], UNITS.fixed_names[3:]
    job.write_table(UNITS, rows[[*taxonomy.unit_names, *keys, *taxonomy.groups, *figures]])


def _take_sampled(rows: pd.DataFrame, name: str, ranked: pd.DataFrame, taxonomy: Taxonomy) -> None:
    """Give the rows that are ranked the ranking's figures, so that the two tables agree."""
    keys, figures = [name, "stage", "metric", "view", *taxonomy.groups], list(POOLED_RATIOS)
    own = rows.loc[rows["breakdown"] == name, keys].reset_index(names="row")
    ranked = ranked[ranked["since"].isna() & ranked["until"].isna()]
    both = own.merge(ranked.rename(columns={"unit": name})[[*keys, *figures]], on=keys)
    rows.loc[both["row"], figures] = both[figures].to_numpy()


def tabulate_trend(job: Job) -> None:
    groups = job.model(TAXONOMY).groups
    rows = job.table(PLACE_GAPS).join(job.table(POOLED_PLACES)).dropna(subset="period")
    job.write_table(TREND, rows[[*TREND.fixed_names[:4], *groups, *TREND.fixed_names[4:]]])
