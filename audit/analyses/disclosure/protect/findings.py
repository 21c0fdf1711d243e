"""Put the findings of the protected search in bands and words."""

from collections.abc import Iterator
from typing import Final

from audit.analyses.disclosure.protect.bands import opened, percent_band, rate_band
from audit.analyses.disclosure.protect.counts import ProtectedCounts, Range
from audit.analyses.disclosure.protect.ranges import PublicCounts
from audit.analyses.disclosure.release import Cell, Finding, PublicMeasure, Ratio, Retest
from audit.analyses.disclosure.sources import Sources
from audit.cells import OVERALL, SPARSE_BELOW
from audit.stats.search.results import Comparison, Disparity

_UNDER: Final[dict[Ratio, float]] = {"half": 0.5, "four-fifths": 0.8}
_OVER: Final[dict[Ratio, float]] = {"three times": 3, "twice": 2, "one and a half": 1.5}
# Where the ratio of the totals is further than this from that within jobs, they would mislead.
_MIX: Final = 0.15


def public_findings(
    sources: Sources, protected: PublicCounts, findings: list[Disparity]
) -> Iterator[tuple[Disparity, Finding]]:
    may_retest = True
    for found in findings:
        if not sources.may_name(found.cell, found.compared_cell):
            continue
        sides = found.sides(sources.counts, sources.taxonomy)
        measures = []
        for rate in (
            found,
            *(r for r in found.evidence[1:] if r.supported and r.stage == found.stage),
        ):
            own, others = protected.sides_of(found, rate.metric)
            if min(own.people, others.people) >= protected.smallest:
                measures.append(_measure(rate, own, others, protected.smallest))
        if measures and measures[0].metric == found.metric:
            # One re-test only: two in nested cells could be subtracted.
            # The ablation is of today's records, so it would show what the counts hold back.
            is_carried = (protected.held_back(OVERALL, "advancement") @ sides[0]).any()
            retest = _retest(sources, found, measures) if may_retest and not is_carried else None
            may_retest &= retest is None
            placed = sources.placed(found)
            public = Finding(
                **placed,
                id=None if placed["in_unnamed_unit"] else found.id,
                against=found.compared_cell,
                against_survivors=found.against_survivors,
                concentrated=bool(found.concentrated),
                measures=measures,
                retest=retest,
                alternatives=list(_alternatives(sources, protected, found)),
            )
            yield found, public


def is_near(exact: Disparity, public: Disparity) -> bool:
    """Whether they are about some of the same people, at a stage and in a place that they share."""
    is_nested = (
        exact.cell.items() <= public.cell.items() or public.cell.items() <= exact.cell.items()
    )
    is_nested |= any(exact.cell == other.cell for other in public.alternatives)
    at_stage = OVERALL in (exact.stage, public.stage) or public.stage in exact.stages
    return is_nested and at_stage and exact.unit | public.unit == public.unit | exact.unit


def _alternatives(sources: Sources, protected: ProtectedCounts, found: Disparity) -> Iterator[Cell]:
    """A sparse group is left out, as a near tie would narrow down how many of it passed."""
    for other in found.alternatives:
        if all(getattr(other, x) == getattr(found, x) for x in ("stage", "unit", "since", "until")):
            people = protected.sides_of(other, found.metric)[0].people
            if people >= max(SPARSE_BELOW, sources.smallest) and sources.may_name(other.cell):
                yield other.cell


def _measure(rate: Comparison, own: Range, others: Range, smallest: int) -> PublicMeasure:
    """Choose the strongest ratio that holds within jobs, and for every value left open."""
    passing, other_passing = own.rate, others.rate
    if rate.metric == "false_negative":
        passing, other_passing = 1 - own.rate, 1 - others.rate
        # Their competitors' rate, were they in the same jobs, can be above that of all the others.
        competitors = max(others.low, 1 - (1 - own.low) / max(rate.ratio, 1e-9))
        holds = [name for name, times in _OVER.items() if own.low > times * competitors]
        holds = [name for name in holds if own.low > _OVER[name] * others.high]
    else:
        # Were all who are set aside to pass.
        known = own.applications / own.most_applications
        most = max(
            rate.ratio * own.high / max(own.rate, 1e-9) * others.rate,
            rate.ratio * known * others.rate + 1 - known,
        )
        holds = [name for name, share in _UNDER.items() if most < share * others.low]
    is_fair = passing < other_passing and abs(passing / other_passing - rate.ratio) <= _MIX
    return PublicMeasure(
        metric=rate.metric,
        rate=rate_band(opened(own, rate.metric), smallest),
        others=rate_band(others, smallest).percent if is_fair else None,
        ratio=next(iter(holds), None),
    )


def _retest(sources: Sources, found: Disparity, measures: list[PublicMeasure]) -> Retest | None:
    """A start is no part of an id, so the traced finding may have had another."""
    if (
        not (ablation := sources.ablation)
        or found.id not in ablation.rates
        or found.since
        or found.until
    ):
        return None
    metric, rate = ablation.rates[found.id]
    for before in (measure.rate for measure in measures if measure.metric == metric):
        after = percent_band(rate, rate, before.people.at_least, sources.smallest)
        if after.at_least >= before.percent.under or after.under <= before.percent.at_least:
            return Retest(
                metric=metric, proxies=ablation.proxies, surrogate=ablation.surrogate, after=after
            )
    return None
