"""Join each unit's comparisons, pooled ratios and verdicts, and rank the units."""

import pandas as pd

from audit.analyses.findings.artifacts import Findings
from audit.analyses.intake.artifacts import Scope
from audit.analyses.units.artifacts import EFFECTIVE, PERIOD, POOLED_RATIOS
from audit.analyses.units.ranking import column_name, rank
from audit.analyses.units.tables import UNITS
from audit.analyses.units.verdicts import judge
from audit.cells import Taxonomy, cell_name
from audit.engine.job import Job


def run(job: Job) -> None:
    taxonomy, found = job.model("taxonomy", Taxonomy), job.model("findings", Findings)
    jobs = cell_name(job.model("scope", Scope).strata_columns)
    ranked = job.table("ranked_gaps").join(job.table("pooled_ranks")).drop(columns=list(EFFECTIVE))
    job.write_table("ranking", rank(ranked, found.findings, taxonomy.groups, jobs))

    rows = job.table("place_gaps").join(job.table("pooled_places"))
    rows = rows[rows[PERIOD].isna()]
    for name in taxonomy.unit_names:
        _take_sampled(rows, name, ranked[ranked["column"] == column_name(name, jobs)], taxonomy)
    rows = rows.join(judge(rows, taxonomy, found.findings, found.label_doubts))
    keys, figures = UNITS.fixed_names[:3], UNITS.fixed_names[3:]
    job.write_table("units", rows[[*taxonomy.unit_names, *keys, *taxonomy.groups, *figures]])


def _take_sampled(rows: pd.DataFrame, name: str, ranked: pd.DataFrame, taxonomy: Taxonomy) -> None:
    """Give the rows that are ranked the ranking's figures, so that the two tables agree."""
    keys, figures = [name, "stage", "metric", "view", *taxonomy.groups], list(POOLED_RATIOS)
    own = rows.loc[rows["breakdown"] == name, keys].reset_index(names="row")
    both = own.merge(ranked.rename(columns={"unit": name})[[*keys, *figures]], on=keys)
    rows.loc[both["row"], figures] = both[figures].to_numpy()
