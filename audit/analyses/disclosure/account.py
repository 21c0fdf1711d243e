"""Set the release beside the exact results, to tell the auditor what it leaves out."""

import numpy as np
import pandas as pd

from audit.analyses.disclosure.artifacts import DisclosureCheck, Untold
from audit.analyses.disclosure.protect.carrying import Carrier
from audit.analyses.disclosure.protect.counts import ProtectedCounts
from audit.analyses.disclosure.release import Finding, Release
from audit.analyses.disclosure.sources import Sources
from audit.analyses.disclosure.statutory import exposed_by
from audit.cells import OVERALL, cell_name, view_groups, view_name
from audit.stats.search.results import Disparity


def account_for(
    release: Release, findings: list[Disparity], sources: Sources, protected: ProtectedCounts
) -> DisclosureCheck:
    carrier, told, untold = Carrier(sources), {}, []
    public = list(enumerate(release.findings, 1))
    for number, found in enumerate(findings, 1):
        if same := [n for n, one in public if _is_same(found, one)]:
            told[found.id] = same[0]
            continue
        near = [
            (one.cell != found.cell, found.cell not in one.alternatives, n)
            for n, one in public
            if _is_near(found, one)
        ]
        reason, within = _why_not(found, sources, carrier), min(near)[-1] if near else None
        untold.append(Untold(id=found.id, number=number, reason=reason, told_within=within))
    reached = protected.ranges(protected.stages[0], "advancement").at(0)
    exposed = exposed_by(sources.ll144, sources.smallest) if sources.ll144 else []
    return DisclosureCheck(
        told=told,
        untold=untold,
        only_public=[n for n, one in public if not any(_is_near(f, one) for f in findings)],
        people=int(protected.sizes(protected.stages[0])[0]),
        spoken_for=int(reached.people),
        carried=sum(
            carrier.holds(table.stage, table.metric, row.cell)
            for table in release.tables
            for row in table.rows
        ),
        exposed_by_ll144=[one.words for one in exposed],
        unnamed_for_ll144=sorted(label for _, label in sources.unnamed),
        ll144_reissued=bool(sources.ll144 and carrier.earlier and carrier.earlier.ll144),
    )


def _is_same(found: Disparity, public: Finding) -> bool:
    since = public.since and public.since.isoformat()
    where = (found.stage, found.cell, found.unit, found.since)
    return where == (public.stage, public.cell, public.units, since)


def _is_near(found: Disparity, public: Finding) -> bool:
    """Whether they are about some of the same people, at a stage and in a place that they share."""
    is_nested = (
        found.cell.items() <= public.cell.items() or public.cell.items() <= found.cell.items()
    )
    is_nested |= found.cell in public.alternatives
    at_stage = OVERALL in (found.stage, public.stage) or public.stage in found.stages
    return is_nested and at_stage and found.unit | public.units == public.units | found.unit


def _why_not(found: Disparity, sources: Sources, carrier: Carrier) -> str:
    if min(found.people, found.compared_people) < sources.smallest:
        return f"it rests on fewer than {sources.smallest} people"
    if not sources.may_name(found.cell, found.compared_cell):
        return "its label would identify people in the Local Law 144 summary"
    if carrier.holds(found.stage, found.metric, found.cell, True, found.unit):
        return "too few people have changed since the last brief"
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
    for rate in rates[(rates["denominator"] > 0) & (least < smallest)].to_dict("records"):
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
