"""What the tables of New York City's Local Law 144 show, and where the summary page is."""

from collections.abc import Iterator
from typing import Final

import pandas as pd

from audit.analyses.ll144.artifacts import (
    LL144,
    LL144_CATEGORIES,
    LL144_SUMMARY,
    Ll144Result,
    Ll144Row,
    Ll144Summary,
)
from audit.analyses.ll144.eeo1 import OUTSIDE
from audit.analyses.ll144.page import missing_facts
from audit.analyses.ll144.page.words import category_name
from audit.documents import formats as f
from audit.documents.blocks import Block, Callout, NotMeasured, Paragraph, Section
from audit.documents.contributions import Remark
from audit.engine.results import Results
from audit.stats.four_fifths import estimate_is_below
from audit.stats.rate_rows import records

_TITLE: Final = "Local Law 144"
_NAMED: Final = 6


def sections(results: Results) -> list[Section | NotMeasured]:
    if not results.has(LL144):
        why = "They were not asked for. Add an ll144 section that names the sex and race groups."
        return [NotMeasured(f"{_TITLE} tables", why)]
    summary = results.model(LL144_SUMMARY)
    where = (
        "The summary page is published with its exact counts, as ll144.pdf in the public folder."
        if results.config.ll144_published
        else "The summary page, ll144_summary.pdf, has every table. It stays restricted, because "
        "its counts are exact however small, until ll144.publish is set."
    )
    lowest = [_lowest_in_words(result) for result in _ranked(summary) if _lowest(result)]
    what = "These pool all jobs and are not tested for chance, so they are not findings."
    blocks: list[Block] = [
        Paragraph(" ".join([*lowest, what if lowest else "No impact ratio is defined.", where])),
        *_cautions(results, summary),
        *_outside(results.table(LL144_CATEGORIES)),
    ]
    return [Section(_TITLE, blocks)]


def method(results: Results) -> list[Block]:
    if not results.has(LL144):
        return []
    text = (
        "The tables follow 6 RCNY 5-301. They use the EEO-1 categories, count applications, and "
        "set each rate against the highest in its table, however few people that rests on. A "
        "scoring rate is the share who beat the whole sample’s median. The rule sets no pass mark. "
        "It requires an independent auditor, which software cannot check."
    )
    return [Paragraph(text, lead=f"{_TITLE}.")]


def remarks(results: Results) -> list[Remark]:
    if not results.has(LL144):
        return []
    summary, said = results.model(LL144_SUMMARY), []
    ratios = [(low.impact_ratio or 0, one) for one in _ranked(summary) if (low := _lowest(one))]
    ratio, worst = min(ratios, key=lambda pair: pair[0], default=(1, None))
    if worst and estimate_is_below(ratio):
        text = f"The Local Law 144 tables fall below four-fifths. {_lowest_in_words(worst)}"
        said.append(Remark("also", text, weight=2 if results.config.ll144_published else 1))
    if missing := missing_facts(summary):
        text = f"The Local Law 144 summary still needs {f.listing(missing.values())}."
        said.append(Remark("decision", text))
    return said


def _ranked(summary: Ll144Summary) -> list[Ll144Result]:
    """Of the classes take only the first, as being seldom put in a lower one is no disadvantage."""
    classes = [result for result in summary.results if result.tier]
    return [result for result in summary.results if not result.tier] + classes[:1]


def _lowest(result: Ll144Result) -> Ll144Row | None:
    rows = (row for table in result.tables for row in table.rows if row.impact_ratio is not None)
    return min(rows, key=lambda row: (row.impact_ratio, -row.applicants), default=None)


def _lowest_in_words(result: Ll144Result) -> str:
    def named(row: Ll144Row) -> str:
        category = category_name(row).replace(" · ", ", ")
        return f"“{category}” ({f.k_of_n(row.selected, row.applicants)})"

    low = _lowest(result)
    assert low
    rows = next(table.rows for table in result.tables if low in table.rows)
    top = max(rows, key=lambda row: (row.impact_ratio or 0, row.applicants))
    measure = f"the class “{result.tier}”" if result.tier else f"{result.measure} rates"
    if low.impact_ratio == 1:
        return f"In {measure}, every impact ratio is 1."
    return (
        f"In {measure}, the lowest impact ratio is {f.ratio(low.impact_ratio)}, for {named(low)} "
        f"against the highest, {named(top)}."
    )


def _cautions(results: Results, summary: Ll144Summary) -> Iterator[Callout]:
    if missing := missing_facts(summary):
        text = f"It lacks {f.listing(missing.values())}. Set {f.listing(missing)} in the config."
        yield Callout(text, lead="The summary page is incomplete.", tone="caution")
    measures = {result.measure for result in summary.results}
    if results.config.stages[summary.stage].score and not {"selection", "scoring"} <= measures:
        yield Callout(
            "This stage both scores and selects, and either rate can hide a gap in the other. "
            "Remove ll144.rate to report both.",
            lead=f"The summary has only {summary.results[0].measure} rates.",
            tone="caution",
        )


def _outside(categories: pd.DataFrame) -> Iterator[Paragraph]:
    outside = categories[(categories["placed"] == OUTSIDE) & (categories["applicants"] > 0)]
    if not outside.empty:
        largest = records(outside.nlargest(_NAMED, "applicants"))
        named = [f"{row['label']} ({f.count(row['applicants'])})" for row in largest]
        if len(outside) > _NAMED:
            named.append(f.plural(len(outside) - _NAMED, "more label"))
        yield Paragraph(
            f"The rule has no category for {f.listing(named)}. They are counted apart from the "
            "unknown, and keep their own rows in the rest of the audit. If a label does belong to "
            "a category, say so under ll144.categories.",
            lead="Outside the categories.",
        )
