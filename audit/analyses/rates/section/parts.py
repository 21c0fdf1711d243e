"""The cells inside a finding, since its harm need not fall on all of them alike."""

from typing import Final

import pandas as pd

from audit.analyses.findings.artifacts import RATES, Disparity
from audit.analyses.intake.artifacts import TAXONOMY
from audit.documents.contributions import Note
from audit.documents.naming import others_named, row_name
from audit.documents.rate_rows import measure_title, with_counts, within_jobs
from audit.documents.shortlist import Column, top_rows
from audit.engine.results import Results
from audit.stats.membership import are_known

_MOST_ROWS: Final = 4


def about(finding: Disparity, results: Results) -> list[Note]:
    if finding.is_local:
        return []
    rates = results.table(RATES).dropna(subset="ratio")
    own = {"stage": finding.stage, "metric": finding.metric, **finding.cell}
    inside = rates[(rates[list(own)] == pd.Series(own)).all(axis=1)]
    taxonomy = results.model(TAXONOMY)
    labels = inside[list(taxonomy.groups)].notna().sum(axis=1)
    parts = inside[(labels == len(finding.cell) + 1) & are_known(inside, taxonomy.groups)]
    if len(parts) < 2:
        return []
    columns: dict[str, Column] = {
        "Group": lambda row: row_name(row, taxonomy),
        "Their rate": with_counts,
        "Ratio of passing (95%)": within_jobs,
        "Against": lambda row: others_named(row["compared_with"], row["view"], taxonomy),
    }
    table = top_rows(
        f"Groups inside this finding. {measure_title(finding.stage, finding.metric)}",
        parts.sort_values("denominator", ascending=False, kind="stable"),
        columns,
        most=_MOST_ROWS,
        order="largest",
        file="rates.csv",
        note="Each has a comparison of its own, and “everyone else” includes the rest of this "
        "finding’s people.",
    )
    return [Note("who", blocks=[*table])]
