"""What the score says of one finding."""

from collections.abc import Iterator
from typing import Final

from audit.analyses.cutoffs.artifacts import (
    SCORE_TRACES,
    TURNED_AWAY,
    Cutoff,
    ScoreTrace,
)
from audit.analyses.findings.artifacts import Disparity
from audit.documents import formats as f
from audit.documents.blocks import Paragraph
from audit.documents.contributions import Note
from audit.documents.shortlist import Record
from audit.engine.results import Results
from audit.stats.four_fifths import estimate_is_below

# Any ratio nears 1 as everyone passes. A cut-off must keep this share of the rejections to count.
_STILL_A_SCREEN: Final = 0.5
_RATIO: Final = "their selection ratio to everyone else in the same jobs"


def about(finding: Disparity, results: Results) -> list[Note]:
    if not results.has(SCORE_TRACES):
        return []
    trace = results.model(SCORE_TRACES).by_finding.get(finding.id)
    return list(_notes(trace, finding)) if trace else []


def departures_in_words(row: Record) -> str:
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
            f"Recorded decisions depart from the score: {departures_in_words(one.model_dump())}, "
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
