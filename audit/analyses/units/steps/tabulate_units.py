"""Join each unit's comparisons, pooled ratios and verdicts, and rank the units."""

import pandas as pd

from audit.analyses.findings.artifacts import FINDINGS
from audit.analyses.intake.artifacts import SCOPE, TAXONOMY
from audit.analyses.pooling.artifacts import POOLED_PLACES, POOLED_RANKS
from audit.analyses.units.artifacts import (
    EFFECTIVE,
    PERIOD,
    PLACE_GAPS,
    POOLED_RATIOS,
    RANKED_GAPS,
    RANKING,
    UNITS,
)
from audit.analyses.units.ranking import column_name, rank
from audit.analyses.units.verdicts import judge
from audit.cells import Taxonomy, cell_name
from audit.engine.job import Job


def run(job: Job) -> None:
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
    both = own.merge(ranked.rename(columns={"unit": name})[[*keys, *figures]], on=keys)
    rows.loc[both["row"], figures] = both[figures].to_numpy()
