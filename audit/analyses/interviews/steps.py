"""List the cells that are too small for rates, and read what their people said."""

import numpy as np
import pandas as pd

from audit.analyses.intake.artifacts import CELLS, OUTCOMES, PEOPLE, TAXONOMY
from audit.analyses.interviews.artifacts import INTERVIEW_CELLS, INTERVIEW_RECORDS, INTERVIEW_THEMES
from audit.analyses.interviews.themes import load_themes
from audit.analyses.labels.artifacts import LABELS
from audit.analyses.rates.artifacts import COUNTS
from audit.cells import SPARSE_BELOW, Taxonomy, is_unknown
from audit.engine.job import Job
from audit.stats.counts import OUTCOMES as RESULTS
from audit.stats.counts import occupied_cells, sum_to_cells

_ORDER = {"qualified": 0, "unresolved": 1, "unreviewed": 2, "unqualified": 3}


def list_interviews(job: Job) -> None:
    listed = sparse_cells(job.table(COUNTS), job.model(TAXONOMY), job.config.labelled_stage)
    records = rejected_records(
        listed,
        job.table(PEOPLE, ["id", "people"]),
        job.table(CELLS),
        job.table(OUTCOMES),
        job.table(LABELS) if job.has(LABELS) else None,
    )
    job.write_table(INTERVIEW_CELLS, listed)
    job.write_table(INTERVIEW_RECORDS, records)


def read_themes(job: Job) -> None:
    path, taxonomy = job.config.interviews, job.model(TAXONOMY)
    assert path
    job.write_table(INTERVIEW_THEMES, load_themes(path, taxonomy))


def sparse_cells(
    counts: pd.DataFrame, taxonomy: Taxonomy, labelled_stage: str | None
) -> pd.DataFrame:
    """List the finest cells with under 30 decisions at the first stage, or under 30 qualified.

    Later stages do not count: a funnel narrows until nearly every cell is sparse. The cells with
    the most qualified people rejected come first, but known identities before unknown ones.
    """
    cells = occupied_cells(counts, taxonomy)
    stages = {stage: sum_to_cells(counts, cells, stage) for stage in counts["stage"].unique()}
    first = next(iter(stages.values()))
    listed = cells.assign(
        applicants=first[list(RESULTS[:4])].sum(axis=1),
        rejected=sum(stage["rejected"] for stage in stages.values()),
        qualified=pd.NA,
        qualified_rejected=pd.NA,
    )
    if labelled_stage:
        labelled = stages[labelled_stage]
        listed["qualified_rejected"] = labelled["qualified_rejected"]
        listed["qualified"] = labelled["qualified_rejected"] + labelled["qualified_selected"]
    listed = listed.astype(dict.fromkeys(listed.columns[len(cells.columns) :], "Int64"))
    few_decided = first["selected"] + first["rejected"] < SPARSE_BELOW
    few_qualified = (listed["qualified"] < SPARSE_BELOW).fillna(False).astype(bool)
    listed["status"] = np.where(
        few_decided, f"under {SPARSE_BELOW} decisions", f"under {SPARSE_BELOW} labelled qualified"
    )
    ranked = listed[few_decided | few_qualified].sort_values(
        ["qualified_rejected", "rejected"], ascending=False, kind="stable"
    )
    unknown = cells.map(is_unknown).any(axis=1)[ranked.index]
    return pd.concat([ranked[~unknown], ranked[unknown]], ignore_index=True)


def rejected_records(
    listed: pd.DataFrame,
    people: pd.DataFrame,
    cells: pd.DataFrame,
    outcomes: pd.DataFrame,
    labels: pd.DataFrame | None,
) -> pd.DataFrame:
    """List everyone rejected in those cells, with the stage. In each cell the qualified lead."""
    groups = list(cells.columns)
    place = pd.MultiIndex.from_frame(listed[groups]).get_indexer(pd.MultiIndex.from_frame(cells))
    rejected = (outcomes == "rejected").to_numpy()
    chosen = (place >= 0) & rejected.any(axis=1) & (people["people"] > 0).to_numpy()
    records = pd.concat([people.loc[chosen, ["id", "people"]], cells[chosen].astype("str")], axis=1)
    records["stage"] = outcomes.columns[rejected[chosen].argmax(axis=1)]
    records["label"] = "unreviewed" if labels is None else labels.loc[chosen, "label"].astype("str")
    order = pd.DataFrame(
        {"cell": place[chosen], "label": records["label"].map(_ORDER), "id": records["id"]}
    )
    return records.loc[order.sort_values(["cell", "label", "id"]).index].reset_index(drop=True)
