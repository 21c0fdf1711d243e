"""Weigh every candidate for one rate roughly, and any single one with care."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Final, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr

from audit.cells import OVERALL
from audit.stats.persons import people_in
from audit.stats.search.allowance import FALSE_ALARM_RATE, MOST_LABELS, Kind, Rival, favour
from audit.stats.search.contest import Contest
from audit.stats.search.places import Places
from audit.stats.search.tails import rough_z, tail_z
from audit.stats.within.estimates import SLIGHT_ODDS_RATIO, Gaps
from audit.stats.within.ledger import Ledger, Trials
from audit.stats.within.subjects import Subjects
from audit.stats.within.tables import Crossing, Tables

# The rough tail can be this many times the true one, in a tiny cell of which nobody passed.
_SLACK: Final = 40
# Far enough from a slight gap that the rough estimate settles it.
_PLAIN_LOG_ODDS: Final = 0.25


class Candidate(NamedTuple):
    subject: int
    place: int
    start: int
    rival: Rival


@dataclass(frozen=True)
class Evidence:
    z: float
    """On the labels as given, which say best who is harmed."""

    p_adjusted: float
    """The weaker of two, where labels were corrected for the reviewers' errors."""

    is_barred: bool
    """Whether the gap is too slight, or its people too few, for it to be a finding."""

    @property
    def holds(self) -> bool:
        return self.p_adjusted <= FALSE_ALARM_RATE and not self.is_barred


class Scan(Contest):
    def __init__(
        self,
        ledger: Ledger,
        subjects: Subjects,
        places: Places,
        stage: str,
        metric: str,
        fewest: int,
    ) -> None:
        super().__init__(ledger, subjects, stage, metric)
        self.places, self.fewest = places, fewest
        self._labels = np.array([min(len(cell), MOST_LABELS) for cell in subjects.cells], int)
        self._all = pd.concat(map(self._list, self.tables), ignore_index=True)
        self.size = len(self._all)
        self._shares: Mapping[Kind, float] = {}
        self._weighed: dict[tuple[Candidate, bool], Evidence] = {}

    def reach(self) -> Iterator[tuple[Kind, np.ndarray]]:
        reach = self._all["reach"].to_numpy()
        yield from ((kind, reach[at]) for kind, at in self._kinds())

    def allow(self, shares: Mapping[Kind, float]) -> None:
        """Take the shares of the allowance, and keep as `hopeful` whatever might be found."""
        self._shares, rows, (share, prior) = shares, self._all, np.zeros((2, self.size))
        for kind, at in self._kinds():
            share[at], prior[at] = shares[kind], shares[kind] / favour(kind)
        choices = np.where(rows["rival"] == Rival.BEST, rows["choices"], 1)
        rows["share"], rows["prior"] = share / choices, prior / choices
        z = np.maximum(rows["z"], rows["shortfall"] / np.sqrt(rows["variance"]))
        self.hopeful = rows[ndtr(-z) < _SLACK * FALSE_ALARM_RATE * rows["share"]]
        self._all = rows[:0]

    def share(self, candidate: Candidate) -> float:
        view = self.subjects.view[candidate.subject]
        choices = self.choices[view] if candidate.rival is Rival.BEST else 1
        return float(self._shares.get(self._kind(candidate), 0) / choices)

    def prior(self, candidate: Candidate) -> float:
        """How likely a description is before the outcomes are seen: simpler ones are likelier."""
        return self.share(candidate) / favour(self._kind(candidate))

    def _kind(self, candidate: Candidate) -> Kind:
        conditions = self.places.conditions[candidate.place] + (candidate.start > 0)
        labels = self._labels[candidate.subject]
        return Kind(self.stage, self.metric, candidate.rival, conditions, labels)

    def alone(self, candidate: Candidate, trusting: bool = False) -> Evidence:
        """Weigh a candidate as if nothing else had been found."""
        if (key := (candidate, trusting)) not in self._weighed:
            tables = self.tables.get(candidate.rival, [])
            self._weighed[key] = self.weigh(candidate, tables[:1] if trusting else tables)
        return self._weighed[key]

    def weigh(self, candidate: Candidate, tables: Sequence[Tables]) -> Evidence:
        own, share = [self.part(each, candidate) for each in tables], self.share(candidate)
        if not (own and share and len(own[0].row)):
            return Evidence(0, 1, False)
        z, *corrected = map(tail_z, own)
        p = ndtr(-min([z, *corrected])) / share
        if share > 0.1:
            # Mid-p errs both ways, which evens out only over many tests.
            p = max(p, *(2 * ndtr(-tail_z(each, mid=False)) for each in own))
        is_barred = p <= FALSE_ALARM_RATE and (
            self._is_slight(own[0]) or self._has_too_few(candidate)
        )
        return Evidence(z, min(float(p), 1), bool(is_barred))

    def _is_slight(self, tables: Tables) -> bool:
        """A funnel that nobody got through has no shortfall, whatever its stages show."""
        if self.stage != OVERALL and -tables.excess.sum() > _PLAIN_LOG_ODDS * tables.variance.sum():
            return False
        gaps = self.gaps(tables)
        return bool(gaps.size(self.metric)[0] == "slight" or not gaps.shortfall[0] > 0)

    def _has_too_few(self, candidate: Candidate) -> bool:
        if not self.fewest:
            return False
        ledger, subject = self.ledger, candidate.subject
        here = self.places.holds(candidate.place, candidate.start)
        here &= ledger.at(ledger.stages[0] if self.stage == OVERALL else self.stage)
        own = self.subjects.pools(np.array([subject]))[ledger.cell, 0]
        others = self.pools[candidate.rival][ledger.cell, self.subjects.view[subject]] & ~own
        people = people_in(ledger.counts, self.metric)
        return bool(min(people[here & side].sum() for side in (own, others)) < self.fewest - 1e-6)

    def part(self, tables: Tables, candidate: Candidate) -> Tables:
        own = tables.of(candidate.subject)
        return own.take(self.places.holds(candidate.place, candidate.start, own.row))

    def gaps(self, tables: Tables) -> Gaps:
        return Gaps(self.ledger, tables, np.zeros(len(tables.row), int), 1)

    def apart_from(
        self, causes: Sequence[np.ndarray], subjects: np.ndarray, rivals: Sequence[Rival]
    ) -> dict[Rival, list[Tables]]:
        """Give some subjects' tables where the rows of each cause compete only with each other."""
        if not causes:
            return self.tables
        few = self.subjects.only(subjects)
        crossings = [
            Crossing(self.ledger, reduce(Trials.split, causes, trials), few)
            for trials in self.trials
        ]
        return {rival: [c.against(self.pools[rival]) for c in crossings] for rival in rivals}

    def roughly(self, tables: Tables, rival: Rival) -> pd.DataFrame:
        """Give a row a candidate, by its number."""
        least = np.maximum(tables.passes - tables.other_size, 0)
        most = tables.weight * (tables.inside.selected - least) - tables.excess
        amounts = tables.variance, -tables.excess, tables.variance * tables.skew, most
        numbers, (variance, shortfall, third, most) = self.places.sum_tables(
            tables, amounts, local=rival is Rival.EVERYONE_ELSE
        )
        z = rough_z(shortfall, variance, third)
        reach = np.maximum(rough_z(most, variance, third), most / np.sqrt(variance))
        # Their quotient is near the logarithm of the odds ratio, unless labels were sampled.
        slight = (shortfall < 0.8 * np.log(SLIGHT_ODDS_RATIO) * variance) & (not tables.sampled)
        columns = {"shortfall": shortfall, "variance": variance, "z": z, "slight": slight}
        return pd.DataFrame(columns | {"reach": np.inf if tables.sampled else reach}, numbers)

    def _list(self, rival: Rival) -> pd.DataFrame:
        rows = self.roughly(self.tables[rival][0], rival).reset_index(names="number")
        subject, place, start = self.places.split(rows["number"].to_numpy())
        choices = self.choices[self.subjects.view[subject]]
        rows = rows.assign(subject=subject, place=place, start=start, choices=choices)
        return rows.assign(rival=int(rival))[self.subjects.known[subject]]

    def _kinds(self) -> Iterator[tuple[Kind, np.ndarray]]:
        rows = self._all
        conditions = self.places.conditions[rows["place"]] + (rows["start"] > 0)
        keys = [rows["rival"], conditions, self._labels[rows["subject"]]]
        for (rival, *rest), at in rows.groupby(keys).indices.items():
            yield Kind(self.stage, self.metric, Rival(rival), *rest), at


def candidates_in(rows: pd.DataFrame) -> list[Candidate]:
    listed = rows[list(Candidate._fields)].to_numpy().tolist()
    return [Candidate(subject, place, start, Rival(r)) for subject, place, start, r in listed]
