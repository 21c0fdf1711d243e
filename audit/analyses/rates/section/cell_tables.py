"""Cells in rows, each with its counts, its ratios and its verdict."""

from functools import partial
from typing import Final

import pandas as pd

from audit.cells import Taxonomy, View, is_unknown, view_name
from audit.documents import formats as f
from audit.documents.blocks import Block, Table
from audit.documents.naming import EVERYONE_ELSE, Phrases, others_named, row_cell, row_name
from audit.documents.rate_rows import (
    RateRow,
    counts,
    most_notable,
    notability,
    observed,
    rows_of,
    within_jobs,
)
from audit.documents.shortlist import shown_of
from audit.stats.rates import NO_RATIO

_MOST_ALONE: Final = 30
_MOST_CROSSED: Final = 24


def groups_alone(rates: pd.DataFrame, taxonomy: Taxonomy, stage: str) -> list[Block]:
    views = [view[0] for view in taxonomy.views if len(view) == 1]
    caption = f"Each group alone, at {f.stage_words(stage)}"
    return _table(caption, rates, stage, views, taxonomy, _MOST_ALONE)


def main_view(rates: pd.DataFrame, taxonomy: Taxonomy, stage: str, view: View) -> list[Block]:
    caption = f"Each cell by {f.view_words(view)}, at {f.stage_words(stage)}"
    return _table(caption, rates, stage, [view_name(view)], taxonomy, _MOST_CROSSED)


def _table(
    caption: str,
    rates: pd.DataFrame,
    stage: str,
    views: list[str],
    phrases: Phrases,
    most: int,
) -> list[Block]:
    name = partial(row_name, phrases=phrases)
    selection, missed = (
        [row for view in views for row in rows_of(rates, stage, metric, view) if row["denominator"]]
        for metric in ("selection", "false_negative")
    )
    if not (shown := most_notable(selection, most, notability)):
        return []
    columns = {
        "Group": [name(row) + "*" * row["sparse"] for row in shown],
        "Passed": list(map(counts, shown)),
        "Rate (95%)": list(map(observed, shown)),
        "Ratio (95%)": [_if_judged(row, _ratio(row, phrases)) for row in shown],
        "Verdict on passing": [_if_judged(row, row["verdict_words"]) for row in shown],
    }
    rest = shown_of(len(shown), len(selection), "that are findings or largest", "rates.csv")
    if rejected := {name(row): counts(row) for row in missed}:
        columns["Qualified, rejected"] = [rejected.get(name(row), f.UNDEFINED) for row in shown]
    return [
        Table(
            caption,
            list(columns),
            [list(row) for row in zip(*columns.values(), strict=True)],
            marked=tuple(at for at, row in enumerate(shown) if row["behind"]),
            note=f"{_note(selection)} {rest}",
        )
    ]


def _ratio(row: RateRow, phrases: Phrases) -> str:
    ratio = within_jobs(row)
    if row["compared_with"] == EVERYONE_ELSE:
        return ratio
    return f"{ratio} against {others_named(row['compared_with'], row['view'], phrases)}"


def _if_judged(row: RateRow, text: str) -> str:
    """Those who gave no answer are not a group, and get no verdict."""
    return f.UNDEFINED if any(map(is_unknown, row_cell(row).values())) else text


def _note(rows: list[RateRow]) -> str:
    reasons = dict.fromkeys(row["status"] for row in rows if row["status"] in NO_RATIO)
    notes = [
        "The rate adds all jobs together. The ratio and the verdict compare people with those "
        "they competed with. A finding’s own interval is wider, as it allows for being picked.",
        *(f"There is {reason}." for reason in reasons),
        "* marks a sparse cell." * any(row["sparse"] for row in rows),
    ]
    return " ".join(filter(None, notes))
