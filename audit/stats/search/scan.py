"""Weigh every candidate for one rate roughly, and any single one with care."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, reduce
from typing import Final, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from audit.cells import OVERALL
from audit.stats.codes import combine, examples
from audit.stats.persons import people_columns
from audit.stats.search.allowance import FALSE_ALARM_RATE, MOST_LABELS, Kind, Rival, favour
from audit.stats.search.contest import Contest
from audit.stats.search.places import Places
from audit.stats.search.tails import rough_z, tail_z
from audit.stats.within.estimates import Gaps
from audit.stats.within.ledger import CORRECTED, Ledger, Trials
from audit.stats.within.subjects import Subjects
from audit.stats.within.tables import Tables, tables_of

# The rough tail can be this many times the true one, in a tiny cell of which nobody passed.
_SLACK: Final = 40
# No local candidate has so large a share that less than this could be found.
_LEAST_Z: Final = 1.5
_LEAST_REACH: Final = 2.0
# Far enough from a slight gap that the rough estimate settles it.
_PLAIN_LOG_ODDS: Final = 0.25
_SCOPES_KEPT: Final = 8
_LABELS_KEPT: Final = 2

type Apart = Sequence[np.ndarray]
"""Flags for some sets of rows of the counts, each of which competes only with itself."""


class Candidate(NamedTuple):
    subject: int
    place: int
    span: int
    rival: Rival
    named: int = -1
    """The subject that it is set against, if a question names one."""

    @property
    def is_local(self) -> bool:
        return bool(self.place or self.span)


@dataclass(frozen=True)
class Evidence:
    z: float
    """On the labels as given, which say best who is harmed."""

    p_adjusted: float
    """The weaker of two, where labels were corrected for the reviewers' errors."""

    variance: float = 0
    margin: float = 0
    """The standard deviations that it has to spare."""

    is_slight: bool = False
    is_barred: bool = False
    """Whether its people are too few to be a finding, or none of them was short of anything."""

    @property
    def is_clear(self) -> bool:
        return self.p_adjusted <= FALSE_ALARM_RATE and not self.is_barred

    @property
    def holds(self) -> bool:
        return self.is_clear and not self.is_slight


class _Noted(NamedTuple):
    """What is kept of one rival, part by part."""

    tables: list[list[Tables]]
    rows: list[pd.DataFrame]
    reach: dict[Kind, list[np.ndarray]]


class Scan(Contest):
    """A contest that also weighs each cell in every place and span of time."""

    def __init__(
        self,
        ledger: Ledger,
        subjects: Subjects,
        places: Places,
        stage: str,
        metric: str,
        fewest: int,
    ) -> None:
        self.places, self.fewest = places, fewest
        self.declared: dict[Candidate, float] = {}
        """The questions about this rate, with their shares of the allowance."""

        self.admitted: list[Candidate] = []
        """Those that are findings for their gaps in some units."""

        self._trials_in = lru_cache(_SCOPES_KEPT)(self._scoped_trials)
        self._labels = np.array([min(len(cell), MOST_LABELS) for cell in subjects.cells], int)
        self._shares: Mapping[Kind, float] = {}
        self._weighed: dict[tuple[Candidate, bool], Evidence] = {}
        self._is_kept = subjects.known & (self._labels <= _LABELS_KEPT)
        self._noted: dict[Rival, _Noted] = defaultdict(lambda: _Noted([], [], defaultdict(list)))
        super().__init__(ledger, subjects, stage, metric)

        noted = {rival: self._noted.pop(rival) for rival in self.pools}
        self.tables = {
            rival: [Tables.joined(parts) for parts in zip(*each.tables, strict=True)]
            for rival, each in noted.items()
        }
        """Those of the wider cells alone, for each of `trials`. The rest would fill the memory."""

        self.reach = {k: np.concatenate(x) for one in noted.values() for k, x in one.reach.items()}
        self.size = sum(map(len, self.reach.values()))
        self.hopeful = pd.concat([x for one in noted.values() for x in one.rows], ignore_index=True)

    def allow(self, shares: Mapping[Kind, float]) -> None:
        """Take the shares of the allowance, and keep as `hopeful` whatever might be found."""
        self._shares, self.reach, rows = shares, {}, self.hopeful
        share, prior = np.zeros((2, len(rows)))
        for kind, at in self._kinds(rows):
            share[at], prior[at] = shares[kind], shares[kind] / favour(kind)
        choices = self.choices[self.subjects.view[rows["subject"]]]
        choices = np.where(rows["rival"] == Rival.BEST, choices, 1)
        is_hopeful = ndtr(-rows["hope"]) < _SLACK * FALSE_ALARM_RATE * share / choices
        self.hopeful = rows.assign(prior=prior / choices)[is_hopeful]

    def share(self, candidate: Candidate) -> float:
        return self._searched_share(candidate) + self.declared.get(candidate, 0)

    def prior(self, candidate: Candidate) -> float:
        """How likely a description is before the outcomes are seen: simpler ones are likelier."""
        searched = self._searched_share(candidate) / favour(self._kind(candidate))
        return max(searched + self.declared.get(candidate, 0), 1e-12)

    def alone(self, candidate: Candidate, trusting: bool = False) -> Evidence:
        """Weigh a candidate as if nothing else had been found."""
        if (key := (candidate, trusting)) not in self._weighed:
            self._weighed[key] = self.weigh(candidate, (), trusting)
        return self._weighed[key]

    def vouch(self, whole: Candidate, part: Candidate, trusting: bool) -> None:
        """Let a description have the evidence of its part: if that is harmed, so is some of it.

        Its own interval must still show a gap, since those are the figures that a reader gets.
        """
        own, theirs = self.alone(whole, trusting), self.alone(part, trusting)
        if theirs.p_adjusted < own.p_adjusted and not own.is_clear:
            vouched = replace(own, p_adjusted=theirs.p_adjusted, margin=theirs.margin)
            if Gaps(tables := self.tables_for(whole)).interval[1][0] < 1:
                self._weighed[whole, trusting] = self._graded(whole, tables, vouched)

    def admit(self, candidate: Candidate, p_adjusted: float) -> bool:
        """Let a gap in some units be a finding whatever the total is, unless too few hold it."""
        if self._has_too_few(candidate):
            return False
        for trusting in (False, True):
            own = self.alone(candidate, trusting)
            p = min(own.p_adjusted, p_adjusted)
            self._weighed[candidate, trusting] = Evidence(own.z, p, own.variance, own.margin)
        self.admitted.append(candidate)
        return True

    def weigh(self, candidate: Candidate, apart: Apart, trusting: bool) -> Evidence:
        """With `trusting`, labels are taken to have no errors."""
        if not (share := self.share(candidate)) and candidate.rival not in self.tables:
            return Evidence(0, 1)
        kinds = range(1 if trusting else len(self.trials))
        own = [self.tables_for(candidate, apart, labels) for labels in kinds]
        if not len(own[0].row):
            return Evidence(0, 1)
        z, *corrected = map(tail_z, own)
        weakest, share = min([z, *corrected]), max(share, 1e-300)
        p = ndtr(-weakest) / share
        if share > 0.1:
            # Mid-p errs both ways, which evens out only over many tests.
            p = max(p, *(2 * ndtr(-tail_z(each, mid=False)) for each in own))
        margin = weakest + float(ndtri(FALSE_ALARM_RATE * share))
        evidence = Evidence(z, min(float(p), 1), own[0].variance.sum(), margin)
        return self._graded(candidate, own[0], evidence)

    def sides(self, candidate: Candidate) -> tuple[np.ndarray, np.ndarray]:
        """Flag a candidate's rows of the counts and its rival's, at every stage."""
        subjects, cell = self.subjects, self.ledger.cell
        here, own = self.places.holds(*candidate[1:3]), subjects.holding(candidate.subject)
        if candidate.rival is Rival.NAMED:
            pool = subjects.holding(candidate.named)
        else:
            pool = self.pools[candidate.rival][:, subjects.view[candidate.subject]]
        return own[cell] & here, (pool & ~own)[cell] & here

    def trials_for(self, candidate: Candidate, apart: Apart = (), labels: int = 0) -> Trials:
        """Give the trials in a candidate's place and time. `labels` is a position in `trials`."""
        return reduce(Trials.split, apart, self._trials_in(*candidate[1:3])[labels])

    def tables_for(self, candidate: Candidate, apart: Apart = (), labels: int = 0) -> Tables:
        is_its_own_audit = candidate.is_local and self.ledger.has_repeats
        is_kept = self._is_kept[candidate.subject] and candidate.rival is not Rival.NAMED
        if apart or is_its_own_audit or not is_kept:
            return tables_of(self.trials_for(candidate, apart, labels), *self.sides(candidate))
        own = self.tables[candidate.rival][labels].of(candidate.subject)
        return own.take(self.places.holds(candidate.place, candidate.span, own.row))

    def still_hopeful(self, rows: pd.DataFrame, apart: Apart) -> pd.DataFrame:
        """Weigh some of the hopeful roughly again, with some causes set apart.

        Those are kept that might be found by themselves, or that have lost little of their `z`.
        """
        few = self.subjects.only(rows["subject"].unique())
        crossed = few.cross(self.ledger, reduce(Trials.split, apart, self.trials[0]))
        rivals, numbers = rows["rival"].to_numpy(), rows["number"].to_numpy()
        z = np.zeros(len(rows))
        for rival in map(Rival, np.unique(rivals)):
            at = np.flatnonzero(rivals == rival)
            wanted = pd.Index(numbers[at])
            for again in self._roughly(rival, crossed.against(self.pools[rival]), few, apart):
                place = wanted.get_indexer(again["number"])
                is_kept = (place >= 0) & (again["z"] > 1)
                z[at[place[is_kept]]] = again["z"][is_kept]
        left = z / rows["z"].clip(lower=1)
        might_hold = ndtr(-left * rows["hope"]) < 2 * _SLACK * FALSE_ALARM_RATE * rows["prior"]
        return rows.assign(z=z)[might_hold | (left > 0.7)]

    def _scoped_trials(self, place: int, span: int) -> list[Trials]:
        if not (place or span):
            return self.trials
        ledger, metrics = self.places.alone(place, span), (self.metric, CORRECTED)
        return [ledger.trials(self.stage, metric) for metric in metrics[: len(self.trials)]]

    def _take_note(self, rival: Rival, tables: list[Tables], part: Subjects) -> None:
        noted = self._noted[rival]
        for columns in self._roughly(rival, tables[0], part, ()):
            rows = pd.DataFrame(columns, copy=False)
            for kind, at in self._kinds(rows):
                noted.reach[kind].append(columns["reach"][at].astype(np.float32))
            is_whole = columns["place"] + columns["span"] == 0
            noted.rows.append(rows[(columns["hope"] > _LEAST_Z) | is_whole])
        noted.tables.append([each.take(self._is_kept[each.subject]) for each in tables])

    @cached_property
    def _plain(self) -> dict[int, tuple[np.ndarray, Trials]]:
        """Give, by kind, the places where nobody applied twice, though their people did elsewhere.

        The whole audit's tables would understate a gap there, so they get trials of their own.
        """
        plain = {}
        for kind, ledger in self.places.without_repeats.items():
            numbers = np.unique(self.places.of_row[kind][ledger.in_scope])
            plain[kind] = numbers, ledger.trials(self.stage, self.metric)
        return plain

    def _graded(self, candidate: Candidate, tables: Tables, evidence: Evidence) -> Evidence:
        """A funnel that nobody got through has no shortfall, whatever its stages show."""
        if evidence.p_adjusted > FALSE_ALARM_RATE:
            return evidence
        is_slight, is_barred = False, self._has_too_few(candidate)
        if self.stage == OVERALL or -tables.excess.sum() <= _PLAIN_LOG_ODDS * tables.variance.sum():
            gaps = Gaps(tables)
            is_slight = gaps.size(self.metric)[0] == "slight"
            is_barred |= not gaps.shortfall[0] > 0
        return replace(evidence, is_slight=bool(is_slight), is_barred=is_barred)

    def _has_too_few(self, candidate: Candidate) -> bool:
        if not self.fewest:
            return False
        ledger = self.places.alone(*candidate[1:3])
        here = ledger.at(ledger.stages[0] if self.stage == OVERALL else self.stage)
        people = np.sum([ledger.column(name) for name in people_columns(self.metric)], axis=0)
        fewest = min(float(people[here & side].sum()) for side in self.sides(candidate))
        return fewest < self.fewest - 1e-3

    def _roughly(
        self, rival: Rival, tables: Tables, subjects: Subjects, apart: Apart
    ) -> Iterator[dict[str, np.ndarray]]:
        """Give candidates' columns in batches. `hope` is the most that care could make of `z`."""
        places, is_local = self.places, rival is Rival.EVERYONE_ELSE
        tables = tables.take(subjects.known[tables.subject]).emphasised()
        amounts = _rough_amounts(tables)

        def reach(sums: np.ndarray) -> np.ndarray:
            return np.full(sums.shape[1], np.inf) if tables.sampled else _hope(sums[3], sums)

        worth_dating = (lambda sums: reach(sums) > _LEAST_REACH) if is_local else None
        for kind in range(len(places.of_row) if is_local else 1):
            sources = [(tables, amounts)]
            if kind in self._plain:
                numbers, trials = self._plain[kind]
                rest = ~np.isin(places.of_row[kind][tables.row], numbers)
                crossed = subjects.cross(self.ledger, reduce(Trials.split, apart, trials))
                own = crossed.against(self.pools[rival])
                own = own.take(subjects.known[own.subject])
                sources = [
                    (tables.take(rest), amounts.compress(rest, axis=1)),
                    (own, _rough_amounts(own)),
                ]
            for source in sources:
                for *who, sums in places.sum_tables(kind, *source, worth_dating):
                    variance, shortfall, third, _, usual = sums
                    z = rough_z(shortfall, variance, third) * np.sqrt(variance / usual)
                    columns = dict(zip(Candidate._fields, who, strict=False))
                    columns |= {"number": places.number(*who), "reach": reach(sums), "z": z}
                    columns |= {"hope": _hope(shortfall, sums), "shortfall": shortfall}
                    yield columns | {"variance": variance, "rival": np.full(len(z), int(rival))}

    def _searched_share(self, candidate: Candidate) -> float:
        view = self.subjects.view[candidate.subject]
        choices = self.choices[view] if candidate.rival is Rival.BEST else 1
        return float(self._shares.get(self._kind(candidate), 0) / choices)

    def _kind(self, candidate: Candidate) -> Kind:
        conditions = int(self.places.conditions[candidate.place]) + (candidate.span > 0)
        labels, ended = self._labels[candidate.subject], candidate.span >= self.places.steps
        return Kind(self.stage, self.metric, candidate.rival, conditions, labels, ended)

    def _kinds(self, rows: pd.DataFrame) -> Iterator[tuple[Kind, np.ndarray]]:
        subject, place, span, rival = (rows[name].to_numpy() for name in Candidate._fields[:4])
        time = (span > 0).astype(int) + (span >= self.places.steps)
        key = combine([rival, self.places.conditions[place], time, self._labels[subject]])
        for number, example in enumerate(candidates_in(rows.iloc[examples(key)])):
            yield self._kind(example), np.flatnonzero(key == number)


def candidates_in(rows: pd.DataFrame) -> list[Candidate]:
    listed = zip(*(rows[name].tolist() for name in Candidate._fields[:4]), strict=True)
    return [Candidate(subject, place, span, Rival(r)) for subject, place, span, r in listed]


def _rough_amounts(tables: Tables) -> np.ndarray:
    """Give the variance, shortfall, third cumulant, greatest shortfall and clustered variance."""
    variance, least = tables.variance, np.maximum(tables.passes - tables.other_size, 0)
    most = tables.weight * (tables.inside.selected - least) - tables.excess
    usual = variance + tables.covariances(seen=False).sum(axis=0)
    return np.array([variance, -tables.excess, variance * tables.skew, most, usual])


def _hope(shortfall: np.ndarray, sums: np.ndarray) -> np.ndarray:
    return np.asarray(np.maximum(rough_z(shortfall, sums[0], sums[2]), shortfall / sums[0] ** 0.5))
