"""Choose the few descriptions that between them explain every gap that chance cannot.

The best is taken, its people are from then on compared only with each other, and the search is
repeated. A cause must hold on its own as well, so none of this can add a false alarm.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import log
from typing import Final

import numpy as np
import pandas as pd
from scipy.special import ndtr

from audit.cells import OVERALL
from audit.stats.counts import combine
from audit.stats.four_fifths import FOUR_FIFTHS
from audit.stats.search.allowance import FALSE_ALARM_RATE, Rival
from audit.stats.search.scan import Candidate, Evidence, Scan, candidates_in
from audit.stats.within.tables import Tables

MOST_CAUSES: Final = 40
_WEIGHED: Final = 12
_TRIED: Final = 200
_WIDER: Final = 3
_LARGE_SHARE: Final = 0.25
# A description that is at least a seventh as likely as the best fits about as well.
_CLOSE: Final = 2.0
# A stage says more than the whole funnel, so other stages must add about two deviations of theirs.
_FUNNEL_COST: Final = 4.0
# Who was harmed at one stage is the first guess for the next.
_PRIOR_IF_FOUND: Final = 0.05


@dataclass(frozen=True, eq=False)
class Cause:
    scan: Scan
    candidate: Candidate
    score: float
    """The logarithm of its likelihood ratio times its prior."""

    close: Sequence["Cause"] = field(default=())

    @property
    def who(self) -> tuple[int, int, int]:
        """The subject, place and start."""
        return self.candidate[:3]

    @cached_property
    def here(self) -> np.ndarray:
        return self.scan.places.holds(*self.who[1:])

    @cached_property
    def people(self) -> np.ndarray:
        """Flags for its people's rows of the counts, at every stage."""
        held = self.scan.subjects.pools(np.array(self.who[:1]))[self.scan.ledger.cell, 0]
        return np.asarray(held & self.here)

    @cached_property
    def rows(self) -> np.ndarray:
        return np.asarray(self.people & self.scan.ledger.at(self.scan.stage))

    @cached_property
    def spares(self) -> np.ndarray:
        """Flags for the subjects that are also weighed without setting it apart.

        Harm to some people cannot put others behind. Setting a large group apart from those others
        would only leave them nobody to be compared with.
        """
        ledger = self.scan.ledger
        there = ledger.staying[self.here & ledger.at(self.scan.stage)].sum()
        is_large = ledger.staying[self.rows].sum() >= _LARGE_SHARE * there
        return np.asarray(is_large & (self.scan.subjects.totals(ledger.cell, self.rows) == 0))

    def touches(self, scan: Scan) -> bool:
        return self.scan.stage == scan.stage or OVERALL in (self.scan.stage, scan.stage)


class Chooser:
    def __init__(
        self, scans: Sequence[Scan], most: int = MOST_CAUSES, trusting: bool = False
    ) -> None:
        """With `trusting`, labels are taken to have no errors."""
        self._scans = [scan for scan in scans if len(scan.hopeful)]
        self._most, self._trusting = most, trusting
        self._ranked: dict[tuple[object, ...], list[Cause]] = {}

    def choose(self, given: Sequence[Cause] = ()) -> list[Cause]:
        """Give the causes beyond those given."""
        self._given = list(given)
        chosen = self._gather(funnel_last=False)
        if any(cause.scan.stage == OVERALL for cause in chosen):
            # Two causes at different stages can pass for one in the whole funnel.
            chosen = max(chosen, self._gather(funnel_last=True), key=_worth)
        for at in reversed(range(len(chosen)) if len(chosen) > 1 else ()):
            chosen[at] = self._reconsidered(chosen[at], chosen[:at] + chosen[at + 1 :])
        for cause in list(chosen):
            chosen += self._worst_place(cause, chosen)
        for cause in sorted(chosen, key=lambda cause: cause.score):
            if not self._is_needed(cause, [other for other in chosen if other.who != cause.who]):
                chosen.remove(cause)
        return chosen

    def _gather(self, funnel_last: bool) -> list[Cause]:
        chosen: list[Cause] = []
        while len(chosen) < self._most:
            found = {cause.who for cause in chosen}
            options = [
                replace(cause, score=cause.score + _bonus(cause) * (cause.who in found))
                for scan in self._scans
                for cause in self._best(scan, [one for one in chosen if one.touches(scan)])
            ]
            if funnel_last:
                options = [cause for cause in options if cause.scan.stage != OVERALL] or options
            if not options:
                break
            chosen.append(self._look_ahead(options, chosen))
        return chosen

    def _look_ahead(self, options: Sequence[Cause], chosen: Sequence[Cause]) -> Cause:
        """Take the best, unless a wider or narrower one fits better once another follows it.

        The cell where two wide harms meet can outscore each, and so can a blend of two harms.
        """
        best = _pick(options)
        scan, cells = best.scan, best.scan.subjects.cells
        own = cells[best.who[0]].items()
        near = [one for one in options if (one.scan, one.who[1:]) == (scan, best.who[1:])]
        near = sorted(near, key=lambda one: -one.score)
        wider = [one for one in near if cells[one.who[0]].items() < own]
        narrower = [one for one in near if cells[one.who[0]].items() > own]
        others = wider[:_WIDER] + [one for one in narrower[:1] if one.score > best.score / 2]
        earlier = [one for one in chosen if one.touches(scan)]

        def with_the_next(cause: Cause) -> float:
            following = self._best(scan, [*earlier, cause])
            return cause.score + max((one.score for one in following), default=0)

        return max([best, *others], key=with_the_next) if others else best

    def _reconsidered(self, cause: Cause, others: Sequence[Cause]) -> Cause:
        """Describe a cause again, now that those found after it are known."""
        others = [other for other in others if other.touches(cause.scan)]
        if any(other.who == cause.who or _is_within(cause, other) for other in others):
            return cause
        taken = {other.who for other in others}
        options = [one for one in self._best(cause.scan, others) if one.who not in taken]
        options = [one for one in options if overlap(one, cause)]
        return best if options and (best := _pick(options)).who != cause.who else cause

    def _best(self, scan: Scan, chosen: Sequence[Cause]) -> list[Cause]:
        key = (scan, *((cause.scan, cause.who) for cause in chosen))
        if key not in self._ranked:
            causes, rows = [*self._given, *chosen], scan.hopeful
            found = list(self._rank(scan, rows, [cause.rows for cause in causes]))
            spared = np.array([cause.spares[rows["subject"]] for cause in causes], int)
            if spared.any():
                some = spared.any(axis=0)
                for _, part in rows[some].groupby(combine(spared[:, some])):
                    found += self._rank(scan, part, _apart(causes, part["subject"].iloc[0]))
            self._ranked[key] = found
        return self._ranked[key]

    def _rank(self, scan: Scan, rows: pd.DataFrame, apart: list[np.ndarray]) -> Iterator[Cause]:
        """Give the best of some candidates, with some causes' rows set apart."""
        rivals = [Rival(rival) for rival in rows["rival"].unique()]
        tables = scan.apart_from(apart, rows["subject"].unique(), rivals)
        if apart:
            left = {int(r): scan.roughly(tables[r][0], r)[["z", "slight"]] for r in rivals}
            rows = rows.drop(columns=["z", "slight"]).join(pd.concat(left), ["rival", "number"])
        rows = rows[(rows["z"] > 1) & rows["slight"].eq(False)]
        order = np.argsort(-(rows["z"] ** 2 / 2 + np.log(rows["prior"])).to_numpy(), kind="stable")
        held = 0
        for tried, candidate in enumerate(candidates_in(rows.iloc[order[:_TRIED]])):
            if held and tried >= _WEIGHED:
                return
            if (alone := scan.alone(candidate, self._trusting)).holds:
                each = tables[candidate.rival][: 1 if self._trusting else None]
                now = scan.weigh(candidate, each) if apart else alone
                if _stands(now, alone):
                    held += 1
                    yield Cause(scan, candidate, now.z**2 / 2 + log(scan.prior(candidate)))

    def _is_needed(self, cause: Cause, others: Sequence[Cause]) -> bool:
        scan, candidate = cause.scan, cause.candidate
        others = [other for other in others if other.touches(scan)]
        if wider := [other for other in others if _is_within(cause, other)]:
            apart = [other.rows for other in others if other not in wider]
            plain = Rival.EVERYONE_ELSE
            whole = scan.apart_from(apart, np.array([candidate.subject]), [plain])[plain][0]
            return all(_is_worse(cause, other, whole) for other in wider)
        causes, rival = [*self._given, *others], candidate.rival
        for apart in ([one.rows for one in causes], _apart(causes, candidate.subject)):
            tables = scan.apart_from(apart, np.array([candidate.subject]), [rival])[rival]
            now = scan.weigh(candidate, tables[: 1 if self._trusting else None])
            if _stands(now, scan.alone(candidate, self._trusting)):
                return True
        return False

    def _worst_place(self, cause: Cause, chosen: Sequence[Cause]) -> list[Cause]:
        """Look within a cause for a place or time where the same people fare far worse still."""
        scan, rows = cause.scan, cause.scan.hopeful
        if any(_is_within(other, cause) for other in chosen):
            return []
        whole = scan.part(scan.tables[Rival.EVERYONE_ELSE][0], cause.candidate)
        rows = rows[(rows["subject"] == cause.candidate.subject) & (rows["rival"] == 0)]
        rows = rows[rows["variance"] < 0.99 * whole.variance.sum()]
        z = _contrast(
            rows["shortfall"], rows["variance"], -whole.excess.sum(), whole.variance.sum()
        )
        rows = rows.assign(score=z**2 / 2 + np.log(rows["prior"]))[z > 2].nlargest(
            _WEIGHED, "score"
        )
        for candidate, score in zip(candidates_in(rows), rows["score"], strict=True):
            local = Cause(scan, candidate, score)
            holds = _is_within(local, cause) and scan.alone(candidate, self._trusting).holds
            if holds and _is_worse(local, cause, whole):
                return [local]
        return []


def owes_to_survivors(cause: Cause, causes: Sequence[Cause]) -> bool:
    """Whether it is behind only people who got past a harsher stage, and may be stronger for it."""
    scan, (subject, *_, rival) = cause.scan, cause.candidate
    stages = scan.ledger.stages
    before = stages[: stages.index(scan.stage)] if scan.stage in stages else []
    apart = [
        other.people
        for other in causes
        if other.scan.stage in before and not (other.people & cause.people).any()
    ]
    if not apart:
        return False
    tables = scan.apart_from(apart, np.array([subject]), [rival])[rival]
    return scan.weigh(cause.candidate, tables).z < scan.alone(cause.candidate).z / 2


def overlap(one: Cause, other: Cause) -> bool:
    """Whether at least half of the smaller cause's applications are in the larger."""
    size = one.scan.ledger.staying
    shared = size[one.rows & other.rows].sum()
    return bool(2 * shared >= min(size[one.rows].sum(), size[other.rows].sum()))


def _apart(causes: Sequence[Cause], subject: int) -> list[np.ndarray]:
    return [cause.rows for cause in causes if not cause.spares[subject]]


def _pick(options: Sequence[Cause]) -> Cause:
    best, *rest = sorted(options, key=lambda cause: -cause.score)
    return replace(best, close=[one for one in rest if one.score > best.score - _CLOSE])


def _worth(causes: Sequence[Cause]) -> float:
    return sum(cause.score - _FUNNEL_COST * (cause.scan.stage == OVERALL) for cause in causes)


def _bonus(cause: Cause) -> float:
    return max(log(_PRIOR_IF_FOUND / cause.scan.prior(cause.candidate)), 0)


def _stands(now: Evidence, alone: Evidence) -> bool:
    """Losing a few competitors to another cause does not explain a gap that only just held."""
    return now.holds or (now.z > 0.9 * alone.z and not now.is_barred)


def _is_within(cause: Cause, other: Cause) -> bool:
    """Whether it is about the same people as another, in part of the other's place and time."""
    same = cause.candidate.subject == other.candidate.subject and cause.who != other.who
    return same and cause.touches(other.scan) and not (cause.here & ~other.here).any()


def _is_worse(local: Cause, wide: Cause, tables: Tables) -> bool:
    """Whether the gap is both clearly and much wider there than in the rest of a wider cause."""
    scan = local.scan
    whole = scan.part(tables, wide.candidate)
    own, rest = (whole.take(local.here[whole.row] == side) for side in (True, False))
    if not (own.variance.any() and rest.variance.any()):
        return False
    z = _contrast(-own.excess.sum(), own.variance.sum(), -whole.excess.sum(), whole.variance.sum())
    is_clear = ndtr(-z) <= FALSE_ALARM_RATE * scan.share(local.candidate)
    return bool(is_clear and scan.gaps(own).ratio[0] < FOUR_FIFTHS * scan.gaps(rest).ratio[0])


def _contrast(
    shortfall: np.ndarray, variance: np.ndarray, all_shortfall: float, all_variance: float
) -> np.ndarray:
    """Give the standard deviations by which a part's shortfall exceeds its share of the whole."""
    share = variance / all_variance
    return np.asarray((shortfall - share * all_shortfall) / np.sqrt(variance * (1 - share)))
