"""The sizes past which the search is refused, checked as soon as there are counts."""

from itertools import combinations
from math import prod
from typing import Final

import pandas as pd

from audit.cells import Taxonomy
from audit.errors import AuditError

MOST_ENTRIES: Final = 30_000_000
"""Of rows of the counts that anyone reached, times views."""

MOST_CANDIDATES: Final = 400_000_000
"""Of cells, places and starts, for one rate. About one in eight has the people to be weighed."""


def refuse_if_too_large(counts: pd.DataFrame, taxonomy: Taxonomy) -> None:
    reached = counts["selected"] + counts["rejected"] + counts["pending"] > 0
    views = len(taxonomy.views)
    if (rows := int(reached.sum())) * views > MOST_ENTRIES:
        raise AuditError(
            f"The search would compare {rows:,} combinations of stage, job and cell in each of "
            f"{views:,} views, and its limit is {MOST_ENTRIES:,} in all. List fewer crossings "
            "under views, or audit part of the export with only."
        )
    cells = sum(prod(len(taxonomy.shown(group)) for group in view) for view in taxonomy.views)
    units = counts[list(taxonomy.units)].drop_duplicates()
    breakdowns = (list(by) for size in (1, 2) for by in combinations(units, size))
    places = [len(units[by].drop_duplicates()) for by in breakdowns]
    occupied = sum(min(cells * each, rows * views) for each in (1, *places))
    if (candidates := occupied * max(len(taxonomy.periods), 1)) > MOST_CANDIDATES:
        raise AuditError(
            f"The search would weigh up to {candidates:,} combinations of cell, unit and period, "
            f"and its limit is {MOST_CANDIDATES:,}. Name fewer columns under by, longer periods, "
            "or fewer crossings under views."
        )
