"""Less discriminatory alternatives: other screens, set against the one in use."""

from typing import Final

from audit.analyses.screener.alternatives.artifacts import ALTERNATIVES, ALTERNATIVES_SUMMARY
from audit.analyses.screener.artifacts import AlternativesSummary
from audit.documents import formats as f
from audit.documents.blocks import Block, Figure, NotMeasured, Paragraph, Section, Table
from audit.documents.charts.tradeoff import Point, tradeoff_chart
from audit.documents.contributions import Remark
from audit.documents.shortlist import Record, shown_of
from audit.engine.results import Results
from audit.stats.rate_rows import records

_TITLE: Final = "Less discriminatory alternatives"
_MOST_ROWS: Final = 5


def sections(results: Results) -> list[Section | NotMeasured]:
    if not (settings := results.config.screener):
        return []
    summary = results.model(ALTERNATIVES_SUMMARY)
    if summary.not_run:
        return [NotMeasured(_TITLE, f"{f.capital(summary.not_run)}.")]
    rows = _ranked(results)
    verdict = _verdict(rows, summary, settings.accuracy_margin)
    if summary.left_out:
        verdict += f" Left out: {f.listing(summary.left_out)}."
    chart = _chart(rows, summary) if summary.labelled and summary.disparate_cells else []
    return [Section(_TITLE, [Paragraph(verdict), *chart, _table(rows, summary)])]


def method(results: Results) -> list[Block]:
    if not (summary := _searched(results)):
        return []
    used = f.count(summary.compared_on)
    if summary.compared_on < summary.decided:
        used = f"a random {f.k_of_n(summary.compared_on, summary.decided)}"
    text = (
        f"Each of {used} applications is decided by a fit that had not seen it, cut to select as "
        "many as the screen does. Groups inform some training, but no candidate needs one to "
        "decide. Intervals resample people with the fits held fixed, and allow for picking the "
        "worst cell."
    )
    if summary.labelled:
        text += (
            f" Accuracy is agreement with {f.plural(summary.labelled, 'qualification label')}, "
            "which favours the fits that learn from them."
        )
    return [Paragraph(text, lead="Alternatives.")]


def remarks(results: Results) -> list[Remark]:
    if not _searched(results) or not (named := _named(_ranked(results))):
        return []
    text = (
        f"Decide whether to validate another screen, as {f.count(len(named))} did as well as the "
        "one in use, with smaller gaps."
    )
    return [Remark("decision", text)]


def _searched(results: Results) -> AlternativesSummary | None:
    if not results.has(ALTERNATIVES_SUMMARY):
        return None
    summary = results.model(ALTERNATIVES_SUMMARY)
    return None if summary.not_run else summary


def _ranked(results: Results) -> list[Record]:
    """Give the screen in use, and then the candidates, the best first."""
    table = results.table(ALTERNATIVES)
    order = ["named", "less_disparity", "disparity", "worst_impact_ratio"]
    others = table[1:].sort_values(order, ascending=[False, False, True, False], kind="stable")
    return records(table.loc[[0, *others.index]].astype(object))


def _named(rows: list[Record]) -> list[Record]:
    return [row for row in rows if row["named"] is True]


def _verdict(rows: list[Record], summary: AlternativesSummary, margin: float) -> str:
    tried = f.plural(len(rows) - 1, "candidate")
    if not summary.disparate_cells:
        return f"Over all jobs together no cell has a clear gap, so none of the {tried} is named."
    if not summary.labelled:
        lower = sum(row["less_disparity"] is True for row in rows)
        return (
            f"Of {tried}, the disparity clearly falls under {f.count(lower)}. With no usable "
            "labels their accuracy is unknown, so none can be said to do as well."
        )
    standard = (
        f"lose no more than {f.points(margin, signed=False)} of accuracy and clearly reduce the "
        f"largest gap in the {f.metric_words(summary.disparity_in)}"
    )
    if not (named := _named(rows)):
        return f"None of the {tried} is shown to {standard}. A better screen may still exist."
    return (
        f"Of {tried}, {f.count(len(named))} would {standard}. Each is a lead to validate on new "
        "applicants, not a screen ready for use."
    )


def _chart(rows: list[Record], summary: AlternativesSummary) -> list[Block]:
    of_errors = summary.disparity_in == "false_negative"
    y = "worst_fnr_gap" if of_errors else "worst_impact_ratio"
    up = "Largest false-negative gap (points)" if of_errors else "Lowest impact ratio"
    show: f.Format = (lambda gap: f.number(100 * gap, 0)) if of_errors else f.number
    drawn = [
        Point(
            str(index),
            "current" if not index else "named" if row["named"] is True else "other",
            f.with_ends(row, "accuracy"),
            f.with_ends(row, y),
        )
        for index, row in enumerate(rows[:_MOST_ROWS])
        if f.is_defined(row["accuracy"]) and f.is_defined(row[y])
    ]
    if not drawn:
        return []
    svg = tradeoff_chart(drawn, "Accuracy on the qualification labels", up, (f.percent, show))
    caption = f"{up} against accuracy, with 95% intervals, for the screens in the table."
    alt = "; ".join(f"screen {point.label}, {show(point.y[0])}" for point in drawn)
    return [Figure(caption, svg, f"{up}: {alt}.")]


def _table(rows: list[Record], summary: AlternativesSummary) -> Table:
    def verdict(row: Record) -> str:
        if row["named"] is True:
            return "as accurate, less disparity"
        return "less disparity only" if row["less_disparity"] is True else ""

    columns = ["Screen", "Selected", "Accuracy", "Lowest impact ratio"]
    columns += ["Largest false-negative gap (points)", "Shown to be"]
    printed = [
        [
            f"{index}. {row['candidate']}",
            f"{f.percent(row['selection_rate'])} ({f.count(row['selected'])})",
            f.estimate(*f.with_ends(row, "accuracy")),
            f.estimate(*f.with_ends(row, "worst_impact_ratio"), f.ratio),
            f.estimate_in_points(row, "worst_fnr_gap"),
            verdict(row),
        ]
        for index, row in enumerate(rows[:_MOST_ROWS])
    ]
    kept = range(len(columns)) if summary.labelled else (0, 1, 3, 5)
    return Table(
        "The screen in use and the best candidates, with 95% intervals",
        [columns[index] for index in kept],
        [[row[index] for index in kept] for row in printed],
        note="Each figure is for the worst cell over all jobs, and a gap is against everyone else. "
        + shown_of(len(printed) - 1, len(rows) - 1, "best", "alternatives.csv"),
    )
