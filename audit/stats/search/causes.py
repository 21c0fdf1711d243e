"""Choose the few descriptions that between them explain every gap that chance cannot.

The best is taken, its people are from then on compared only with each other, and the search is
repeated. A cause must hold on its own as well, so none of this can add a false alarm.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from math import log
from typing import Final

import numpy as np
import pandas as pd
from scipy.special import ndtr

from audit.cells import OVERALL
from audit.stats.codes import combine
from audit.stats.four_fifths import FOUR_FIFTHS
from audit.stats.search.allowance import FALSE_ALARM_RATE, Rival
from audit.stats.search.parts import (
    DIFFERS_Z,
    LABEL_DIFFERS_Z,
    beyond_its_labels,
    contrast,
    standing_out,
    widest,
)
from audit.stats.search.scan import Apart, Candidate, Evidence, Scan, candidates_in
from audit.stats.search.tails import tail_z
from audit.stats.within.beyond import beyond
from audit.stats.within.estimates import SLIGHT_ODDS_RATIO, Gaps
from audit.stats.within.tables import tables_of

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
# A gap has gone if this many standard deviations of it are missing, once a cause is set apart.
_GONE_Z: Final = 2.5


@dataclass(frozen=True, eq=False)
class Cause:
    scan: Scan
    candidate: Candidate
    score: float
    """The logarithm of its likelihood ratio times its prior."""

    is_slight: bool = False
    """A slight gap is no finding. It is a cause so that none of its parts is blamed for it."""

    close: Sequence["Cause"] = field(default=())

    @property
    def who(self) -> tuple[int, int, int]:
        """The subject, place and span."""
        return self.candidate[:3]

    @property
    def cell(self) -> dict[str, str]:
        return self.scan.subjects.cells[self.candidate.subject]

    @property
    def is_declared(self) -> bool:
        return self.candidate in self.scan.declared

    @cached_property
    def here(self) -> np.ndarray:
        return self.scan.places.holds(*self.who[1:])

    @cached_property
    def people(self) -> np.ndarray:
        """Flags for its people's rows of the counts, at every stage."""
        held = self.scan.subjects.holding(self.candidate.subject)[self.scan.ledger.cell]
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
        if self.is_slight:
            return self.scan is scan
        return self.scan.stage == scan.stage or OVERALL in (self.scan.stage, scan.stage)


class Chooser:
    def __init__(
        self, scans: Sequence[Scan], most: int = MOST_CAUSES, trusting: bool = False
    ) -> None:
        """With `trusting`, labels are taken to have no errors."""
        self._scans = [scan for scan in scans if len(scan.hopeful) or scan.declared]
        self._most, self._trusting = most, trusting
        self._ranked: dict[tuple[object, ...], list[Cause]] = {}
        self._widened: dict[tuple[object, ...], Candidate] = {}

    def choose(self, given: Sequence[Cause] = ()) -> list[Cause]:
        """Give the causes beyond those given, but for the slight ones."""
        self._given = list(given)
        chosen = self._gather(funnel_last=False)
        if any(cause.scan.stage == OVERALL and not cause.is_slight for cause in chosen):
            # Two causes at different stages can pass for one in the whole funnel.
            chosen = max(chosen, self._gather(funnel_last=True), key=_worth)
        for at in reversed(range(len(chosen)) if len(chosen) > 1 else ()):
            chosen[at] = self._reconsidered(chosen[at], chosen[:at] + chosen[at + 1 :])
        for cause in list(chosen):
            chosen += self._worst_place(cause, chosen)
        for cause in sorted(chosen, key=lambda cause: cause.score):
            if not self._is_needed(cause, [other for other in chosen if other.who != cause.who]):
                chosen.remove(cause)
        while len(chosen) < self._most and (more := self._left_without_rivals(chosen)):
            chosen.append(more)
        chosen = [cause for cause in chosen if not cause.is_slight]
        chosen += self._extra_penalties(chosen)
        return chosen + self._questions_behind(chosen)

    def _gather(self, funnel_last: bool) -> list[Cause]:
        chosen: list[Cause] = []
        while len(chosen) < self._most:
            found = {cause.who for cause in chosen if not cause.is_slight}
            options = [
                replace(cause, score=cause.score + _bonus(cause) * (cause.who in found))
                for scan in self._scans
                for cause in self._best(scan, _touching(chosen, scan))
            ]
            if funnel_last:
                options = [cause for cause in options if cause.scan.stage != OVERALL] or options
            if not options:
                break
            best = self._narrow(self._look_ahead(options, chosen), chosen)
            chosen.append(self._widen(best, chosen))
        return chosen

    def _look_ahead(self, options: Sequence[Cause], chosen: Sequence[Cause]) -> Cause:
        """Take the best, unless a wider or narrower one fits better once another follows it.

        The cell where two wide harms meet can outscore each, and so can a blend of two harms.
        """
        best = _pick(options)
        scan, own = best.scan, best.cell.items()
        near = [one for one in options if (one.scan, one.who[1:]) == (scan, best.who[1:])]
        near = sorted(near, key=lambda one: -one.score)
        wider = [one for one in near if one.cell.items() < own]
        narrower = [one for one in near if one.cell.items() > own]
        others = wider[:_WIDER] + [one for one in narrower[:1] if one.score > best.score / 2]

        def with_the_next(cause: Cause) -> float:
            following = self._best(scan, [*_touching(chosen, scan), cause])
            return cause.score + max((one.score for one in following), default=0)

        return max([best, *others], key=with_the_next) if others else best

    def _narrow(self, cause: Cause, others: Sequence[Cause]) -> Cause:
        """Prefer a part that fits about as well, if it stands out and the rest shows no gap."""
        scan, whole = cause.scan, cause.candidate
        apart = _apart(_touching([*self._given, *others], scan), whole.subject)
        for part in [] if cause.is_declared or cause.is_slight else cause.close:
            is_alike = part.scan is scan and part.candidate[2:] == whole[2:]
            if not is_alike or not part.cell.items() >= cause.cell.items():
                continue
            least = DIFFERS_Z if part.cell == cause.cell else LABEL_DIFFERS_Z
            is_inside = not (part.here & ~cause.here).any()
            if is_inside and standing_out(scan, part.candidate, whole, apart) >= least:
                inside, outside = scan.sides(whole)
                rest = tables_of(scan.trials_for(whole, apart), inside & ~part.people, outside)
                if tail_z(rest) < DIFFERS_Z:
                    return replace(part, close=[cause, *cause.close])
        return cause

    def _widen(self, cause: Cause, others: Sequence[Cause]) -> Cause:
        """Drop each label, place and date that the data do not show to matter."""
        scan, others = cause.scan, _touching([*self._given, *others], cause.scan)
        key = (scan, cause.candidate, *((other.scan, other.who) for other in others))
        if key not in self._widened:
            apart, taken = _apart(others, cause.candidate.subject), {one.who for one in others}
            self._widened[key] = widest(scan, cause.candidate, apart, taken, self._trusting)
        if (wider := self._widened[key]) == cause.candidate:
            return cause
        is_slight = scan.alone(wider, self._trusting).is_slight
        return Cause(scan, wider, cause.score, is_slight, cause.close)

    def _reconsidered(self, cause: Cause, others: Sequence[Cause]) -> Cause:
        """Describe a cause again, now that those found after it are known."""
        others = _touching(others, cause.scan)
        if any(other.who == cause.who or _is_within(cause, other) for other in others):
            return cause
        taken = {other.who for other in others}
        options = [one for one in self._best(cause.scan, others) if one.who not in taken]
        options = [one for one in options if overlap(one, cause)]
        best = self._widen(self._narrow(_pick(options), others), others) if options else cause
        return best if best.who != cause.who else cause

    def _best(self, scan: Scan, chosen: Sequence[Cause]) -> list[Cause]:
        key = (scan, *((cause.scan, cause.who) for cause in chosen))
        if key not in self._ranked:
            causes, rows = [*self._given, *chosen], scan.hopeful
            apart = [cause.rows for cause in causes]
            asked = [one for one in scan.declared if one.rival is Rival.EVERYONE_ELSE]
            found = [*self._rank(scan, rows, apart), *self._standing(scan, asked, apart)]
            spared = np.array([cause.spares[rows["subject"]] for cause in causes], int)
            if spared.any():
                some = spared.any(axis=0)
                for _, part in rows[some].groupby(combine(spared[:, some])):
                    found += self._rank(scan, part, _apart(causes, part["subject"].iloc[0]))
            self._ranked[key] = found
        return self._ranked[key]

    def _rank(self, scan: Scan, rows: pd.DataFrame, apart: Apart) -> Iterator[Cause]:
        """Give the best of some candidates, with some causes' rows set apart."""
        if apart and len(rows):
            rows = scan.still_hopeful(rows, apart)
        return self._standing(scan, _likeliest(rows[rows["z"] > 1], _TRIED), apart)

    def _standing(self, scan: Scan, candidates: list[Candidate], apart: Apart) -> Iterator[Cause]:
        held = 0
        for tried, candidate in enumerate(candidates):
            if held and tried >= _WEIGHED:
                return
            if (alone := scan.alone(candidate, self._trusting)).is_clear:
                now = scan.weigh(candidate, apart, self._trusting) if apart else alone
                if _stands(now, alone):
                    held += 1
                    score = now.z**2 / 2 + log(scan.prior(candidate))
                    yield Cause(scan, candidate, score, alone.is_slight or now.is_slight)

    def _is_needed(self, cause: Cause, others: Sequence[Cause]) -> bool:
        scan, candidate = cause.scan, cause.candidate
        others = _touching(others, scan)
        if wider := [other for other in others if _is_within(cause, other)]:
            apart = [other.rows for other in others if other not in wider]
            return all(_is_worse(cause, other, apart) for other in wider)
        causes, alone = [*self._given, *others], scan.alone(candidate, self._trusting)
        for apart in ([one.rows for one in causes], _apart(causes, candidate.subject)):
            now = scan.weigh(candidate, apart, self._trusting) if apart else alone
            if _stands(now, alone) and (cause.is_slight or not now.is_slight):
                return True
        return False

    def _worst_place(self, cause: Cause, chosen: Sequence[Cause]) -> list[Cause]:
        """Look within a cause for a place or time where the same people fare far worse still."""
        scan, rows = cause.scan, cause.scan.hopeful
        if any(_is_within(other, cause) for other in chosen):
            return []
        whole = scan.tables_for(cause.candidate._replace(rival=Rival.EVERYONE_ELSE)).emphasised()
        variance = whole.variance.sum()
        rows = rows[(rows["subject"] == cause.candidate.subject) & (rows["rival"] == 0)]
        rows = rows[rows["variance"] < 0.99 * variance]
        own = rows["shortfall"], rows["variance"]
        rows = rows.assign(z=contrast(*own, -whole.excess.sum(), variance, rows["variance"]))
        for candidate in _likeliest(rows[rows["z"] > 2], _WEIGHED):
            local = Cause(scan, candidate, cause.score)
            holds = _is_within(local, cause) and scan.alone(candidate, self._trusting).holds
            if holds and _is_worse(local, cause, ()):
                z = standing_out(scan, candidate, cause.candidate, ())
                return [replace(local, score=z**2 / 2 + log(scan.prior(candidate)))]
        return []

    def _left_without_rivals(self, chosen: Sequence[Cause]) -> Cause | None:
        """Find a gap that went only because setting the causes apart left too few to compare.

        In small jobs that soon happens. Everyone is then kept, and the causes are allowed for.
        """
        options = []
        for scan in self._scans:
            causes = _touching([*self._given, *chosen], scan)
            labels = {label for cause in causes for label in cause.cell.items()}
            is_other = np.array([labels.isdisjoint(c.items()) for c in scan.subjects.cells], bool)
            rows = scan.hopeful[is_other[scan.hopeful["subject"]] & bool(causes)]
            for candidate in _likeliest(rows, _WEIGHED):
                if self._outlasts(scan, candidate, causes):
                    score = scan.alone(candidate, self._trusting).z ** 2 / 2
                    options.append(Cause(scan, candidate, score + log(scan.prior(candidate))))
        if not options:
            return None
        best = _pick(options)
        taken = {one.who for one in (*self._given, *chosen)}
        wider = widest(best.scan, best.candidate, (), taken, self._trusting)
        is_slight = best.scan.alone(wider, self._trusting).is_slight
        return best if wider == best.candidate else Cause(best.scan, wider, best.score, is_slight)

    def _outlasts(self, scan: Scan, candidate: Candidate, causes: Sequence[Cause]) -> bool:
        if not (alone := scan.alone(candidate, self._trusting)).holds:
            return False
        facts = [cause.rows for cause in causes]
        now = scan.weigh(candidate, facts, self._trusting)
        if now.z < alone.z * np.sqrt(now.variance / alone.variance) - _GONE_Z:
            return False
        left = beyond(scan.trials_for(candidate), *scan.sides(candidate), facts)
        least = max(FALSE_ALARM_RATE * scan.share(candidate), ndtr(-0.9 * alone.z))
        return bool(left and left.p <= least and left.ratio < 1 / SLIGHT_ODDS_RATIO**0.5)

    def _extra_penalties(self, chosen: Sequence[Cause]) -> list[Cause]:
        """Find the cells where two causes meet that fare worse than the two would predict."""
        meetings: dict[tuple[Scan, Candidate], None] = {}
        for pair in combinations(chosen, 2):
            one, other = sorted(pair, key=lambda cause: cause.here.sum())
            is_nested = one.touches(other.scan) and not (one.here & ~other.here).any()
            subject = one.scan.subjects.find(one.cell | other.cell)
            if is_nested and one.cell.keys().isdisjoint(other.cell) and subject >= 0:
                scan = other.scan if one.scan.stage == OVERALL else one.scan
                meetings[scan, Candidate(subject, *one.who[1:], Rival.EVERYONE_ELSE)] = None
        found, taken = [], {cause.who for cause in chosen}
        for scan, candidate in meetings:
            if candidate[:3] not in taken and scan.alone(candidate, self._trusting).holds:
                extra = beyond_its_labels(scan, candidate)
                is_clear = extra and extra.p <= FALSE_ALARM_RATE / 2 / len(meetings)
                if extra and is_clear and extra.ratio < 1 / SLIGHT_ODDS_RATIO:
                    found.append(Cause(scan, candidate, 0))
        return found

    def _questions_behind(self, chosen: Sequence[Cause]) -> list[Cause]:
        """A question that is behind is a finding, even where another explains it."""
        told = {(cause.scan, cause.candidate) for cause in chosen}
        return [
            Cause(scan, candidate, 0)
            for scan in (self._scans if not self._given and not self._trusting else ())
            for candidate in scan.declared
            if (scan, candidate) not in told and scan.alone(candidate).holds
        ]


def owes_to_survivors(cause: Cause, causes: Sequence[Cause]) -> bool:
    """Whether it is behind only people who got past a harsher stage, and may be stronger for it."""
    scan, stages = cause.scan, cause.scan.ledger.stages
    before = stages[: stages.index(scan.stage)] if scan.stage in stages else []
    apart = [
        other.people
        for other in causes
        if other.scan.stage in before and not (other.people & cause.people).any()
    ]
    if not apart:
        return False
    return scan.weigh(cause.candidate, apart, False).z < scan.alone(cause.candidate).z / 2


def overlap(one: Cause, other: Cause) -> bool:
    """Whether at least half of the smaller cause's applications are in the larger."""
    size = one.scan.ledger.staying
    shared = size[one.rows & other.rows].sum()
    return bool(2 * shared >= min(size[one.rows].sum(), size[other.rows].sum()))


def _touching(causes: Sequence[Cause], scan: Scan) -> list[Cause]:
    return [cause for cause in causes if cause.touches(scan)]


def _apart(causes: Sequence[Cause], subject: int) -> list[np.ndarray]:
    return [cause.rows for cause in causes if not cause.spares[subject]]


def _likeliest(rows: pd.DataFrame, most: int) -> list[Candidate]:
    score = rows["z"].clip(lower=0) ** 2 / 2 + np.log(rows["prior"])
    return candidates_in(rows.iloc[np.argsort(-score.to_numpy(), kind="stable")[:most]])


def _pick(options: Sequence[Cause]) -> Cause:
    best, *rest = sorted(options, key=lambda cause: -cause.score)
    close = [one for one in rest if one.score > best.score - _CLOSE and not one.is_slight]
    return replace(best, close=close)


def _worth(causes: Sequence[Cause]) -> float:
    told = (cause for cause in causes if not cause.is_slight)
    return sum(cause.score - _FUNNEL_COST * (cause.scan.stage == OVERALL) for cause in told)


def _bonus(cause: Cause) -> float:
    return max(log(_PRIOR_IF_FOUND / cause.scan.prior(cause.candidate)), 0)


def _stands(now: Evidence, alone: Evidence) -> bool:
    """Losing a few competitors to another cause does not explain a gap that only just held."""
    return now.is_clear or (now.z > 0.9 * alone.z and not now.is_barred)


def _is_within(cause: Cause, other: Cause) -> bool:
    """Whether it is about the same people as another, in part of the other's place and time."""
    same = cause.candidate.subject == other.candidate.subject and cause.who != other.who
    return same and other.touches(cause.scan) and not (cause.here & ~other.here).any()


def _is_worse(local: Cause, wide: Cause, apart: Apart) -> bool:
    """Whether the gap is both clearly and much wider there than in the rest of a wider cause."""
    scan, whole = local.scan, wide.candidate._replace(rival=Rival.EVERYONE_ELSE)
    z = standing_out(scan, local.candidate, whole, apart)
    if not ndtr(-z) <= FALSE_ALARM_RATE * scan.share(local.candidate):
        return False
    tables = tables_of(scan.trials_for(whole, apart), *scan.sides(whole))
    own, rest = Gaps(tables, 1 - local.here[tables.row], 2).ratio
    return bool(wide.is_slight or own < FOUR_FIFTHS * rest)
