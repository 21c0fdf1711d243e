"""False-negative rates beside what they would be if reviewers made no errors."""

from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.labels.allowance import correct
from audit.cells import Taxonomy, View, view_name
from audit.stats.counts import PRODUCTS, count_cells, tally
from audit.stats.membership import are_known
from audit.stats.proportions import divide, proportion

_Z_DIFFERS: Final = 3.0
_SMALLEST_GAP: Final = 0.05


def correct_rates(
    people: pd.DataFrame,
    cells: pd.DataFrame,
    outcome: pd.Series,
    labels: pd.DataFrame,
    taxonomy: Taxonomy,
) -> pd.DataFrame:
    """Give a row for each view and cell. The correction is for the middle of the plausible errors,
    and its interval takes in both their ends.
    """
    least, most = labels["least_error"], labels["most_error"]
    counts = [
        count_cells(
            people.assign(stratum=""),
            cells,
            outcome.to_frame(),
            labels.assign(qualified=correct(labels, error)),
            str(outcome.name),
        )
        for error in (0.0, least, (least + most) / 2, most)
    ]
    parts = []
    for view in [(), *taxonomy.views]:
        tallies = [tally(counted, taxonomy, view) for counted in counts]
        observed, *ends = (proportion(tallied, "false_negative") for tallied in tallies)
        corrected = {
            "corrected": ends[1]["rate"],
            "corrected_low": np.fmin.reduce([end["low"] for end in ends]),
            "corrected_high": np.fmax.reduce([end["high"] for end in ends]),
        }
        keys = tallies[0][["stage", *view]].assign(view=view_name(view))
        rates = observed[["numerator", "denominator", "rate", "low", "high"]].assign(**corrected)
        parts.append(pd.concat([keys, rates, _base_rates(tallies[0], view)], axis=1))
    table = pd.concat(parts, ignore_index=True)
    table = table.reindex(columns=["stage", "view", *taxonomy.groups, *parts[0].columns[2:]])
    return table.astype(dict.fromkeys(taxonomy.groups, "str"))


def _base_rates(cells: pd.DataFrame, view: View) -> pd.DataFrame:
    """Mark a label that reviewers find qualified less often, while the screen passes it as often.

    Either the screen favours it, or every reviewer is harsher on it. Labels cannot tell which.
    """
    known = are_known(cells, view)

    def sides(*columns: str) -> np.ndarray:
        own = cells[list(columns)].sum(axis=1).to_numpy(dtype=float)
        return np.array([own, (own * known).sum() - own * known])

    yes, no, yes_squares, no_squares = (
        sides(f"{label}_selected{sums}", f"{label}_rejected{sums}")
        for sums in ("_w", "_w2")
        for label in ("qualified", "unqualified")
    )
    share = divide(yes, yes + no).clip(0, 1)
    spread = yes_squares * (1 - share) ** 2 + no_squares * share**2
    variance = divide(spread - 2 * share * (1 - share) * sides(*PRODUCTS), (yes + no) ** 2)
    selection = divide(sides("selected"), sides("selected", "rejected"))
    gap = share[1] - share[0]
    enough = sides("selected", "rejected").min(axis=0) >= 30
    differs = gap > np.maximum(_Z_DIFFERS * np.sqrt(variance.sum(axis=0).clip(0)), _SMALLEST_GAP)
    doubted = differs & (np.abs(selection[1] - selection[0]) < gap / 2) & known & enough
    return pd.DataFrame(
        {
            "qualified_share": share[0],
            "others_qualified_share": share[1],
            "selection_rate": selection[0],
            "others_selection_rate": selection[1],
            "labels_in_doubt": doubted & (len(view) == 1),
        }
    )
