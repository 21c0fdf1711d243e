"""The chart and table of one view: the one that holds the clearest gap in scores."""

from collections.abc import Iterator
from typing import Final

import pandas as pd

from audit.analyses.cutoffs.artifacts import CUTOFFS, SCORE_DIFFERENCES, SCORE_PREDICTION
from audit.analyses.intake.artifacts import SCOPE, TAXONOMY
from audit.cells import view_groups
from audit.documents import formats as f
from audit.documents.blocks import Figure, Table
from audit.documents.charts.sweep import Panel, sweep_chart
from audit.documents.naming import row_name
from audit.documents.shortlist import Record, records, shown_of
from audit.engine.results import Results
from audit.stats.four_fifths import FOUR_FIFTHS
from audit.stats.membership import are_known

_MOST_CELLS: Final = 5
# Where fewer than this share of everyone pass, a ratio is mostly noise.
_LEAST_PASSING: Final = 0.04


def sweep_and_table(results: Results) -> Iterator[Figure | Table]:
    differences = results.table(SCORE_DIFFERENCES).query("scored > 0")
    clear = differences[differences["p_adjusted"] < 0.05].sort_values("z")
    lead = (clear if len(clear) else differences).iloc[0]
    groups = list(view_groups(lead["view"]))
    view = _like(differences, lead, ["stage", "view"])
    known = view[are_known(view, groups)]
    if known.empty:
        return
    chosen = [*known.nsmallest(1, "z").index, *known.nlargest(_MOST_CELLS, "scored").index]
    cells = records(known.loc[list(dict.fromkeys(chosen))[:_MOST_CELLS]])
    yield from _chart(results, cells)
    yield _table(results, cells, len(differences))


def _like(table: pd.DataFrame, row: Record, keys: list[str]) -> pd.DataFrame:
    return table[(table[keys] == [row[key] for key in keys]).all(axis=1)]


def _own(table: pd.DataFrame, cell: Record) -> pd.DataFrame:
    return _like(table, cell, ["stage", "view", *view_groups(cell["view"])])


def _chart(results: Results, cells: list[Record]) -> Iterator[Figure]:
    rows = _like(results.table(CUTOFFS), cells[0], ["stage"])
    axis = "moved_by" if rows["moved_by"].notna().any() else "cutoff"
    rows = rows[rows[axis].notna()].set_index(axis).sort_index()
    everyone = rows[rows["view"] == ""]
    everyone = everyone[(everyone["rate"] >= _LEAST_PASSING) | everyone["in_use"]]
    if len(everyone) < 2:
        return
    taxonomy = results.model(TAXONOMY)
    own = {row_name(cell, taxonomy): _own(rows, cell).reindex(everyone.index) for cell in cells}

    def panel(title: str, column: str, level: float | None = None) -> Panel:
        return Panel(title, {name: rates[column].tolist() for name, rates in own.items()}, level)

    scope = results.model(SCOPE)
    has_jobs = scope.strata > 1 or bool(scope.units) or axis == "moved_by"
    ratio = (
        ("Ratio within jobs", "ratio_within_jobs") if has_jobs else ("Impact ratio", "impact_ratio")
    )
    panels = [panel("Pass rate", "rate"), panel(*ratio, FOUR_FIFTHS)]
    if rows["false_negative_rate"].notna().any():
        panels.append(panel("Qualified but rejected", "false_negative_rate"))
    in_use = next(iter(everyone.index[everyone["in_use"]]), None)
    across = "Cut-off" if axis == "cutoff" else "Change to each cut-off"
    against = "everyone else in the same jobs" if has_jobs else "the highest rate"
    yield Figure(
        f"Every cut-off at {f.stage_words(cells[0]['stage'])}, by the score alone. Ratios are to "
        f"{against}, and the dashed line is four-fifths."
        f"{' The upright line is the stated cut-off.' * (in_use is not None)} "
        "cutoffs.csv has every group’s counts.",
        sweep_chart(everyone.index.tolist(), panels, across=across, in_use=in_use),
        f"Lines of {f.listing(one.title.lower() for one in panels)} at each cut-off, for the "
        "groups in the next table.",
    )


def _table(results: Results, cells: list[Record], total: int) -> Table:
    columns = ["Group", "Scores", "Mean score", "Standardised difference (95% interval)"]
    taxonomy = results.model(TAXONOMY)
    rows = [
        [
            *(row_name(cell, taxonomy), f.count(cell["scored"]), f.number(cell["mean_score"])),
            f.estimate(cell["standardised_difference"], cell["low"], cell["high"], f.number),
        ]
        for cell in cells
    ]
    note = "Differences are from everyone else in the same jobs, and below 0 is worse. "
    if results.has(SCORE_PREDICTION):
        table = results.table(SCORE_PREDICTION)
        if predictions := [row for cell in cells for row in records(_own(table, cell))]:
            columns += ["Qualified of labelled", "AUC"]
            note += "AUC is how often a qualified member outranks an unqualified one. "
            for row, one in zip(rows, predictions, strict=True):
                row.append(f.k_of_n(one["qualified"], one["qualified"] + one["unqualified"]))
                row.append(f.estimate(one["auc"], one["low"], one["high"], f.number))
    return Table(
        f"Scores at {f.stage_words(cells[0]['stage'])}, by {f.view_words(cells[0]['view'])}",
        columns,
        rows,
        note=note
        + shown_of(
            len(cells), total, "largest or furthest behind in one view", "score_differences.csv"
        ),
    )
