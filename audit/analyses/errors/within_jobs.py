"""Each cell's error rates less everyone else's in the same jobs."""

import pandas as pd

from audit.cells import Taxonomy, view_name
from audit.stats.counts import OUTCOMES
from audit.stats.membership import ViewCells
from audit.stats.within.means import Means, in_points, number_records, with_labels


def differences_within_jobs(
    people: pd.DataFrame,
    cells: pd.DataFrame,
    outcomes: pd.Series,
    labels: pd.DataFrame,
    taxonomy: Taxonomy,
) -> pd.DataFrame:
    """Leave out selection and false negatives, so that a finding has one comparison."""
    records, finest = number_records(people, cells, outcomes, taxonomy.unit_names)
    decided = outcomes.isin(OUTCOMES[:2]) & (people["people"] > 0)
    records = with_labels(records.assign(selected=outcomes == OUTCOMES[0])[decided], labels)
    selected, qualified = records["selected"], records["qualified"]
    among_and_event = {
        "qualified": (qualified | ~qualified, qualified),
        "false_positive": (~qualified, selected),
        "positive_predictive": (selected, qualified),
        "negative_predictive": (~selected, ~qualified),
    }
    means = {
        m: Means(records[among], event[among]) for m, (among, event) in among_and_event.items()
    }
    parts = []
    for view in taxonomy.views:
        shown = ViewCells.of(finest, taxonomy, view)
        for metric, each in means.items():
            gap = in_points(each.gaps(shown), "within_jobs")
            parts.append(shown.labels.join(gap).assign(metric=metric, view=view_name(view)))
    return pd.concat(parts, ignore_index=True)
