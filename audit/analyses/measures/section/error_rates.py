"""Who is wrongly rejected or wrongly advanced."""

from typing import Final

import pandas as pd

from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.measures.artifacts import ERROR_RATES
from audit.cells import view_groups
from audit.documents import formats as f
from audit.documents.blocks import Block, NotMeasured, Paragraph, Section, Table
from audit.documents.naming import Phrases, row_name
from audit.documents.shortlist import Record, shown_of
from audit.engine.results import Results
from audit.stats.rate_status import WITHHELD

_TITLE: Final = "Error rates"
_ROWS: Final = 6
_RATES: Final = {
    "qualified": "Qualified",
    "false_negative": "False negative",
    "false_positive": "False positive",
    "positive_predictive": "Positive predictive",
}
_COMPARED: Final = ("false_positive", "positive_predictive")


def sections(results: Results) -> list[Section | NotMeasured]:
    if not results.has(ERROR_RATES):
        why = "They need labels of who was qualified. Add a qualification section."
        return [NotMeasured(_TITLE, why)]
    rates = results.table(ERROR_RATES)
    everyone = rates[rates["view"] == ""].set_index("metric")
    if not f.is_defined(everyone.loc["qualified", "rate"]):
        why = (
            "Being labelled depended on the outcome, which would distort every one of them. They "
            "need labels for a sample drawn without regard to outcome, or known sampling fractions."
            if everyone.loc["qualified", "status"] == WITHHELD
            else "Nobody with a decision is labelled qualified or unqualified."
        )
        return [NotMeasured(_TITLE, why)]
    table = _rates_table(rates, results.model(TAXONOMY))
    return [Section(_TITLE, [Paragraph(_summary(everyone)), table])]


def method(results: Results) -> list[Block]:
    if not results.has(ERROR_RATES):
        return []
    text = (
        "When the share who are qualified differs between groups, a screen that makes errors "
        "cannot have equal error rates and equal predictive values at once. Nor can it have equal "
        "error rates and equal selection rates, unless it is no better than a lottery. So some gap "
        "will remain. This audit leads with false negatives, because they fall on qualified "
        "applicants. error_gaps.csv has demographic parity, equal opportunity and equalised odds."
    )
    return [Paragraph(text, lead="Error rates cannot all be equal.")]


def _summary(everyone: pd.DataFrame) -> str:
    def rate(metric: str) -> str:
        return f.counted_rate(*everyone.loc[metric, ["rate", "numerator", "denominator"]])

    facts = {
        "false_negative": "{} of the qualified were rejected",
        "false_positive": "{} of the unqualified were selected",
        "positive_predictive": "{} of those selected were qualified",
        "negative_predictive": "{} of those rejected were unqualified",
    }
    said = [text.format(rate(m)) for m, text in facts.items() if rate(m) != f.UNDEFINED]
    return f"At {f.stage_words(everyone['stage'].iloc[0])}, {f.listing(said)}."


def _cells(rates: pd.DataFrame) -> tuple[list[dict[str, Record]], int]:
    """Choose the cells with the surest false negatives, then the largest of the simplest views."""
    by_metric = {m: rates[rates["metric"] == m].reset_index(drop=True) for m in _RATES}
    base, missed = by_metric["qualified"], by_metric["false_negative"]
    labelled = base[(base["denominator"] > 0) & (base["view"] != "")]
    surest = missed.loc[labelled.index].query("low > 0").nlargest(2, "low").index
    depth = labelled["view"].map(view_groups).map(len)
    largest = labelled.assign(_depth=-depth).nlargest(_ROWS, ["_depth", "denominator"]).index
    chosen = sorted([*dict.fromkeys([*surest, *largest])][:_ROWS])
    return [{m: by_metric[m].loc[row].to_dict() for m in _RATES} for row in chosen], len(labelled)


def _rates_table(rates: pd.DataFrame, phrases: Phrases) -> Table:
    def shown(row: Record) -> str:
        counts = f"{f.count(row['numerator'])}/{f.count(row['denominator'])}"
        return f"{f.percent(row['rate'], 0)} ({counts})" if row["denominator"] else f.UNDEFINED

    cells, total = _cells(rates)
    return Table(
        "Error rates and predictive values",
        ["Group", *_RATES.values(), *(f"{_RATES[m]}, gap within jobs" for m in _COMPARED)],
        [
            [
                row_name(cell["qualified"], phrases),
                *map(shown, cell.values()),
                *(f.estimate_in_points(cell[metric], "within_jobs") for metric in _COMPARED),
            ]
            for cell in cells
        ],
        note="Rates pool all jobs. Gaps are in points, from everyone else in the same jobs, and "
        "their 95% intervals do not allow for the number of groups. "
        + "Rates are weighted for sampling. " * bool(rates["weighted"].any())
        + shown_of(len(cells), total, "largest or most often missed", "error_rates.csv"),
    )
