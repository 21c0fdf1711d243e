"""Rank the screener's features as proxies."""

import pandas as pd

from audit.analyses.intake.artifacts import CELLS, TAXONOMY
from audit.analyses.screener.inventory.artifacts import PROXY_CELLS, PROXY_INVENTORY
from audit.analyses.screener.inventory.ranking import predict_cells, rank_features
from audit.analyses.screener.model.artifacts import SCREENED, SCREENER_INPUTS, SCREENER_SUMMARY
from audit.analyses.screener.text.artifacts import TEXT_CELLS
from audit.engine.job import Job


def proxy_inventory(job: Job) -> None:
    screened, taxonomy = job.table(SCREENED), job.model(TAXONOMY)
    summary = job.model(SCREENER_SUMMARY)
    features = job.table(SCREENER_INPUTS, [f.name for f in summary.features if f.kind != "text"])
    cells = job.table(CELLS).iloc[screened["row"]]
    keys = screened["key"].to_numpy()
    by_cell = predict_cells(features.reindex(screened.index), cells, keys, taxonomy)
    if job.has(TEXT_CELLS):
        by_cell = pd.concat([by_cell, job.table(TEXT_CELLS)], ignore_index=True)
    job.write_table(PROXY_CELLS, by_cell)
    ranked = rank_features(by_cell, summary, taxonomy, job.config.group_facts)
    job.write_table(PROXY_INVENTORY, ranked)
