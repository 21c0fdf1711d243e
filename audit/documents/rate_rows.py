"""Rows of the rates table, picked out and put into words for tables and charts."""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd

from audit.documents.charts.intervals import Mark
from audit.documents.formats import (
    UNDEFINED,
    at_stage,
    counted_rate,
    estimate,
    group_words,
    is_defined,
    k_of_n,
    metric_title,
    ratio,
    with_ends,
)
from audit.documents.naming import Phrases, row_name
from audit.stats.rate_rows import records
from audit.stats.search.results import Disparity

type RateRow = dict[str, Any]


def rows_of(rates: pd.DataFrame, stage: str, metric: str, view: str) -> list[RateRow]:
    chosen = rates[
        (rates["stage"] == stage) & (rates["metric"] == metric) & (rates["view"] == view)
    ]
    return records(chosen)


def most_notable[Item](items: Sequence[Item], most: int, rank: Callable[[Item], Any]) -> list[Item]:
    """Keep the items that rank highest, in their own order."""
    kept = sorted(range(len(items)), key=lambda index: rank(items[index]), reverse=True)[:most]
    return [items[index] for index in sorted(kept)]


def notability(row: RateRow) -> tuple[bool, int]:
    return row["finding"], row["denominator"]


def measure_title(stage: str, metric: str) -> str:
    return f"{metric_title(metric)} {at_stage(stage)}"


def counts(row: RateRow) -> str:
    return k_of_n(row["numerator"], row["denominator"])


def observed(row: RateRow) -> str:
    return estimate(row["rate"], row["low"], row["high"])


def with_counts(row: RateRow) -> str:
    return counted_rate(row["rate"], row["numerator"], row["denominator"])


def within_jobs(row: RateRow) -> str:
    return estimate(*with_ends(row, "ratio"), ratio)


def mark(row: RateRow) -> Mark:
    return Mark(row["rate"], row["low"], row["high"], hollow=row["sparse"])


def is_below(row: RateRow) -> bool:
    return is_defined(row["below_four_fifths"]) and bool(row["below_four_fifths"])


def verdict_words(row: RateRow, findings: Sequence[Disparity]) -> str:
    """Give the verdict, with the number of the finding that explains the row's gap."""
    if not isinstance(verdict := row.get("verdict"), str):
        return UNDEFINED
    words = group_words(verdict)
    for number, found in enumerate(findings, 1):
        if found.id == row["explained_by"]:
            # A harm in one place or time must not read as a large gap for the whole cell.
            # Rows of single units and periods have no size of gap, and are already a part.
            is_small = row.get("gap_size", "large") != "large"
            in_part = verdict == "behind" and found.is_local and is_small
            return f"{words}{' in part' * bool(in_part)} (see finding {number})"
    return words


def place(row: RateRow, phrases: Phrases) -> str:
    return f"{row_name(row, phrases)}. {measure_title(row['stage'], row['metric'])}"
