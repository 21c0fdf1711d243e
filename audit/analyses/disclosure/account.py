"""Set the release beside the exact results, to tell the auditor what it leaves out."""

import numpy as np
import pandas as pd

from audit.analyses.disclosure.artifacts import DisclosureCheck, Untold
from audit.analyses.disclosure.protect.counts import whole
from audit.analyses.disclosure.protect.draft import Draft
from audit.analyses.disclosure.protect.findings import is_near
from audit.analyses.disclosure.protect.ranges import PublicCounts
from audit.analyses.disclosure.release import Release
from audit.analyses.disclosure.sources import Sources
from audit.analyses.disclosure.statutory import exposed_by
from audit.cells import cell_name, view_groups, view_name
from audit.stats.rate_rows import records
from audit.stats.search.results import Description, Disparity


def account_for(draft: Draft, sources: Sources, protected: PublicCounts) -> DisclosureCheck:
    findings, told, untold = sources.exact_findings, {}, []
    public, first = list(enumerate(draft.told, 1)), protected.stages[0]
    for number, found in enumerate(findings, 1):
        if same := [n for n, one in public if _subject(found) == _subject(one)]:
            told[found.id] = same[0]
            continue
        near = [
            (one.cell != found.cell, all(found.cell != other.cell for other in one.alternatives), n)
            for n, one in public
            if is_near(found, one)
        ]
        reason, within = _why_not(found, sources, protected), min(near)[-1] if near else None
        untold.append(Untold(id=found.id, number=number, reason=reason, told_within=within))
    exposed = exposed_by(sources.ll144, sources.smallest) if sources.ll144 else []
    actions, feedback = (
        (sources.actions.actions, sources.actions.feedback) if sources.actions else ([], [])
    )
    held = [
        protected.held_back(stage, metric).sum(axis=1).max()
        for stage in protected.stages
        for metric in ("advancement", "false_negative")
    ]
    large = protected.sizes(first) >= sources.smallest
    labels = {pair for n in np.flatnonzero(large) for pair in protected.cells[n].items()}
    units = {pair for one in draft.told for pair in one.unit.items()}
    plan = draft.release.accountability
    results = {
        (action.number, test.result)
        for action in (plan.actions if plan else [])
        for test in (*action.goals, *action.other_tests)
    }
    settled = [(one.number, one.result) for one in actions if one.result in ("met", "not met")]
    return DisclosureCheck(
        told=told,
        untold=untold,
        published=[Description(**one.model_dump()) for one in draft.told],
        only_public=[n for n, one in public if not any(is_near(f, one) for f in findings)],
        people=int(protected.sizes(first)[0]),
        spoken_for=int(protected.ranges(first, "advancement").at(0).people),
        carried=int(whole(max(held))),
        unnamed_units=sorted({name for name, unit in units if not sources.is_listed(name, unit)}),
        unnamed_groups=sorted({group for group, _ in labels & sources.own_words}),
        results_untold=[number for number, result in settled if (number, result) not in results],
        actions_without_text=[action.number for action in actions if not action.public],
        feedback_without_text=[n for n, item in enumerate(feedback, 1) if not item.public],
        exposed_by_ll144=[one.words for one in exposed],
        unnamed_for_ll144=sorted(label for _, label in sources.unnamed),
        ll144_reissued=bool(sources.ll144) and any(one.has_ll144 for one in sources.earlier),
    )


def _subject(found: Description) -> Description:
    """Who, where and when, whomever they are set against."""
    return Description(**found.model_dump(exclude={"compared_cell"}))


def _why_not(found: Disparity, sources: Sources, protected: PublicCounts) -> str:
    labels = {*found.cell.items(), *(found.compared_cell or {}).items()}
    if min(found.people, found.compared_people) < sources.smallest:
        return f"it rests on fewer than {sources.smallest} people"
    if labels & sources.own_words:
        return "its label could be one person’s own words"
    if labels & sources.unnamed:
        return "its label would identify people in the Local Law 144 summary"
    if protected.held_back(found.stage, found.metric).any():
        return "it does not hold while small changes since the last brief are held back"
    return "it does not hold once the outcomes of small groups are protected"


def protected_bounds(release: Release, rates: pd.DataFrame) -> pd.DataFrame:
    """List each small count of passes or rejections, with the range that its row leaves open."""
    smallest, rows = release.smallest, []
    rates = rates[(rates["metric"] == "selection") & rates["stage"].isin(release.stages)]
    least = np.minimum(rates["numerator"], rates["denominator"] - rates["numerator"])
    published = {
        (stage, *row.cell.items()): row.rate
        for stage in release.stages
        for row in release.rows(stage, "selection")
    }
    for rate in records(rates[(rates["denominator"] > 0) & (least < smallest)]):
        cell = {group: rate[group] for group in view_groups(rate["view"])}
        band, size = published.get((rate["stage"], *cell.items())), rate["denominator"]
        low, high = (band.percent.at_least, band.percent.under) if band else (0, 100)
        low, high = -(-low * size // 100), (high * size - (high < 100)) // 100
        for measure, count, *ends in (
            ("selected", rate["numerator"], low, high),
            ("rejected", size - rate["numerator"], size - high, size - low),
        ):
            where = (0, rate["stage"], view_name(cell), cell_name(cell.values()))
            status = "in a band" if band else "not published"
            rows += [(*where, measure, count, *ends, status)] * (count < smallest)
    columns = ["release", "stage", "view", "cell", "measure", "count", "low", "high", "status"]
    return pd.DataFrame(rows, columns=columns)
