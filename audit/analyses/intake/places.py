"""Place each application: its stratum, its units and its period."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
import pandas as pd

from audit.analyses.intake.export import Export
from audit.cells import MISSING, Every, cell_name, fold
from audit.errors import AuditError
from audit.reading import limits
from audit.reading.ids import refuse_rounded
from audit.reading.problems import place, quote_all, rows_hold
from audit.reading.values import common_spellings, distinct, match_key
from audit.vocabulary import BLANK_WORDS


def read_strata(export: Export, columns: Sequence[str]) -> pd.Series:
    if not columns:
        return pd.Series(_nowhere(export), export.rows.index, name="")
    advice = "Choose a broader column for strata, or write strata: none."
    strata = reduce(_cross, (_labels(export, name, limits.STRATA, advice) for name in columns))
    if len(strata.categories) > limits.STRATA:
        raise AuditError(
            f"{export.name}: the columns {quote_all(columns)} make {len(strata.categories):,} "
            f"strata, and the limit is {limits.STRATA:,}. Name fewer columns in strata."
        )
    return pd.Series(strata, export.rows.index, name=cell_name(columns))


def read_units(
    export: Export, strata_columns: Sequence[str], strata: pd.Series
) -> dict[str, pd.Categorical]:
    """Give the `by` columns, or else the strata's if there are few enough to report on each."""
    config, few = export.config, len(strata.cat.categories) <= limits.STRATA_AS_UNITS
    advice = "Choose a broader column for by. Requisitions belong in strata."
    units = {
        config.unit_name(name): _labels(export, name, limits.UNITS, advice)
        for name in config.by or (strata_columns if few else [])
    }
    return {name: unit for name, unit in units.items() if config.by or len(unit.categories) > 1}


def read_breakdown(export: Export) -> dict[str, pd.Categorical]:
    advice = "Choose a broader column for breakdown."
    return {name: _labels(export, name, limits.STRATA, advice) for name in export.config.breakdown}


def read_periods(export: Export) -> tuple[pd.Categorical, Every | None]:
    """Give the first day of each application's period, and how long the periods are."""
    config = export.config
    if config.period is None:
        return _nowhere(export), None
    dates = export.dates(config.period.column)
    codes, days = pd.factorize(dates["first"], sort=True)
    is_year = (dates["last"] - dates["first"]) > pd.Timedelta(days=31)
    every: Every = config.period.every or ("year" if is_year.any() else "quarter")
    if every != "year" and is_year.any():
        raise AuditError(
            f"{rows_hold(export.name, export.rows[config.period.column][is_year])}, which is in no "
            f"one {every}. Give full dates, or write every: year in period."
        )
    starts = days.to_period(every[0].upper()).start_time.strftime("%Y-%m-%d")
    return pd.Categorical(starts).take(codes), every


def _nowhere(export: Export) -> pd.Categorical:
    return pd.Categorical.from_codes(np.zeros(len(export.rows), dtype=np.int8), [""])


def _labels(export: Export, name: str, most: int, advice: str) -> pd.Categorical:
    """Join the spellings of each value, and call a blank Missing."""
    column = export.rows[name]
    refuse_rounded(column, export.name)
    codes, values = distinct(column)
    sizes = [*column.astype("category").value_counts(sort=False), column.isna().sum()]
    if np.count_nonzero(sizes) > most:
        raise AuditError(
            f"{place(export.name, column)} has {np.count_nonzero(sizes):,} different values, and "
            f"the limit is {most:,}. {advice}"
        )
    values = [MISSING if fold(value) in BLANK_WORDS else value for value in values]
    shown = common_spellings((v, int(n)) for v, n in zip(values, sizes, strict=True) if n)
    order = sorted(shown.values(), key=lambda label: (label == MISSING, fold(label)))
    return pd.Categorical([shown.get(match_key(value)) for value in values], order)[codes]


def _cross(one: pd.Categorical, other: pd.Categorical) -> pd.Categorical:
    width = len(other.categories)
    codes, pairs = pd.factorize(one.codes.astype(np.int64) * width + other.codes, sort=True)
    names = zip(one.categories[pairs // width], other.categories[pairs % width], strict=True)
    return pd.Categorical(list(map(cell_name, names))).take(codes)
