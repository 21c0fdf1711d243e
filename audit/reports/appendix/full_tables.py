"""Every row of the main tables, for a reader to filter in the HTML appendix."""

from collections.abc import Mapping
from functools import partial
from typing import Final

import pandas as pd

from audit.analyses.findings.artifacts import FINDINGS, RATES
from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.units.artifacts import TREND, UNITS
from audit.documents import formats as f
from audit.documents.blocks import Table
from audit.documents.rate_rows import counts, observed, verdict_words
from audit.documents.shortlist import Column
from audit.engine.results import Results
from audit.stats.rate_rows import records

MOST_ROWS: Final = 5_000
"""More would make the page slow to write and to open."""


def _ratio_of(name: str) -> Column:
    return lambda row: f.estimate(*f.with_ends(row, name), f.ratio)


_RATES: Final[dict[str, Column]] = {
    "Count": counts,
    "Observed (95%)": observed,
    "Pooled (95%)": lambda row: f.estimate(*f.with_ends(row, "pooled")),
    "Ratio within jobs (95%)": _ratio_of("ratio"),
    "Against": lambda row: row["compared_with"] if f.is_defined(row["ratio"]) else "",
    "Ratio to the highest": lambda row: f.ratio(row["impact_ratio"]),
}
_GAPS: Final[dict[str, Column]] = {
    "Count": counts,
    "Rate": lambda row: f.percent(row["rate"]),
    "Ratio to competitors (95%)": _ratio_of("ratio"),
    "Pooled ratio (95%)": _ratio_of("pooled_ratio"),
}
_RATES_NOTE: Final = (
    "Pooled rates are a model’s estimates, not observations. The ratio within jobs is of the rates "
    "of passing. That to the highest is the customary impact ratio, over all jobs together."
)
_GAPS_NOTE: Final = (
    "Each ratio is of the rates of passing, against everyone else in the same jobs. Pooled ratios "
    "are a model’s estimates, not observations. Among many intervals a few miss by chance."
)


def full_tables(results: Results) -> list[Table]:
    if results.config.has_only_swaps:
        return []
    taxonomy = results.model(TAXONOMY)
    groups = list(taxonomy.groups)
    findings = results.model(FINDINGS).findings
    verdict = {"Verdict": partial(verdict_words, findings=findings)}
    kinds = {
        RATES: ("Every rate", _RATES_NOTE, groups, _RATES | verdict),
        UNITS: ("Every unit", _GAPS_NOTE, [*taxonomy.units, *groups], _GAPS | verdict),
        TREND: ("Every period", _GAPS_NOTE, ["period", *groups], _GAPS | verdict),
    }
    tables = {n: results.table(n).query("applicants > 0") for n in kinds if results.has(n)}
    return [_table(n.name, table, *kinds[n]) for n, table in tables.items() if len(table)]


def _table(
    name: str,
    table: pd.DataFrame,
    caption: str,
    note: str,
    filters: list[str],
    figures: Mapping[str, Column],
) -> Table:
    if len(table) > MOST_ROWS:
        note += (
            f" Of {f.count(len(table))} rows these are the {f.count(MOST_ROWS)} largest; "
            f"{name}.csv has them all."
        )
        table = table.nlargest(MOST_ROWS, "denominator").sort_index()
    rows = records(table)
    columns = {
        "Stage": [f.stage_title(row["stage"]) for row in rows],
        "Measure": [f.metric_title(row["metric"]) for row in rows],
    }
    labels = [table[column].astype("str").fillna("").tolist() for column in filters]
    shown = {title: list(map(write, rows)) for title, write in figures.items()}
    shown = {title: cells for title, cells in shown.items() if set(cells) - {"", f.UNDEFINED}}
    return Table(
        caption,
        [*columns, *(f.capital(f.group_words(column)) for column in filters), *shown],
        [list(row) for row in zip(*columns.values(), *labels, *shown.values(), strict=True)],
        label_columns=len(columns) + len(filters),
        marked=tuple(at for at, row in enumerate(rows) if row.get("verdict") == "behind"),
        note=note,
    )
