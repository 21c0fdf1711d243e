"""Answer the declared questions in public. Each is a cell, and is protected as one."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from audit.analyses.disclosure.protect.counts import Range
from audit.analyses.disclosure.protect.ranges import PublicCounts
from audit.analyses.disclosure.protect.tables import may_be_cleared
from audit.analyses.disclosure.release import PublicAnswer, PublicTable, Verdict
from audit.analyses.disclosure.sources import Sources
from audit.stats.search import results


def public_answers(
    sources: Sources,
    protected: PublicCounts,
    answers: Sequence[results.Answer],
    told: Sequence[results.Disparity],
    tables: Sequence[PublicTable],
) -> Iterator[PublicAnswer]:
    """Give a verdict and no figure, for each question with enough people on both sides.

    Args:
        sources: What the release is made from.
        protected: Its protected counts.
        answers: Those of the protected search.
        told: What is behind each public finding.
        tables: The public tables, with which an answer must agree.
    """
    places = {found.id: place for place, found in enumerate(told, 1)}
    kept = [
        (answer, sides)
        for answer in answers
        if answer.figures and sources.may_name(answer.asked.cell, answer.asked.compared_cell)
        for sides in [protected.sides_of(answer.asked, answer.figures.metric)]
        if min(side.people for side in sides) >= protected.smallest
    ]
    for number, (_, stages) in enumerate(groupby(kept, lambda pair: pair[0].question), 1):
        for answer, sides in stages:
            finding = places.get(answer.finding or "")
            verdict: Verdict = "cannot_tell"
            if answer.verdict == "behind" and finding:
                verdict = "behind"
            elif answer.verdict == "no_large_gap" and _is_cleared(answer, sides, tables):
                verdict = "no_large_gap"
            yield PublicAnswer(
                **sources.placed(answer.asked),
                question=number,
                against=answer.asked.compared_cell,
                verdict=verdict,
                finding=finding,
            )


def _is_cleared(
    answer: results.Answer, sides: Sequence[Range], tables: Sequence[PublicTable]
) -> bool:
    asked, figures = answer.asked, answer.figures
    assert figures
    rows = (
        row
        for table in tables
        if (table.stage, table.metric) == (asked.stage, figures.metric)
        for row in table.rows
    )
    if not asked.unit and any(r.cell == asked.cell and r.verdict != "no_large_gap" for r in rows):
        return False
    own, others = sides
    # Whoever is set aside among the others may have passed.
    least = figures.ratio_low * others.rate / max(others.high, 1e-9)
    both = Range(*map(np.array, zip(own, others, strict=True)))
    return bool(may_be_cleared(both, figures.metric, np.array([least, 0]), [1])[0])
