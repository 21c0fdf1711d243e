"""The three tables of a bias audit under New York City's Local Law 144."""

from collections.abc import Mapping, Sequence
from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.ll144.artifacts import Ll144Result, Ll144Row, Ll144Table
from audit.analyses.ll144.eeo1 import CATEGORIES, IN_CATEGORY, OUTSIDE, UNKNOWN, Axis
from audit.analyses.ll144.exclusion import excluded_rows
from audit.analyses.ll144.measures import Measure
from audit.config.measures import Ll144
from audit.stats.proportions import divide, exact_interval
from audit.stats.rate_rows import records
from audit.stats.reference import highest

_TABLES: Final = {"sex": ["sex"], "race": ["race"], "intersectional": ["sex", "race"]}
_SUMS: Final = ["applicants", "selected"]


def tabulate(
    people: pd.DataFrame,
    cells: pd.DataFrame,
    measures: Sequence[Measure],
    axes: Mapping[str, Axis],
    settings: Ll144,
    units: Sequence[str] = (),
) -> pd.DataFrame:
    """Give each measure's tables for everyone, for each unit, and for the units crossed."""
    # Units go by number until the end, as the config may call one anything.
    numbered = {f"unit {number}": unit for number, unit in enumerate(units)}
    keys = pd.DataFrame(
        {axis: cells[group].map(axes[axis].places) for axis, group in settings.groups.items()}
        | {key: people[unit] for key, unit in numbered.items()}
    )
    counts = _count(keys, people, measures)
    levels = dict.fromkeys([(), *((key,) for key in numbered), tuple(numbered)])
    rows = pd.concat([_tables(counts, level) for level in levels], ignore_index=True)
    rated = _rate(rows, excluded_rows(rows, settings.exclude_under_2_percent))
    of_measure = rows["result"]
    return pd.concat(
        [
            rows[["table"]],
            pd.DataFrame({axis: rows[axis].map(axes[axis].names) for axis in axes}, dtype="str"),
            rated,
            rows[[UNKNOWN, OUTSIDE]],
            of_measure.map(lambda index: measures[index].name).rename("measure"),
            of_measure.map(lambda index: measures[index].tier).astype("str").rename("tool_class"),
            rows[list(numbered)].astype("str").rename(columns=numbered),
        ],
        axis=1,
    )


def list_placements(
    cells: pd.DataFrame, assessed: pd.Series, axes: Mapping[str, Axis], settings: Ll144
) -> pd.DataFrame:
    """Say where each label was placed, and how many of those assessed hold it."""
    rows = []
    for axis, group in settings.groups.items():
        sizes = assessed.groupby(cells[group].to_numpy()).sum()
        for label, place in axes[axis].places.items():
            name = axes[axis].names.get(place)
            rows.append((axis, label, name, IN_CATEGORY if name else place, sizes.get(label, 0)))
    table = pd.DataFrame(rows, columns=["axis", "label", "category", "placed", "applicants"])
    return table.astype({"category": "str"})


def result_of(rows: pd.DataFrame) -> Ll144Result:
    """Gather the rows of one measure, for everyone or for one unit."""
    shown = rows.astype(object).where(rows.notna(), None)
    tables = [
        Ll144Table(
            name=name,
            rows=records(own[list(Ll144Row.model_fields)]),
            unknown=own[UNKNOWN].iloc[0],
            outside=own[OUTSIDE].iloc[0],
        )
        for name, own in shown.groupby("table", sort=False)
    ]
    first = tables[0]
    return Ll144Result(
        measure=shown["measure"].iloc[0],
        tier=shown["tool_class"].iloc[0],
        assessed=sum(row.applicants for row in first.rows) + first.unknown + first.outside,
        tables=tables,
    )


def with_people(result: Ll144Result, places: pd.DataFrame, persons: pd.Series) -> Ll144Result:
    """Count the people whom each table leaves out. `places` has each one's sex and race."""
    tables = []
    for table in result.tables:
        sides = _left_out(places[_TABLES[table.name]])
        people = {f"{name}_people": persons[rows].nunique() for name, rows in sides.items()}
        tables.append(table.model_copy(update=people))
    return result.model_copy(update={"tables": tables})


def _left_out(places: pd.DataFrame) -> dict[str, pd.Series]:
    unknown = (places == UNKNOWN).any(axis=1)
    return {UNKNOWN: unknown, OUTSIDE: (places == OUTSIDE).any(axis=1) & ~unknown}


def _count(keys: pd.DataFrame, people: pd.DataFrame, measures: Sequence[Measure]) -> pd.DataFrame:
    grouped = keys.groupby(list(keys.columns), observed=True)
    slot, slots = grouped.ngroup().to_numpy(), grouped.size().index.to_frame(index=False)
    size = people["people"].to_numpy()
    return pd.concat(
        slots.astype({"sex": "str", "race": "str"}).assign(
            result=index,
            applicants=np.bincount(slot, size * measure.assessed).astype(int),
            selected=np.bincount(slot, size * measure.counted).astype(int),
        )
        for index, measure in enumerate(measures)
    ).reset_index(drop=True)


def _tables(counts: pd.DataFrame, level: tuple[str, ...]) -> pd.DataFrame:
    """Give the three tables, empty categories included, for each result and unit of a level."""
    by, parts = [*level, "result"], []
    for table, axes in _TABLES.items():
        sides = _left_out(counts[axes])
        sides["in_table"] = ~sides[UNKNOWN] & ~sides[OUTSIDE]
        sizes = counts.assign(**{name: counts["applicants"] * on for name, on in sides.items()})
        rows = sizes.groupby(by, observed=True, as_index=False)[list(sides)].sum()
        rows = rows.assign(table=table, position=rows.index)
        for axis in axes:
            rows = rows.merge(pd.DataFrame({axis: CATEGORIES[axis]}), how="cross")
        summed = counts.groupby([*by, *axes], observed=True, as_index=False)[_SUMS].sum()
        parts.append(rows.merge(summed, how="left", on=[*by, *axes]))
    rows = pd.concat(parts).sort_values("position", kind="stable")
    rows[_SUMS] = rows[_SUMS].fillna(0).astype(int)
    return rows.assign(is_whole=not level)


def _rate(rows: pd.DataFrame, excluded: pd.Series) -> pd.DataFrame:
    selected, size = rows["selected"].to_numpy(), rows["applicants"].to_numpy()
    rate, (low, high) = divide(selected, size), exact_interval(selected, size)
    compared = (size > 0) & ~excluded.to_numpy()
    table = (rows["table"] != rows["table"].shift()).cumsum().to_numpy() - 1
    top = highest(np.nan_to_num(rate), size, compared, table)
    reasons = {
        "no applicants": size == 0,
        "excluded: under 2% of the table": excluded,
        "no ratio: the highest rate is zero": selected[top] == 0,
    }
    return rows[_SUMS].assign(
        rate=rate,
        low=low,
        high=high,
        impact_ratio=divide(selected * size[top], compared * size * selected[top]),
        excluded=excluded,
        status=np.select(list(reasons.values()), list(reasons), "ok"),
    )
