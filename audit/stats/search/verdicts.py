"""Give every cell one comparison, a verdict, and the finding that explains its gap."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from audit.cells import OVERALL, cell_name, view_name
from audit.stats.counts import MEASURES
from audit.stats.proportions import divide
from audit.stats.search.allowance import FALSE_ALARM_RATE, Rival
from audit.stats.search.clearing import IN_SOME_UNITS, Clearing, give_verdicts
from audit.stats.search.power import detectable_share, growth_needed
from audit.stats.search.results import Description, Disparity, Observed
from audit.stats.search.scan import Candidate, Scan, candidates_in
from audit.stats.within.estimates import Gaps
from audit.stats.within.observed import observed_rates


def judge_cells(
    scan: Scan, totals: Scan, findings: Sequence[Disparity], suspected: Sequence[Description]
) -> pd.DataFrame:
    """Give a row for each cell that holds anyone, over the whole audit.

    Args:
        scan: The rate.
        totals: The same, ignoring jobs.
        findings: The audit's findings.
        suspected: Cells whose gap may be concentrated, though it is no finding.
    """
    subjects, everyone = scan.subjects, np.arange(len(scan.subjects))
    gaps = {rival: scan.against(rival) for rival in scan.tables}
    plain, crude = gaps[Rival.EVERYONE_ELSE], totals.against(Rival.EVERYONE_ELSE)
    clearing = Clearing(scan)
    lowest, highest = clearing.unanswered

    p, holds, doubted = _weigh(scan)
    rival = holds.argmax(axis=0)
    own = np.full(len(subjects), None)
    for finding in reversed(findings):
        if any(r.supported and _is_of(scan, r.stage, r.metric) for r in finding.evidence):
            own[subject := subjects.find(finding.cell)] = finding.id
            for kind, cells in scan.rivals.items():
                if cells[subjects.view[subject]] == subjects.find(finding.compared_cell) >= 0:
                    rival[subject] = kind
    figures = pd.concat({int(kind): _figures(scan, kind, each) for kind, each in gaps.items()})
    table = figures.loc[list(zip(rival, everyone, strict=True))].reset_index(drop=True)

    explained_by, inside = _explain(scan, plain, holds.any(axis=0), findings)
    behind = holds.any(axis=0) | pd.notna(own) | (inside & (plain.interval[1] < 1))
    is_scattered = clearing.is_cleared & _within_scattered(scan, findings, suspected)
    obstacle = np.where(is_scattered, IN_SOME_UNITS, clearing.obstacle)
    verdict = give_verdicts(behind, doubted, clearing.is_cleared & ~is_scattered)
    is_open = (verdict == "cannot_tell") & subjects.known & (obstacle != "")
    table = table.assign(
        verdict=verdict,
        explained_by=pd.array(np.where(pd.notna(own), own, explained_by), "str"),
        finding_id=pd.array(own, "str"),
        not_cleared_because=pd.array(np.where(is_open, obstacle, np.array(None)), "str"),
        retention_ratio=np.where(
            subjects.known & (clearing.retention < 1), clearing.retention, np.nan
        ),
        p_adjusted=np.where(subjects.known & table["z"].notna(), p[rival, everyone], np.nan),
        totals_ratio=crude.ratio,
        job_mix_ratio=divide(crude.ratio, plain.ratio),
        share_compared=scan.share_compared,
        unanswered_low=np.where(subjects.known, table["ratio"] * lowest, np.nan),
        unanswered_high=np.where(subjects.known, table["ratio"] * highest, np.nan),
    )
    table["gap_size"] = table["gap_size"].where(table["p_adjusted"] <= FALSE_ALARM_RATE)
    labels = pd.DataFrame(subjects.cells, columns=list(scan.ledger.taxonomy.groups), dtype="str")
    views = np.array([view_name(view) for view in subjects.views])[subjects.view]
    keys = labels.assign(stage=scan.stage, metric=scan.metric, view=views)
    plan = _plan(scan, plain, subjects.known & ~behind, verdict == "no_large_gap")
    return pd.concat([keys, table, plan], axis=1)


def _within_scattered(
    scan: Scan, findings: Sequence[Disparity], suspected: Sequence[Description]
) -> np.ndarray:
    """Flag the cells whose people all belong to one with a gap in some units, which totals hide."""
    scattered = [(one.stage, found.cell) for found in findings for one in found.concentrated]
    scattered += [(one.stage, one.cell) for one in suspected]
    cells = [cell.items() for stage, cell in scattered if scan.stage in (stage, OVERALL)]
    return np.array([any(x <= own.items() for x in cells) for own in scan.subjects.cells], bool)


def _is_of(scan: Scan, stage: str, metric: str) -> bool:
    return (scan.stage, scan.metric) == (stage, metric)


def _weigh(scan: Scan) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give adjusted p and whether it holds, by rival, and what holds only if labels are true."""
    p = np.ones((len(Rival), len(scan.subjects)))
    holds, doubted = np.zeros(p.shape, bool), np.zeros(len(scan.subjects), bool)
    asked = [one for one in scan.declared if not one.is_local and one.rival in scan.tables]
    hopeful = candidates_in(scan.hopeful.query("place == 0 and span == 0"))
    for candidate in [*hopeful, *asked, *scan.admitted]:
        at, weighed = (candidate.rival, candidate.subject), scan.alone(candidate)
        p[at], holds[at] = weighed.p_adjusted, weighed.holds
        if len(scan.trials) > 1:
            doubted[candidate.subject] |= scan.alone(candidate, trusting=True).holds
    return p, holds, doubted


def _figures(scan: Scan, rival: Rival, gaps: Gaps) -> pd.DataFrame:
    compared = _compared_rates(scan, scan.pools[rival])[list(Observed.model_fields)]
    names = np.full(len(scan.subjects.views), "everyone else", object)
    for view, cell in enumerate(scan.rivals.get(rival, ())):
        names[view] = cell_name(scan.subjects.cells[cell].values())
    return compared.add_prefix("compared_").assign(
        compared_with=pd.array(names[scan.subjects.view], "str"),
        **{"ratio": gaps.ratio, "ratio_low": gaps.interval[0], "ratio_high": gaps.interval[1]},
        **{"z": gaps.z, "shortfall": gaps.shortfall, "gap_size": gaps.size(scan.metric)},
    )


def _compared_rates(scan: Scan, pools: np.ndarray) -> pd.DataFrame:
    """Give the observed rate of the rest of each subject's pool."""
    subjects, held = scan.subjects, scan.subjects.holders.tocoo()
    held.data = pools[held.row, subjects.view[held.col]].astype(float)
    stages = {
        stage: pd.DataFrame(
            ((pools.T @ sums)[subjects.view] - held.T @ sums).round(6), columns=list(MEASURES)
        )
        for stage, sums in scan.ledger.by_cell.items()
    }
    return observed_rates(stages, scan.stage, scan.metric)


def _explain(
    scan: Scan, gaps: Gaps, holds: np.ndarray, findings: Sequence[Disparity]
) -> tuple[np.ndarray, np.ndarray]:
    """Name the finding that holds most of each cell's shortfall, and flag the cells within one."""
    ledger, subjects, trials = scan.ledger, scan.subjects, scan.trials[0]
    block, size = trials.block, trials.size
    usual = np.nan_to_num(
        divide(np.bincount(block, trials.sums.selected), np.bincount(block, size))
    )
    short, cell = (
        trials.weight * (size * usual[block] - trials.sums.selected),
        ledger.cell[trials.row],
    )
    whole = subjects.totals(cell, short)
    is_low = (gaps.ratio < 1) | holds
    named, most = np.full(len(subjects), None), np.full(len(subjects), -np.inf)
    inside, is_akin = np.zeros((2, len(subjects)), bool)
    for finding in findings:
        stages = [OVERALL] if finding.stage == OVERALL else finding.stages
        rows = np.any([ledger.at(stage) for stage in stages], axis=0)
        rows &= finding.sides(ledger.counts, ledger.taxonomy)[0]
        part = subjects.totals(cell, short * rows[trials.row])
        within = np.array([finding.cell.items() <= each.items() for each in subjects.cells])
        akin = np.array([bool(finding.cell.items() & each.items()) for each in subjects.cells])
        # At the whole funnel or over all places, a small part must not speak for the rest.
        is_most = (2 * part >= whole) & (part > 0) & akin & (within | (gaps.interval[1] < 1))
        lags = any(_is_of(scan, r.stage, r.metric) and r.ratio_high < 1 for r in finding.evidence)
        is_most &= lags or finding.stage != OVERALL
        # Being left undecided says nothing of how the decided fared.
        is_most &= lags or finding.metrics != ["advancement"]
        # A finding that shares no label with a cell explains it only if no other can.
        is_better = np.where(akin == is_akin, part > most + 1e-9, akin)
        explains = is_low & subjects.known & is_better & (holds | is_most)
        explains &= subjects.totals(cell, rows[trials.row]) > 0
        named[explains], most[explains] = finding.id, part[explains]
        is_akin[explains] = akin[explains]
        inside |= explains & within & (lags and not finding.is_local)
    return named, inside


def _plan(scan: Scan, gaps: Gaps, open_: np.ndarray, cleared: np.ndarray) -> pd.DataFrame:
    """Say what could have been found, and by what factor the data must grow to settle a gap."""
    at = np.flatnonzero(open_ & (gaps.compared > 0))
    share = np.array([scan.share(Candidate(int(one), 0, 0, Rival.EVERYONE_ELSE)) for one in at])
    # The whole funnel is planned on those who entered it.
    size, other_size = (np.fmax.reduce(side.effective)[at] for side in (gaps.own, gaps.other))
    sides = np.array(
        [gaps.rate[at], size, gaps.other_rate[at], other_size, FALSE_ALARM_RATE * share]
    )
    usable = (np.nan_to_num(sides[[1, 3, 4]]) > 0).all(axis=0) & ~np.isnan(sides).any(axis=0)
    at, sides = at[usable], sides[:, usable]
    wide = (gaps.size(scan.metric) == "large")[at] & ~cleared[at]
    detectable, growth = np.full((2, len(open_)), np.nan)
    detectable[at], growth[at[wide]] = detectable_share(*sides[1:]), growth_needed(*sides[:, wide])
    is_missed = scan.metric == "false_negative"
    return pd.DataFrame(
        {"detectable_rate": 1 - detectable if is_missed else detectable, "growth": growth}
    )
