"""Judge each cell in each unit. Only the search, which allows for their number, can accuse."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from audit.cells import OVERALL, Taxonomy, is_unknown, view_groups
from audit.stats.search.clearing import give_verdicts
from audit.stats.search.results import Disparity


def judge(
    rows: pd.DataFrame,
    taxonomy: Taxonomy,
    findings: Sequence[Disparity],
    label_doubts: Sequence[Disparity],
) -> pd.DataFrame:
    """Give `verdict` and `explained_by`."""
    behind, explained_by = _cover(rows, taxonomy, findings)
    doubted = _cover(rows, taxonomy, label_doubts)[0] & (rows["metric"] == "false_negative")
    verdict = give_verdicts(behind, doubted, rows["excludes_large"] & ~_may_hide(rows, findings))
    return pd.DataFrame({"verdict": verdict, "explained_by": explained_by})


def _may_hide(rows: pd.DataFrame, findings: Sequence[Disparity]) -> pd.Series:
    """Flag the rows that sum over a column in which their people's gap is concentrated."""
    hides = pd.Series(False, rows.index)
    for found in findings:
        own = found.cell | found.unit
        within = (rows[list(own)].fillna(found.unit) == pd.Series(own)).all(axis=1)
        for one in found.concentrated[:1]:
            is_summed = rows[one.column].isna() if one.column in rows else True
            hides |= within & rows["stage"].isin([one.stage, OVERALL]) & is_summed
    return hides


def _cover(
    rows: pd.DataFrame, taxonomy: Taxonomy, findings: Sequence[Disparity]
) -> tuple[np.ndarray, pd.Series]:
    """Flag the rows that some findings put behind, and name the one that covers each.

    A row is behind if it is a finding, or is part of one and has an interval below parity. So a gap
    that is found everywhere is not pinned on a unit that shows no sign of it. A finding in a pair
    of units counts for each of the two, so that neither is cleared.
    """
    units, known = taxonomy.unit_names, np.ones(len(rows), bool)
    for group in taxonomy.groups:
        known &= ~rows[group].isin(list(filter(is_unknown, rows[group].unique()))).to_numpy()
    behind, explained_by = np.zeros(len(rows), bool), pd.Series(None, rows.index, dtype="str")
    labels = np.array([len(view_groups(view)) for view in rows["view"]])
    for finding in reversed(findings):
        akin = rows["stage"].isin([finding.stage, *finding.stages])
        akin &= (rows[list(finding.cell)] == pd.Series(finding.cell)).all(axis=1)
        shared = (rows[list(finding.unit)] == pd.Series(finding.unit, dtype="str")).sum(axis=1)
        part = akin & known & (shared == len(finding.unit))
        if finding.metrics == ["advancement"]:
            part &= rows["metric"] == "advancement"
        itself = akin & (labels == len(finding.cell)) & rows["metric"].isin(finding.metrics)
        itself &= shared == rows[list(units)].notna().sum(axis=1)
        behind |= (itself | (part & (rows["ratio_high"] < 1))).to_numpy()
        explained_by[itself | (part & (rows["ratio"] < 1))] = finding.id
    return behind, explained_by
