"""Rank the jobs, units and breakdown values for each cell with a finding or a question."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Final

import pandas as pd

from audit.analyses.findings.artifacts import Disparity, Findings
from audit.analyses.units.artifacts import EFFECTIVE, RANKED_COLUMNS
from audit.analyses.units.breakdown import take_apart
from audit.cells import OVERALL, Taxonomy, View, view_name
from audit.stats.search.results import Description
from audit.stats.within.divisions import JOBS, Division

MOST_WRONG: Final = 0.1
"""The share of the named that may be expected to be wrong."""


def column_name(column: str, jobs: str) -> str:
    """Name a column as the config does."""
    return jobs if column == JOBS else column.removesuffix(" (unit)")


def ranked_stages(found: Disparity, stages: Sequence[str]) -> list[str]:
    """A finding on the whole funnel alone is ranked at each of its stages, the worst first."""
    if own := [*(one.stage for one in found.concentrated), *found.stages]:
        return list(dict.fromkeys(own))
    z = {rate.stage: rate.z for rate in found.evidence if rate.metric == "selection"}
    return sorted(stages, key=lambda s: z.get(s, 0)) if found.stage == OVERALL else [found.stage]


def ranked_gaps(
    divisions: Iterable[Division], found: Findings, taxonomy: Taxonomy, jobs: str
) -> pd.DataFrame:
    """Give a row for each ranked cell and stage, in each value that any of its people had."""
    parts = []
    for division in divisions:
        for people, metric in _ranked(found, division.ledger.stages):
            view = view_name(group for group in taxonomy.groups if group in people.cell)
            keys = {"stage": people.stage, "metric": metric, "view": view, **people.cell}
            keys |= people.model_dump(include={"since", "until"})
            table = take_apart(division, people, metric).query("applicants > 0")
            parts.append(table.assign(**keys, column=column_name(division.column, jobs)))
    keys_first = [*RANKED_COLUMNS[:5], *taxonomy.groups, *RANKED_COLUMNS[5:7]]
    table = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()
    table = table.reindex(columns=[*keys_first, *RANKED_COLUMNS[7:], *EFFECTIVE])
    return table.astype(dict.fromkeys(keys_first, "str"))


def _ranked(found: Findings, stages: Sequence[str]) -> Iterator[tuple[Description, str]]:
    """Give each cell and stage once, on selection unless its gap is only in another rate.

    A harm with dates is ranked between them, unless the same cell is also behind throughout.
    """
    wanted = [
        (
            Description(stage=stage, cell=one.cell, since=one.since, until=one.until),
            "selection" if "selection" in one.metrics else one.metric,
        )
        for one in sorted(found.findings, key=lambda one: bool(one.since or one.until))
        for stage in ranked_stages(one, stages)
    ]
    wanted += [
        (Description(stage=one.asked.stage, cell=one.asked.cell), one.figures.metric)
        for one in found.answers
        if one.figures
    ]
    seen = {(OVERALL, frozenset(people.cell.items())) for people, _ in wanted}
    for people, metric in wanted:
        if (key := (people.stage, frozenset(people.cell.items()))) not in seen:
            seen.add(key)
            yield people, metric


def rows_of(ranking: pd.DataFrame, cell: Mapping[str, str], groups: View) -> pd.Series:
    own = pd.Series({group: cell.get(group, "") for group in groups})
    return (ranking[list(groups)].fillna("") == own).all(axis=1)


def rank(
    rows: pd.DataFrame, findings: Sequence[Disparity], groups: View, jobs: str
) -> pd.DataFrame:
    """Add `named` to the pooled rows, and put each series in order, furthest behind first.

    Nobody is named unless the counts show that the gap is not one that all share.
    """
    may_name = pd.Series(False, rows.index)
    for found in findings:
        shown = [(one.stage, one.column) for one in found.concentrated]
        stages = ranked_stages(found, list(rows["stage"].unique()))
        shown += [(stage, column) for stage in stages for column in found.unit]
        for stage, column in shown:
            here = (rows["stage"] == stage) & (rows["column"] == column_name(column, jobs))
            may_name |= here & rows_of(rows, found.cell, groups)

    keys = ["stage", "view", *groups, "column"]
    rows = rows.assign(series=rows.groupby(keys, dropna=False, sort=False).ngroup())
    likeliest = rows.sort_values("probability_worse", ascending=False, kind="stable")
    wrong = (1 - likeliest["probability_worse"]).groupby(likeliest["series"])
    is_listed = wrong.cumsum() <= MOST_WRONG * (wrong.cumcount() + 1)
    # A long list of near certainties must not carry along one that is more likely wrong than not.
    rows["named"] = may_name & is_listed & (rows["probability_worse"] > 0.5)
    # The order rests on the counts, so that it is the same on any machine and without pooling.
    return rows.sort_values(["series", "z"], kind="stable").drop(columns="series")
