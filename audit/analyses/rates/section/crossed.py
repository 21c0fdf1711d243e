"""Two groups crossed, as a grid of selection rates."""

import pandas as pd

from audit.cells import Taxonomy, View, view_name
from audit.documents.blocks import Block, Figure
from audit.documents.charts import grid
from audit.documents.formats import percent, view_words
from audit.documents.naming import Phrases, row_who
from audit.documents.rate_rows import RateRow, counts, measure_title, most_notable, rows_of


def crossed(rates: pd.DataFrame, taxonomy: Taxonomy, stage: str, pair: View) -> list[Block]:
    down, across = pair
    rows = [
        row for row in rows_of(rates, stage, "selection", view_name(pair)) if row["denominator"]
    ]
    if all(row["sparse"] for row in rows):
        return []
    labels = (
        _kept(rows, list(taxonomy.shown(down)), down, grid.MOST_ROWS),
        _kept(rows, list(taxonomy.shown(across)), across, grid.MOST_COLUMNS),
    )
    shown = [row for row in rows if row[down] in labels[0] and row[across] in labels[1]]
    tiles = {(row[down], row[across]): _tile(row) for row in shown}
    caption = (
        f"{measure_title(stage, 'selection')}, by {view_words(pair)} where both are known. Darker "
        "is lower. Sparse cells are not shaded, a dash has nobody, and an outline is a verdict of "
        "“behind”."
    )
    if len(shown) < len(rows):
        caption += f" It shows {len(shown)} of {len(rows):,} cells: those behind, then the largest."
    chart = grid.grid_chart(*labels, tiles, darker_is_lower=True)
    return [Figure(caption, chart, _range(rows, taxonomy))]


def _kept(rows: list[RateRow], labels: list[str], group: str, most: int) -> list[str]:
    ranks = pd.DataFrame(rows).groupby(group)[["behind", "denominator"]].sum()
    held = [label for label in labels if label in ranks.index]
    return most_notable(held, most, lambda label: tuple(ranks.loc[label]))


def _tile(row: RateRow) -> grid.Tile:
    # A sparse cell's rate is mostly noise, so it gets no shade to draw the eye.
    shade = None if row["sparse"] else row["rate"]
    return grid.Tile(shade, percent(row["rate"]), counts(row), row["behind"])


def _range(rows: list[RateRow], phrases: Phrases) -> str:
    ordered = sorted((row for row in rows if not row["sparse"]), key=lambda row: row["rate"])
    ends = ordered[0], ordered[-1]
    low, high = (f"{percent(row['rate'])} for {row_who(row, phrases)}" for row in ends)
    return f"Sparse cells aside, rates run from {low} to {high}."
