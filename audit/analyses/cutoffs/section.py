"""What the scores and cut-offs show, under each finding and in the appendix."""

from collections.abc import Iterator
from typing import Final

import pandas as pd

from audit.analyses.cutoffs.artifacts import (
    CUTOFFS,
    OVERRIDES,
    SCORE_DIFFERENCES,
    SCORE_PREDICTION,
    SCORE_TRACES,
    TURNED_AWAY,
    Cutoff,
    ScoreTrace,
)
from audit.analyses.findings.artifacts import RATES, Disparity
from audit.analyses.intake.artifacts import SCOPE, TAXONOMY
from audit.cells import view_groups
from audit.documents import formats as f
from audit.documents.blocks import Block, Figure, NotMeasured, Paragraph, Section, Table
from audit.documents.charts.sweep import ChartPanel, sweep_chart
from audit.documents.contributions import Note, Remark
from audit.documents.naming import Phrases, row_name, row_who
from audit.documents.shortlist import Record, shown_of
from audit.engine.results import Results
from audit.stats.four_fifths import FOUR_FIFTHS, estimate_is_below
from audit.stats.membership import are_known
from audit.stats.rate_rows import records

__all__ = ["about", "method", "remarks", "sections"]

_TITLE: Final = "Scores and cut-offs"
_ALPHA: Final = 0.05
_NO_CLEAR: Final = "which does not rule out a small or local difference"
# Any ratio nears 1 as everyone passes. A cut-off must keep this share of the rejections to count.
_STILL_A_SCREEN: Final = 0.5
_RATIO: Final = "their selection ratio to everyone else in the same jobs"
_MOST_CELLS: Final = 5
# Where fewer than this share of everyone pass, a ratio is mostly noise.
_LEAST_PASSING: Final = 0.04


def sections(results: Results) -> list[Section | NotMeasured]:
    if not results.has(CUTOFFS):
        return [NotMeasured(_TITLE, "No stage has a score. Name its column in the stage’s score.")]
    differences = results.table(SCORE_DIFFERENCES)
    if differences.empty:
        return [NotMeasured(_TITLE, "Nobody has both a score and a decision.")]
    taxonomy = results.model(TAXONOMY)
    blocks: list[Block] = [
        Paragraph(" ".join([_scores(differences, taxonomy), *_unscored(results)])),
        *_sweep_and_table(results),
    ]
    if results.has(OVERRIDES):
        blocks.append(
            Paragraph(
                " ".join(_departures(results.table(OVERRIDES), taxonomy)),
                lead="Departures from the cut-off.",
            )
        )
    if results.has(SCORE_PREDICTION) and len(table := results.table(SCORE_PREDICTION)):
        blocks.append(Paragraph(_prediction(table, taxonomy), lead="Scores and labels."))
    return [Section(_TITLE, blocks)]


def method(results: Results) -> list[Block]:
    if not results.has(CUTOFFS):
        return []
    text = (
        "Each group is set against everyone else with known answers in the same job, and a person "
        "counts once. Departures and labels are compared among like scores. The tests are "
        "one-sided, need ten people a side, and share 5% by Holm’s method. Another cut-off is "
        "tried on the same applicants, so its ratio is optimistic, and it is one for all groups. "
        "Labels are taken as true here, so reviewers’ errors lower every group’s AUC."
    )
    return [Paragraph(text, lead=f"{_TITLE}.")]


def remarks(results: Results) -> list[Remark]:
    said, taxonomy = [], results.model(TAXONOMY)
    if results.has(OVERRIDES) and (row := _clearest(results.table(OVERRIDES))):
        said.append(Remark("also", _worst_departures(row, taxonomy)))
    if results.has(SCORE_PREDICTION) and (row := _clearest(results.table(SCORE_PREDICTION))):
        said.append(Remark("also", _understated(row, taxonomy), weight=0))
    return said


def _clearest(table: pd.DataFrame) -> Record | None:
    """Name only the strongest cell, as those that overlap it echo the same cause."""
    return next(iter(records(table[table["p_adjusted"] < _ALPHA].sort_values("z"), 1)), None)


def _scores(differences: pd.DataFrame, phrases: Phrases) -> str:
    if row := _clearest(differences):
        ends = f.interval(-row["high"], -row["low"], f.number)
        return (
            f"At {f.stage_words(row['stage'])}, the clearest gap in scores is for "
            f"{row_who(row, phrases)}, who are {f.number(-row['standardised_difference'])} "
            f"standard deviations ({ends}) behind others in the same jobs."
        )
    if differences["z"].isna().all():
        return "Too few people with different scores share a job to compare groups’ scores."
    return f"No group’s scores are clearly behind others’ in the same jobs, {_NO_CLEAR}."


def _unscored(results: Results) -> Iterator[str]:
    scored = results.table(CUTOFFS).query("view == ''").groupby("stage")["denominator"].max()
    for row in records(results.table(RATES).query("view == '' and metric == 'selection'")):
        if (lacking := row["denominator"] - scored.get(row["stage"], row["denominator"])) > 0:
            yield (
                f"At {f.stage_words(row['stage'])}, {f.k_of_n(lacking, row['denominator'])} "
                "decisions have no score, and are left out here."
            )


def _departures(overrides: pd.DataFrame, phrases: Phrases) -> Iterator[str]:
    for stage, rows in overrides[overrides["view"] == ""].groupby("stage", sort=False):
        if rows["numerator"].any():
            kinds = (_departures_in_words(row) for row in records(rows))
            yield f"At {f.stage_words(stage)}, {f.listing(kinds)}."
        else:
            decided = f.plural(rows["denominator"].sum(), "decision")
            yield f"At {f.stage_words(stage)}, none of {decided} departs from it."
    if row := _clearest(overrides):
        yield f"{_worst_departures(row, phrases)} The table overrides.csv has every group."
    elif overrides["z"].notna().any():
        yield f"They do not clearly go against any group, {_NO_CLEAR}."
    elif overrides["numerator"].any():
        yield "They are too few to compare between groups."


def _worst_departures(row: Record, phrases: Phrases) -> str:
    others = f.k_of_n(row["others_numerator"], row["others_denominator"])
    return (
        f"Departures from the cut-off at {f.stage_words(row['stage'])} go against "
        f"{row_who(row, phrases)}: {_departures_in_words(row)}, against {others} others."
    )


def _prediction(table: pd.DataFrame, phrases: Phrases) -> str:
    if row := _clearest(table):
        return _understated(row, phrases)
    if table["z"].isna().all():
        return "Too few are labelled to tell whether the score understates a group."
    return f"At like scores, no group is clearly more often qualified than others, {_NO_CLEAR}."


def _understated(row: Record, phrases: Phrases) -> str:
    return (
        f"The score understates {row_who(row, phrases)}: at like scores in the same jobs they "
        f"are labelled qualified {f.points(row['understated'], signed=False)} more often "
        f"({f.count(row['qualified'] + row['unqualified'])} labelled)."
    )


def about(finding: Disparity, results: Results) -> list[Note]:
    if not results.has(SCORE_TRACES):
        return []
    trace = results.model(SCORE_TRACES).by_finding.get(finding.id)
    return list(_notes(trace, finding)) if trace else []


def _departures_in_words(row: Record) -> str:
    counts = f.k_of_n(row["numerator"], row["denominator"])
    if row["departure"] == TURNED_AWAY:
        return f"{counts} who met the cut-off were rejected"
    return f"{counts} who missed the cut-off were selected"


def _notes(trace: ScoreTrace, finding: Disparity) -> Iterator[Note]:
    if trace.difference:
        size, low, high = trace.difference
        sign, side = (-1, "behind") if size < 0 else (1, "ahead of")
        low, high = sorted((sign * low, sign * high))
        ends = f.interval(low, high, f.number)
        whose = ", qualified or not," * (finding.metric == "false_negative")
        yield Note(
            "evidence",
            f"Their {f.plural(trace.scored, 'score')}{whose} average {f.number(abs(size))} "
            f"standard deviations ({ends}) {side} everyone else’s in the same jobs.",
        )
    for one in trace.departures:
        others = f.k_of_n(one.others_numerator, one.others_denominator)
        yield Note(
            "driver",
            f"Recorded decisions depart from the score: {_departures_in_words(one.model_dump())}, "
            f"against {others} others.",
            support=0.15,
        )
    if trace.in_use:
        yield from _other_cutoff(trace, trace.in_use)


def _other_cutoff(trace: ScoreTrace, in_use: Cutoff) -> Iterator[Note]:
    now = f.ratio(in_use.ratio_within_jobs)
    if relief := trace.relief:
        change = (
            f"Easing each job’s cut-off by {abs(relief.moved_by):g}"
            if relief.moved_by
            else f"A cut-off of {relief.cutoff:.10g}"
        )
        text = (
            f"{change} would pass {f.percent(relief.everyone, 0)} of all, not "
            f"{f.percent(in_use.everyone, 0)}, and lift {_RATIO} from {now} to "
            f"{f.ratio(relief.ratio_within_jobs)} ({_passing(relief)})."
        )
        if 1 - relief.everyone >= _STILL_A_SCREEN * (1 - in_use.everyone):
            yield Note("alternative", text)
        else:
            yield _no_remedy(f"Reaching four-fifths would undo most rejections. {text}")
    elif estimate_is_below(in_use.ratio_within_jobs):
        yield _no_remedy(f"Short of passing all, none tried keeps {_RATIO} at four-fifths.")
    elif trace.departures:
        text = f"Following the cut-off with no departures, {_RATIO} is {now} ({_passing(in_use)})."
        yield Note("alternative", text)


def _no_remedy(text: str) -> Note:
    return Note("alternative", blocks=[Paragraph(text, "An easier cut-off is not offered.")])


def _passing(cutoff: Cutoff) -> str:
    return f"{f.k_of_n(cutoff.numerator, cutoff.denominator)} pass"


def _sweep_and_table(results: Results) -> Iterator[Figure | Table]:
    differences = results.table(SCORE_DIFFERENCES).query("scored > 0")
    clear = differences[differences["p_adjusted"] < 0.05].sort_values("z")
    lead = (clear if len(clear) else differences).iloc[0]
    groups = list(view_groups(lead["view"]))
    view = _like(differences, lead, ["stage", "view"])
    known = view[are_known(view, groups)]
    if known.empty:
        return
    chosen = [*known.nsmallest(1, "z").index, *known.nlargest(_MOST_CELLS, "scored").index]
    cells = records(known.loc[list(dict.fromkeys(chosen))[:_MOST_CELLS]])
    yield from _chart(results, cells)
    yield _table(results, cells, len(differences))


def _like(table: pd.DataFrame, row: Record, keys: list[str]) -> pd.DataFrame:
    return table[(table[keys] == [row[key] for key in keys]).all(axis=1)]


def _own(table: pd.DataFrame, cell: Record) -> pd.DataFrame:
    return _like(table, cell, ["stage", "view", *view_groups(cell["view"])])


def _chart(results: Results, cells: list[Record]) -> Iterator[Figure]:
    rows = _like(results.table(CUTOFFS), cells[0], ["stage"])
    axis = "moved_by" if rows["moved_by"].notna().any() else "cutoff"
    rows = rows[rows[axis].notna()].set_index(axis).sort_index()
    everyone = rows[rows["view"] == ""]
    everyone = everyone[(everyone["rate"] >= _LEAST_PASSING) | everyone["in_use"]]
    if len(everyone) < 2:
        return
    taxonomy = results.model(TAXONOMY)
    own = {row_name(cell, taxonomy): _own(rows, cell).reindex(everyone.index) for cell in cells}

    def panel(title: str, column: str, level: float | None = None) -> ChartPanel:
        return ChartPanel(
            title, {name: rates[column].tolist() for name, rates in own.items()}, level
        )

    scope = results.model(SCOPE)
    has_jobs = scope.strata > 1 or bool(scope.units) or axis == "moved_by"
    ratio = (
        ("Ratio within jobs", "ratio_within_jobs") if has_jobs else ("Impact ratio", "impact_ratio")
    )
    panels = [panel("Pass rate", "rate"), panel(*ratio, FOUR_FIFTHS)]
    if rows["false_negative_rate"].notna().any():
        panels.append(panel("Qualified but rejected", "false_negative_rate"))
    in_use = next(iter(everyone.index[everyone["in_use"]]), None)
    across = "Cut-off" if axis == "cutoff" else "Change to each cut-off"
    against = "everyone else in the same jobs" if has_jobs else "the highest rate"
    yield Figure(
        f"Every cut-off at {f.stage_words(cells[0]['stage'])}, by the score alone. Ratios are to "
        f"{against}, and the dashed line is four-fifths."
        f"{' The upright line is the stated cut-off.' * (in_use is not None)} "
        "cutoffs.csv has every group’s counts.",
        sweep_chart(everyone.index.tolist(), panels, across=across, in_use=in_use),
        f"Lines of {f.listing(one.title.lower() for one in panels)} at each cut-off, for the "
        "groups in the next table.",
    )


def _table(results: Results, cells: list[Record], total: int) -> Table:
    columns = ["Group", "Scores", "Mean score", "Standardised difference (95% interval)"]
    taxonomy = results.model(TAXONOMY)
    rows = [
        [
            *(row_name(cell, taxonomy), f.count(cell["scored"]), f.number(cell["mean_score"])),
            f.estimate(cell["standardised_difference"], cell["low"], cell["high"], f.number),
        ]
        for cell in cells
    ]
    note = "Differences are from everyone else in the same jobs, and below 0 is worse. "
    if results.has(SCORE_PREDICTION):
        table = results.table(SCORE_PREDICTION)
        if predictions := [row for cell in cells for row in records(_own(table, cell))]:
            columns += ["Qualified of labelled", "AUC"]
            note += "AUC is how often a qualified member outranks an unqualified one. "
            for row, one in zip(rows, predictions, strict=True):
                row.append(f.k_of_n(one["qualified"], one["qualified"] + one["unqualified"]))
                row.append(f.estimate(one["auc"], one["low"], one["high"], f.number))
    return Table(
        f"Scores at {f.stage_words(cells[0]['stage'])}, by {f.view_words(cells[0]['view'])}",
        columns,
        rows,
        note=note
        + shown_of(
            len(cells), total, "largest or furthest behind in one view", "score_differences.csv"
        ),
    )
