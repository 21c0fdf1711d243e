"""The statutory tables of each `by` unit, for the restricted summary and each employer's."""

from collections.abc import Iterator
from typing import Final

import pandas as pd

from audit.analyses.ll144.artifacts import Ll144Summary
from audit.analyses.ll144.page.words import (
    category_name,
    counted_title,
    impact,
    left_out,
    rate_title,
)
from audit.analyses.ll144.tabulation import result_of
from audit.cells import fold, is_unknown
from audit.config.measures import Ll144
from audit.documents.blocks import Block, Paragraph, Section, Table
from audit.documents.formats import count, k_of_n, percent, plural
from audit.errors import AuditError, suggest

_MOST_UNITS: Final = 40
_MOST_EMPLOYERS: Final = 500
_OWN: Final = (
    "The tables above pool the applications of all the employers, and this one has only this "
    "employer’s. Each ratio is against the highest rate of its own kind of category here, and any "
    "median is that of the pooled applications. Empty categories are not shown."
)


def unit_columns(table: pd.DataFrame) -> list[str]:
    return list(table.columns[table.columns.get_loc("tool_class") + 1 :])


def unit_sections(
    table: pd.DataFrame, summary: Ll144Summary, justification: str
) -> Iterator[Section]:
    units = unit_columns(table)
    alone = table[(table[units].count(axis=1) == 1) & (table["measure"] != "classification")]
    for unit in units:
        own = alone[alone[unit].notna()]
        sizes = own.groupby(unit, sort=False)["applicants"].sum()
        shown = own[own[unit].isin(sizes[sizes > 0].nlargest(_MOST_UNITS).index)]
        some = f"These are the {_MOST_UNITS} largest of {count(len(sizes))}. "
        blocks: list[Block] = [
            Paragraph(
                f"{some * (len(sizes) > _MOST_UNITS)}Each ratio is against the highest rate of its "
                "own kind of category in that unit, and the median is the whole sample’s. Empty "
                "categories are not shown. ll144.csv has every unit, class and category. None of "
                "this is in the public copy."
            )
        ]
        if shown["excluded"].any():
            blocks.append(Paragraph(justification, lead="Why some ratios are excluded."))
        for label, rows in shown.groupby(unit, sort=False):
            blocks.append(_side_by_side(f"{unit}: {label}", rows, summary))
        yield Section(f"Results by {unit}", blocks, new_page=True)


def employer_summaries(
    table: pd.DataFrame, summary: Ll144Summary, settings: Ll144
) -> Iterator[tuple[Ll144Summary, list[Section]]]:
    """Give each employer the pooled summary in its name, and a section of its own figures."""
    assert settings.employers
    units, named = unit_columns(table), fold(settings.employers.column)
    unit = next(name for name in units if fold(name.removesuffix(" (unit)")) == named)
    alone = table[(table[units].count(axis=1) == 1) & table[unit].notna()]
    sizes = alone.groupby(unit, sort=False)[["applicants", "unknown", "outside"]].sum().sum(axis=1)
    employers = [name for name in sizes.index[sizes > 0] if not is_unknown(name)]
    if not 1 < len(employers) <= _MOST_EMPLOYERS:
        raise AuditError(
            f'll144.employers: "{unit}" names {plural(len(employers), "employer")} with anyone '
            f"assessed. Name a column with 2 to {_MOST_EMPLOYERS}, or remove the key."
        )
    began = {fold(name): day for name, day in settings.employers.first_used.items()}
    for name in settings.employers.first_used:
        if fold(name) not in map(fold, employers):
            raise AuditError(
                f'll144.employers.first_used: there is no employer "{name}".'
                f"{suggest(name, employers) or ' Remove it.'}"
            )
    if summary.employer and summary.first_used:
        began.setdefault(fold(summary.employer), summary.first_used)
    for name in employers:
        rows = alone[(alone[unit] == name) & (alone["measure"] != "classification")]
        blocks: list[Block] = [Paragraph(_OWN), _side_by_side(name, rows, summary)]
        if rows["excluded"].any() and not summary.justification:
            blocks.append(Paragraph(settings.justification, lead="Why some ratios are excluded."))
        own = {"employer": name, "first_used": began.get(fold(name))}
        yield (
            summary.model_copy(update=own | {"other_employers": "contributed"}),
            # With one other employer, its figures would be the pooled ones less these.
            [Section("This employer’s own applications", blocks)] * (len(employers) > 2),
        )


def _side_by_side(caption: str, table: pd.DataFrame, summary: Ll144Summary) -> Table:
    by_measure = table.groupby("measure", sort=False)
    results = [
        result_of(measured).model_copy(update={"median": whole.median})
        for whole, (_, measured) in zip(summary.results, by_measure, strict=False)
    ]
    columns = ["Category"]
    for result in results:
        ratio = f"{result.measure.capitalize()} impact ratio"
        columns += [counted_title(result), rate_title(result), ratio]
    rows = []
    listed = ([row for table in result.tables for row in table.rows] for result in results)
    for measured in zip(*listed, strict=True):
        if any(row.applicants for row in measured):
            rows.append([category_name(measured[0])])
            for row in measured:
                rows[-1] += [k_of_n(row.selected, row.applicants), percent(row.rate), impact(row)]
    notes = (
        f"Left out of the intersectional {result.measure} rates: {left_out(result.tables[-1])}."
        for result in results
    )
    return Table(caption, columns, rows, note=" ".join(notes))
