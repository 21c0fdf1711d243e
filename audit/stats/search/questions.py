"""The comparisons that were fixed in advance: their share of the allowance, and their answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from audit.cells import Question
from audit.stats.proportions import divide
from audit.stats.search.allowance import FALSE_ALARM_RATE, FOR_QUESTIONS, Rival
from audit.stats.search.clearing import Clearing
from audit.stats.search.contest import Contest
from audit.stats.search.figures import compare, observed_sums
from audit.stats.search.power import detectable_share
from audit.stats.search.results import Answer, Comparison, Description, Disparity, Verdict
from audit.stats.search.scan import Candidate, Scan
from audit.stats.within.estimates import Gaps


@dataclass(frozen=True)
class Asked:
    number: int
    question: Question
    candidate: Candidate | None
    """None if the audit holds nobody on one of its sides."""

    scans: list[Scan]
    """The rates that it is asked of."""


def declare(questions: Sequence[Question], scans: Sequence[Scan]) -> list[Asked]:
    """Give each question an equal share, and divide that by what each of its rates can tell.

    That depends on how many passed in each block and never on who did, so it adds no false alarm.
    """
    asked = [_place(number, question, scans) for number, question in enumerate(questions)]
    worth = [(one, _information(one)) for one in asked]
    testable = [(one, each) for one, each in worth if sum(each) > 0]
    for one, each in testable:
        for scan, information in zip(one.scans, each, strict=True):
            if one.candidate and information:
                share = FOR_QUESTIONS / len(testable) * information / sum(each)
                scan.declared[one.candidate] = scan.declared.get(one.candidate, 0) + share
    return asked


def answer(asked: Asked, findings: Sequence[Disparity], cells: pd.DataFrame) -> Iterator[Answer]:
    """Give a question's answer at each stage. `cells` has every cell's verdict."""
    question, candidate = asked.question, asked.candidate
    for stage in dict.fromkeys(scan.stage for scan in asked.scans):
        about = Description(
            stage=stage, cell=question.cell, unit=question.where, compared_cell=question.against
        )
        told = Answer(question=asked.number, asked=about, figures=None, verdict="cannot_tell")
        if candidate:
            scans = [scan for scan in asked.scans if scan.stage == stage]
            # Selection comes first, and is the one told unless only another rate is behind.
            scan = next((scan for scan in scans if scan.alone(candidate).holds), scans[0])
            told = told.model_copy(update=_answered(scan, candidate, about, findings, cells))
        yield told


def detectable_ratios(asked: Asked) -> dict[str, float | None]:
    """Give, by stage, the highest true ratio of selection that would be behind 4 times in 5.

    It tells nothing of how the people asked about fared. A stage with no comparison is left out.
    """
    if not (candidate := asked.candidate):
        return {}
    return {
        scan.stage: _detectable(Gaps(scan.tables_for(candidate)), scan.share(candidate))
        for scan in asked.scans
        if scan.metric == "selection" and candidate in scan.declared
    }


def _place(number: int, question: Question, scans: Sequence[Scan]) -> Asked:
    own = [s for s in scans if question.stage in (None, s.stage) and s.metric != "advancement"]
    if not own:
        return Asked(number, question, None, own)
    subjects, place = own[0].subjects, own[0].places.find(question.where)
    subject, named = subjects.find(question.cell), subjects.find(question.against)
    if min(subject, place, named if question.against else 0) < 0:
        return Asked(number, question, None, own)
    rival = Rival.NAMED if question.against else Rival.EVERYONE_ELSE
    return Asked(number, question, Candidate(subject, place, 0, rival, named), own)


def _information(asked: Asked) -> list[float]:
    if not (candidate := asked.candidate):
        return [0] * len(asked.scans)
    each = [float(scan.tables_for(candidate).variance.sum()) for scan in asked.scans]
    # The weights of sampled labels inflate a variance, and add nothing to what it can tell.
    of_selection = {
        s.stage: v for s, v in zip(asked.scans, each, strict=True) if s.metric == "selection"
    }
    return [min(v, of_selection.get(s.stage, v)) for s, v in zip(asked.scans, each, strict=True)]


def _answered(
    scan: Scan,
    candidate: Candidate,
    about: Description,
    findings: Sequence[Disparity],
    cells: pd.DataFrame,
) -> dict[str, object]:
    figures = compare(scan, candidate, scan.sides(candidate), observed_sums(scan, candidate))
    if not figures:
        return {}
    weighed, gaps = scan.alone(candidate), Gaps(scan.tables_for(candidate))
    # A finding in part of its place or time is about the same people, and rules out clearing them.
    same = [
        found
        for found in findings
        if found.cell == about.cell
        and found.unit.items() >= about.unit.items()
        and scan.stage in (found.stage, *found.stages)
    ]
    wider = [found for found in findings if found.covers(scan.stage, about.cell, about.unit)]
    verdict: Verdict = "cannot_tell"
    if weighed.holds or (same and not about.compared_cell) or (wider and figures["ratio_high"] < 1):
        verdict = "behind"
    elif not same and gaps.excludes_large(scan.metric)[0] and _is_cleared(scan, about, cells):
        verdict = "no_large_gap"
    named = [*sorted(same, key=lambda found: not found.declared), *wider]
    return {
        "figures": Comparison(**figures, p_adjusted=weighed.p_adjusted, supported=weighed.holds),
        "verdict": verdict,
        "finding": named[0].id if named and verdict != "no_large_gap" else None,
        "detectable_ratio": _detectable(gaps, scan.share(candidate)),
    }


def _is_cleared(scan: Scan, about: Description, cells: pd.DataFrame) -> bool:
    subject = scan.subjects.find(about.cell)
    if not about.unit:
        rows = cells[(cells["stage"] == scan.stage) & (cells["metric"] == scan.metric)]
        return bool(rows["verdict"].iloc[subject] == "no_large_gap")
    contest = Contest(scan.ledger, scan.subjects, scan.stage, scan.metric, list(about.unit))
    place = contest.place_of_row[scan.places.holds(scan.places.find(about.unit), 0)][0]
    entry = (contest.subject == subject) & (contest.place == place)
    return bool(Clearing(contest).is_cleared[entry].any())


def _detectable(gaps: Gaps, share: float) -> float | None:
    size, other_size = (np.fmax.reduce(side.effective) for side in (gaps.own, gaps.other))
    if not min(size[0], other_size[0], share) > 0:
        return None
    rate = detectable_share(size, gaps.other_rate, other_size, np.array([FALSE_ALARM_RATE * share]))
    ratio = float(divide(rate, gaps.other_rate)[0])
    return None if np.isnan(ratio) else ratio
