"""The cells inside a finding, since its harm need not fall on all of them alike."""

from typing import Final

import pandas as pd

from audit.analyses.findings.artifacts import RATES, Disparity
from audit.analyses.intake.artifacts import TAXONOMY
from audit.cells import is_unknown, view_groups
from audit.documents import formats as f
from audit.documents.blocks import Table
from audit.documents.contributions import Note
from audit.documents.naming import others_named, row_name
from audit.documents.rate_rows import left_out, measure_title
from audit.documents.shortlist import records
from audit.engine.results import Results

_MOST_ROWS: Final = 4


def about(finding: Disparity, results: Results) -> list[Note]:
    if finding.is_local:
        return []
    rates = results.table(RATES).dropna(subset="ratio")
    own = {"stage": finding.stage, "metric": finding.metric, **finding.cell}
    parts = [
        row
        for row in records(rates[(rates[list(own)] == pd.Series(own)).all(axis=1)])
        if len(groups := view_groups(row["view"])) == len(finding.cell) + 1
        and not any(is_unknown(row[group]) for group in groups)
    ]
    if len(parts) < 2:
        return []
    taxonomy = results.model(TAXONOMY)
    shown = sorted(parts, key=lambda row: -row["denominator"])[:_MOST_ROWS]
    table = Table(
        f"The largest groups inside this finding. {measure_title(finding.stage, finding.metric)}",
        ["Group", "Their rate", "Ratio of passing (95%)", "Against"],
        [
            [
                row_name(row, taxonomy),
                f.counted_rate(row["rate"], row["numerator"], row["denominator"]),
                f.estimate(*f.with_ends(row, "ratio"), f.ratio),
                others_named(row["compared_with"], row["view"], taxonomy),
            ]
            for row in shown
        ],
        note="Each has a comparison of its own, and “everyone else” includes the rest of this "
        "finding’s people." + left_out(len(shown), len(parts)),
    )
    return [Note("who", blocks=[table])]
