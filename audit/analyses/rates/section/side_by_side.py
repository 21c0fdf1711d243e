"""A two-way group, such as gap and no gap, set side by side within the other groups' cells."""

from collections.abc import Callable
from functools import partial
from typing import Final

import pandas as pd

from audit.cells import Taxonomy, View, is_unknown, view_name
from audit.documents.blocks import Block, Figure, Table
from audit.documents.charts.intervals import Row, interval_chart
from audit.documents.formats import (
    estimate,
    metric_title,
    percent,
    stage_words,
)
from audit.documents.naming import row_name
from audit.documents.rate_rows import RateRow, counts, mark, measure_title, most_notable, rows_of

_CHARTED: Final = 8
_TABULATED: Final = 24
_LONGEST_LABEL: Final = 24
_COUNTED: Final = {"selection": "passed", "false_negative": "qualified, rejected"}

type Pair = tuple[RateRow, RateRow]


def side_by_side(rates: pd.DataFrame, taxonomy: Taxonomy, stage: str, view: View) -> list[Block]:
    if not (chosen := _two_way_group(taxonomy, view)):
        return []
    group, labels = chosen
    others = tuple(name for name in view if name != group)
    measured = []
    for metric in _COUNTED:
        rows = rows_of(rates, stage, metric, view_name(view))
        if any(row["denominator"] for row in rows if row[group] in labels):
            first, second = ([row for row in rows if row[group] == label] for label in labels)
            measured.append(list(zip(first, second, strict=True)))
    if not measured:
        return []
    name = partial(row_name, phrases=taxonomy, view=others)
    return [_figure(measured[-1], name, labels), _table(measured, name, group, labels)]


def _two_way_group(taxonomy: Taxonomy, view: View) -> tuple[str, list[str]] | None:
    """Pick the career gap, or else a group of two short labels that is crossed with two others."""
    candidates = []
    for place, group in enumerate(view):
        labels = sorted(label for label in taxonomy.shown(group) if not is_unknown(label))
        is_gap = bool(taxonomy.career_gap and taxonomy.career_gap.group == group)
        is_plain = len(labels) == 2 and max(map(len, labels)) <= _LONGEST_LABEL
        if is_plain and (is_gap or place >= 2):
            candidates.append((is_gap, place, (group, labels)))
    return max(candidates)[-1] if candidates else None


def _counts(row: RateRow) -> str:
    return counts(row) if row["denominator"] else "nobody"


def _rank(pair: Pair) -> tuple[bool, int, int]:
    sizes = [row["denominator"] for row in pair]
    return any(row["behind"] for row in pair), min(sizes), sum(sizes)


def _figure(pairs: list[Pair], name: Callable[[RateRow], str], labels: list[str]) -> Figure:
    pairs = [pair for pair in pairs if _rank(pair)[2]]
    shown = most_notable(pairs, _CHARTED, _rank)
    stage, metric = shown[0][0]["stage"], shown[0][0]["metric"]
    rows = [
        Row(
            name(pair[0]),
            [mark(row) for row in pair],
            " | ".join(map(_counts, pair)),
            stressed=_rank(pair)[0],
        )
        for pair in shown
    ]
    axis, counted = f"{metric_title(metric)} (95% interval)", _COUNTED[metric].capitalize()
    a, b = max(shown, key=_rank)
    alt = (
        f"Paired rates with intervals. {name(a)} are at {percent(a['rate'])} "
        f"({labels[0]}) and {percent(b['rate'])} ({labels[1]}). The next table has the figures."
    )
    caption = f"{measure_title(stage, metric)}: {labels[0]} beside {labels[1]}."
    if len(shown) < len(pairs):
        caption += f" It shows {len(shown)} of {len(pairs):,} rows: those behind, then the largest."
    return Figure(caption, interval_chart(rows, axis=axis, series=labels, notes=counted), alt)


def _table(
    measured: list[list[Pair]], name: Callable[[RateRow], str], group: str, labels: list[str]
) -> Table:
    """Give a row to each cell of the other groups, and two columns to each measure."""
    lines = [pairs for pairs in zip(*measured, strict=True) if _rank(pairs[0])[2]]
    shown = most_notable(lines, _TABULATED, lambda pairs: max(map(_rank, pairs)))
    rows = [[row for pair in pairs for row in pair] for pairs in shown]
    note = (
        "Each count is followed by its rate and 95% interval, over all jobs together. Anyone "
        "with an unknown label is in rates.csv alone."
    )
    if len(shown) < len(lines):
        note += (
            f" This table has {len(shown)} of {len(lines):,} rows: those behind, then the largest."
        )
    return Table(
        f"The main view at {stage_words(rows[0][0]['stage'])}: {labels[0]} beside {labels[1]}",
        ["Group", *(f"{row[group]}: {_COUNTED[row['metric']]}" for row in rows[0])],
        [[name(row[0]) + _found(row, group), *map(_cell, row)] for row in rows],
        marked=tuple(at for at, row in enumerate(rows) if _found(row, group)),
        note=note,
    )


def _cell(row: RateRow) -> str:
    if not row["denominator"]:
        return "nobody"
    rate = estimate(row["rate"], row["low"], row["high"], lambda share: percent(share, 0))
    return f"{row['numerator']:,.0f}/{row['denominator']:,.0f}, {rate}"


def _found(rows: list[RateRow], group: str) -> str:
    sides = dict.fromkeys(row[group] for row in rows if row["behind"])
    return f" (behind: {' and '.join(sides)})" if sides else ""
