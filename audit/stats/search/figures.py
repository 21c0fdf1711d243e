"""Give a cause its description and its one set of figures."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Final

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import log_ndtr

from audit.cells import OVERALL, SPARSE_BELOW, is_unknown
from audit.stats.counts import MEASURES
from audit.stats.four_fifths import estimate_is_below
from audit.stats.persons import people_in
from audit.stats.proportions import divide
from audit.stats.reference import can_be_reference
from audit.stats.search.allowance import Rival
from audit.stats.search.causes import Cause, overlap, owes_to_survivors
from audit.stats.search.parts import beyond_its_labels
from audit.stats.search.results import (
    Comparison,
    Concentration,
    Description,
    Disparity,
    Observed,
    finding_id,
)
from audit.stats.search.scan import Candidate, Evidence, Scan
from audit.stats.two_rates import Z_95
from audit.stats.within.estimates import Gaps
from audit.stats.within.ledger import Ledger
from audit.stats.within.observed import observed_rates, sum_by_stage
from audit.stats.within.tables import tables_of

_MOST_ALTERNATIVES: Final = 3


def describe(
    causes: Sequence[Cause],
    scans: Sequence[Scan],
    trusting: bool,
    concentrated: Mapping[tuple[int, int, int], list[Concentration]] | None = None,
) -> list[Disparity]:
    """Make one finding of the causes that are about the same people. Large gaps come first."""
    merged: dict[tuple[int, int, int], list[Cause]] = {}
    for cause in causes:
        merged.setdefault(cause.who, []).append(cause)
    found = []
    for same in merged.values():
        alternatives = [
            description_of(other.scan, other.candidate)
            for other in {one.who: one for one in reversed(same[0].close)}.values()
            if other.who not in merged and overlap(other, same[0])
        ][::-1][:_MOST_ALTERNATIVES]
        more = {
            "against_survivors": all(owes_to_survivors(one, causes) for one in same),
            "concentrated": (concentrated or {}).get(same[0].who, []),
        }
        found.append(_finding(same, scans, trusting, alternatives).model_copy(update=more))
    spans = [(one.id, (one.since or "", one.until or "")) for one in found]
    for at, one in enumerate(found):
        later = sum(name == one.id and span < spans[at][1] for name, span in spans)
        name = finding_id(one.stage, one.metric, one.cell, one.unit, later)
        found[at] = one.model_copy(update={"id": name})
    return sorted(found, key=_weakness)


def _weakness(found: Disparity) -> tuple[bool, bool, float, float]:
    # Past one in a million, more evidence says only that the cell is big.
    evidence = max(found.p_adjusted, 1e-6)
    return found.against_survivors, found.gap_size != "large", evidence, found.ratio


def _finding(
    same: Sequence[Cause], scans: Sequence[Scan], trusting: bool, alternatives: list[Description]
) -> Disparity:
    lead = next((cause for cause in same if cause.is_declared), same[0])
    main, candidate = lead.scan, lead.candidate
    stages = {cause.scan.stage for cause in same}
    # A question's stage is added after the search, and does not make a funnel of another.
    main = _leading(main, candidate, {one.scan.stage for one in same if one.score} or stages, scans)
    candidate = candidate if lead.is_declared else _plainest(main, candidate, trusting)
    description = description_of(main, candidate)

    def rates() -> Iterator[Comparison]:
        summed = observed_sums(main, candidate)
        for scan in sorted(scans, key=lambda scan: scan is not main):
            # The best cell may be another for this rate, and then its evidence is no use here.
            comparable = description_of(scan, candidate).compared_cell == description.compared_cell
            weighed = scan.alone(candidate, trusting) if comparable else Evidence(0, 1)
            is_its_own = scan.stage in stages or OVERALL in (scan.stage, *stages)
            if figures := compare(scan, candidate, main.sides(candidate), summed):
                if weighed.holds and candidate not in scan.declared:
                    figures["ratio_high"] **= _left_after_picking(weighed, figures["ratio_high"])
                supported = weighed.holds and is_its_own
                yield Comparison(**figures, p_adjusted=weighed.p_adjusted, supported=supported)

    first, *others = rates()
    ledger, cell = main.ledger, description.cell
    may_be_masked = len(cell) > 1 and first.gap_size == "large" and not description.is_local
    return Disparity(
        **(dict(description) | dict(first)),
        **_beyond_parts(main, candidate, first),
        id=finding_id(main.stage, main.metric, cell, description.unit),
        evidence=[first, *others],
        alternatives=alternatives,
        declared=lead.is_declared,
        within_strata=bool(ledger.job.any()),
        sparse=min(first.people, first.observed.denominator) < SPARSE_BELOW,
        masked=may_be_masked and all(_passes_alone(ledger, main.stage, *x) for x in cell.items()),
    )


def _left_after_picking(evidence: Evidence, high: float) -> float:
    """Give the share of an interval's distance from parity that is left, allowing for the search.

    A finding is told only if it passes a threshold, so a marginal one was lucky. The true gap is
    bounded from a normal curve cut off at that threshold. It is never put at less than the margin
    over the threshold, which holds for all candidates at once.
    """
    z, margin = evidence.z, max(evidence.margin, 1e-3)

    def tail_less_its_share(mean: float) -> float:
        return float(log_ndtr(mean - z) - log_ndtr(mean - z + margin) - np.log(0.025))

    if high >= 1 or margin >= z - Z_95 or tail_less_its_share(z - Z_95) <= 0:
        return 1
    is_at_the_margin = tail_less_its_share(margin) >= 0
    least = margin if is_at_the_margin else brentq(tail_less_its_share, margin, z - Z_95)
    return float(least / (z - Z_95))


def _beyond_parts(scan: Scan, candidate: Candidate, rate: Comparison) -> dict[str, Any]:
    if not (extra := beyond_its_labels(scan, candidate)):
        return {}
    # It shares the luck of the ratio that was picked.
    luck = rate.ratio_high / Gaps(scan.tables_for(candidate)).interval[1][0]
    figures = {"": extra.ratio, "_low": extra.low, "_high": extra.high * luck}
    return {f"beyond_parts{end}": value for end, value in figures.items()}


def _leading(best: Scan, candidate: Candidate, stages: set[str], scans: Sequence[Scan]) -> Scan:
    """Lead with selection if it shows the gap as well, and with the funnel for several stages."""
    wanted = (OVERALL if len(stages) > 1 else best.stage, "selection")
    for scan in scans:
        if (scan.stage, scan.metric) == wanted and best.metric != "false_negative":
            own = scan.alone(candidate)
            if own.holds and (len(stages) > 1 or own.z > 0.9 * best.alone(candidate).z):
                return scan
    return best


def observed_sums(scan: Scan, candidate: Candidate) -> list[dict[str, pd.DataFrame]]:
    """Sum each side of a candidate at each stage, with its people counted in its scope."""
    ledger = scan.places.alone(candidate.place, candidate.span)
    return [sum_by_stage(ledger, side) for side in scan.sides(candidate)]


def compare(
    scan: Scan,
    candidate: Candidate,
    sides: Sequence[np.ndarray],
    summed: Sequence[dict[str, pd.DataFrame]],
) -> dict[str, Any] | None:
    """Give a comparison's figures for one rate, or None if it has no ratio."""
    stage, metric, trials = scan.stage, scan.metric, scan.trials_for(candidate)
    gaps = Gaps(tables_of(trials, *sides))
    own, other = (observed_rates(side, stage, metric).iloc[0] for side in summed)
    if np.isnan([gaps.ratio[0], own["rate"], other["rate"]]).any():
        return None
    first = scan.ledger.stages[0] if stage == OVERALL else stage
    people = [int(np.ceil(people_in(side[first], metric)[0] - 0.01)) for side in summed]
    everyone = np.bincount(trials.stage, trials.size * sides[0][trials.row]).max()
    low, high = np.nan_to_num(gaps.interval)[:, 0]
    return {
        **{"stage": stage, "metric": metric, "people": people[0], "compared_people": people[1]},
        **{"observed": Observed(**own), "compared": Observed(**other)},
        **{"ratio": gaps.ratio[0], "ratio_low": low, "ratio_high": high},
        **{"z": np.nan_to_num(gaps.z[0]), "shortfall": gaps.shortfall[0]},
        "share_compared": np.nan_to_num(divide(gaps.compared[0], everyone)).clip(0, 1),
        "gap_size": str(gaps.size(metric)[0]),
    }


def _plainest(scan: Scan, candidate: Candidate, trusting: bool) -> Candidate:
    """Keep to everyone else, unless they are so harmed too that a large gap looks moderate."""
    rivals = [Rival.EVERYONE_ELSE] if candidate.is_local else list(scan.tables)
    options = [candidate._replace(rival=rival) for rival in rivals]
    first, *others = [one for one in options if scan.alone(one, trusting).holds]
    plain = Gaps(scan.tables_for(first))
    for other in others if plain.size(scan.metric)[0] != "large" else ():
        gaps = Gaps(scan.tables_for(other))
        # The best of many cells is high partly by luck.
        is_fair = other.rival is Rival.REFERENCE or gaps.interval[1][0] < plain.ratio[0]
        if gaps.size(scan.metric)[0] == "large" and is_fair:
            return other
    return first


def description_of(scan: Scan, candidate: Candidate) -> Description:
    subjects, places = scan.subjects, scan.places
    rivals = scan.rivals.get(candidate.rival)
    rival = candidate.named if rivals is None else rivals[subjects.view[candidate.subject]]
    since, until = places.dates(candidate.span)
    return Description(
        stage=scan.stage,
        cell=subjects.cells[candidate.subject],
        unit=places.units[candidate.place],
        since=since,
        until=until,
        compared_cell=subjects.cells[rival] if rival >= 0 else None,
    )


def _passes_alone(ledger: Ledger, stage: str, group: str, label: str) -> bool:
    """Whether a check of one group's impact ratios would have passed a label."""
    levels, shown = ledger.values([group], ledger.cell)[group], ledger.taxonomy.shown(group)
    holders = np.array([np.isin(levels, held) for held in shown.values()])
    stages = {
        name: pd.DataFrame(holders @ sums, columns=list(MEASURES))
        for name, sums in ledger.by_cell.items()
    }
    labels, rates = pd.Series(list(shown)), observed_rates(stages, stage, "selection")
    known = ~labels.map(is_unknown).astype(bool) & rates["rate"].notna()
    top = rates["rate"][can_be_reference(rates["denominator"], known, False)].max()
    own = rates["rate"][labels == label].iloc[0]
    return bool(top > 0 and own >= 0 and not estimate_is_below(own / top))
