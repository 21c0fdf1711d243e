"""Whether a gap falls on some jobs, units or breakdown values and spares the rest.

Two things are asked in turn. That some units are behind at all is paid for from the allowance for
false alarms, unless the search has shown it. That they differ from the rest is asked only then.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Final

import numpy as np

from audit.cells import OVERALL
from audit.stats.search.allowance import FALSE_ALARM_RATE, FOR_CONCENTRATION, Rival
from audit.stats.search.causes import Cause
from audit.stats.search.figures import description_of
from audit.stats.search.parts import LABEL_DIFFERS_Z, standing_out
from audit.stats.search.results import Concentration, Description
from audit.stats.search.scan import Candidate, Scan
from audit.stats.search.scatter import Scatter
from audit.stats.within.divisions import Division
from audit.stats.within.estimates import Gaps
from audit.stats.within.ledger import Trials
from audit.stats.within.subjects import Subjects
from audit.stats.within.tables import Tables

_BY_LABELS: Final = {1: 0.75, 2: 0.25}
# A cell whose passes vary less than this in all could not be found in a few units.
_LEAST_VARIANCE: Final = 5
_HOPEFUL_SCORE: Final = 1.0
# What must be left of the evidence, once other causes are set apart.
_STILL_BEHIND: Final = 0.001
_SUSPECTED: Final = 0.2


@dataclass(frozen=True)
class _Lead:
    """Some people who are known to be behind somewhere."""

    cause: Cause
    others: Sequence[Cause]
    """The causes that are set apart, so that they cannot pass for a scatter."""

    p_adjusted: float = 0
    """For being behind somewhere. It is 0 if the search has found them."""


class Concentrations:
    """Test each finding, and each cell of one or two labels, on selection at every single stage.

    Args:
        scans: The search's scans.
        divisions: The columns to look at.
        causes: What the search has found.
    """

    def __init__(
        self, scans: Sequence[Scan], divisions: Sequence[Division], causes: Sequence[Cause]
    ) -> None:
        self._scans = [s for s in scans if s.metric == "selection" and s.stage != OVERALL]
        self._divisions, self._trials = divisions, dict[tuple[int, str], Trials]()
        self.found: dict[tuple[int, int, int], list[Concentration]] = {}
        """By subject, place and span. The clearest comes first."""

        self.causes: list[Cause] = []
        """Those that the search had missed."""

        self.suspected: list[Description] = []
        """Cells that are behind somewhere, though not clearly in some units more than in others."""

        self.absorbed: list[Cause] = []
        """Places and cells that the search named only as they hold some of a wider scatter."""

        leads = [*self._findings(causes), *self._cells(causes)] if divisions else []
        for lead in leads:
            self._settle(lead, tests=len(leads) * len(divisions))
        self.absorbed += [
            one
            for one in causes
            if not one.is_declared and (self._has_a_wider_scatter(one) or self._is_by_chance(one))
        ]

    def _has_a_wider_scatter(self, cause: Cause) -> bool:
        """Whether wider people have the same scatter, and these do not stand out among them."""
        if cause.who not in self.found:
            return False
        scan, own = cause.scan, cause.candidate
        if own.is_local and (own.subject, 0, 0) in self.found:
            return True
        columns = {one.column for one in self.found[cause.who]}
        wholes = (
            own._replace(subject=who[0], rival=Rival.EVERYONE_ELSE)
            for who, told in self.found.items()
            if who[1:] == (0, 0) and scan.subjects.cells[who[0]].items() < cause.cell.items()
            if any(one.column in columns and one.stage == scan.stage for one in told)
        )
        return any(standing_out(scan, own, whole, ()) < LABEL_DIFFERS_Z for whole in wholes)

    def _is_by_chance(self, cause: Cause) -> bool:
        """Whether a part was found only with the help of a wider gap that the search had missed."""
        scan, own = cause.scan, cause.candidate
        evidence = scan.alone(own)
        return any(
            standing_out(scan, own, whole.candidate, ()) < abs(evidence.z) - evidence.margin
            for whole in self.causes
            if whole.scan is scan and whole.cell.items() <= cause.cell.items()
        )

    def _settle(self, lead: _Lead, tests: int) -> None:
        cause, level = lead.cause, FALSE_ALARM_RATE / tests
        scatters = [(one, self._scatter(cause, one, lead.others)) for one in self._divisions]
        p = [one.p_uneven(_SUSPECTED if lead.p_adjusted else level) for _, one in scatters]
        told = [
            self._described(lead, division, scatter, own * tests)
            for (division, scatter), own in zip(scatters, p, strict=True)
            if own <= level and scatter.exposed
        ]
        if told and (not lead.p_adjusted or cause.scan.admit(cause.candidate, lead.p_adjusted)):
            every = [*self.found.get(cause.who, []), *told]
            self.found[cause.who] = sorted(every, key=lambda one: one.p_adjusted)
            self.causes += [cause] * bool(lead.p_adjusted)
        elif lead.p_adjusted and any(
            own <= _SUSPECTED and one.exposed for (_, one), own in zip(scatters, p, strict=True)
        ):
            self.suspected.append(description_of(cause.scan, cause.candidate))

    def _described(self, lead: _Lead, division: Division, left: Scatter, p: float) -> Concentration:
        """The same people's local findings were left out of the test, and are exposed too."""
        cause = lead.cause
        others = [one for one in lead.others if one.cell != cause.cell]
        whole = self._scatter(cause, division, others) if others != lead.others else left
        worst = (whole if whole.exposed else left).worst
        tables = self._tables(cause, division, ())
        there = Gaps(tables.take(np.isin(division.unit[tables.row], worst)))
        return Concentration(
            stage=cause.scan.stage,
            column=division.column,
            units=whole.units,
            exposed=whole.exposed or left.exposed,
            worst=sorted(map(str, division.names[worst])),
            worst_ratio=there.ratio[0],
            worst_shortfall=there.shortfall[0],
            p_adjusted=p,
        )

    def _findings(self, causes: Sequence[Cause]) -> Iterator[_Lead]:
        for scan in self._scans:
            here = [cause for cause in causes if cause.touches(scan)]
            for who in dict.fromkeys(cause.who for cause in here):
                own = Cause(scan, Candidate(*who, Rival.EVERYONE_ELSE), 0)
                yield _Lead(own, [other for other in here if other.who != who])

    def _cells(self, causes: Sequence[Cause]) -> Iterator[_Lead]:
        """Take the cell with the best evidence, set it apart, and weigh the rest again."""
        for scan, hopeful in self._hopeful.items():
            others = [cause for cause in causes if cause.touches(scan)]
            for cause, division, share in hopeful:
                if cause.who in {other.who for other in others}:
                    continue
                allowed = FALSE_ALARM_RATE * share
                if others:
                    left = self._scatter(cause, division, others)
                    if left.score <= 0 or left.p_behind > max(allowed, _STILL_BEHIND):
                        continue
                if (p := self._scatter(cause, division, ()).p_behind) <= allowed:
                    yield _Lead(cause, [*others], max(p / share, 1e-300))
                    others.append(cause)

    @cached_property
    def _hopeful(self) -> dict[Scan, list[tuple[Cause, Division, float]]]:
        """Give each cell and column that might be found, best first, with its share."""
        able = {scan: _able(scan) for scan in self._scans}
        labels = [len(scan.subjects.cells[one]) for scan, each in able.items() for one in each]
        hopeful: dict[Scan, list[tuple[Cause, Division, float]]] = {scan: [] for scan in able}
        for division in self._divisions:
            for scan, subject, score in self._scores(division, able):
                depth = len(scan.subjects.cells[subject])
                share = FOR_CONCENTRATION * _BY_LABELS[depth] / labels.count(depth)
                if score > _HOPEFUL_SCORE:
                    candidate = Candidate(subject, 0, 0, Rival.EVERYONE_ELSE)
                    cause = Cause(scan, candidate, score + np.log(share))
                    hopeful[scan].append((cause, division, share / len(self._divisions)))
        return {scan: sorted(each, key=lambda one: -one[0].score) for scan, each in hopeful.items()}

    def _scores(
        self, division: Division, able: dict[Scan, list[int]]
    ) -> Iterator[tuple[Scan, int, float]]:
        ledger = division.ledger
        subjects = Subjects(ledger, ledger.taxonomy.views) if division.is_breakdown else None
        for scan, each in able.items():
            for subject in each:
                tables = scan.tables[Rival.EVERYONE_ELSE][0].of(subject)
                if subjects:
                    own = subjects.find(scan.subjects.cells[subject])
                    inside = subjects.holding(own)
                    outside = subjects.everyone[:, subjects.view[own]] & ~inside
                    trials = self._trials_at(division, scan)
                    tables = division.tables(trials, inside[ledger.cell], outside[ledger.cell])
                yield scan, subject, Scatter(tables, division.unit).score

    def _scatter(self, cause: Cause, division: Division, others: Sequence[Cause]) -> Scatter:
        return Scatter(self._tables(cause, division, others), division.unit)

    def _tables(self, cause: Cause, division: Division, others: Sequence[Cause]) -> Tables:
        def sides(one: Cause) -> tuple[np.ndarray, np.ndarray]:
            if not division.is_breakdown:
                return one.scan.sides(one.candidate)
            ledger = division.ledger
            return description_of(one.scan, one.candidate).sides(ledger.counts, ledger.taxonomy)

        apart = (sides(other)[0] for other in others if not other.spares[cause.candidate.subject])
        trials = reduce(Trials.split, apart, self._trials_at(division, cause.scan))
        return division.tables(trials, *sides(cause))

    def _trials_at(self, division: Division, scan: Scan) -> Trials:
        if not division.is_breakdown:
            return scan.trials[0]
        if (key := (id(division), scan.stage)) not in self._trials:
            self._trials[key] = division.ledger.trials(scan.stage, scan.metric)
        return self._trials[key]


def _able(scan: Scan) -> list[int]:
    """List the cells that are tested. That depends on the margins alone, and not on who passed."""
    tables, subjects = scan.tables[Rival.EVERYONE_ELSE][0], scan.subjects
    variance = np.bincount(tables.subject, tables.variance, len(subjects))
    able = np.flatnonzero(subjects.known & (variance >= _LEAST_VARIANCE))
    return [int(one) for one in able if len(subjects.cells[one]) in _BY_LABELS]
