"""Look for another audit that differs in a protected fact and has the same public files."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from audit.analyses.disclosure.protect.searching import protected_search
from audit.analyses.disclosure.protect.tables import public_tables, tabulated_views
from benchmarks.disclosure.changes import changed, differing
from benchmarks.disclosure.facts import COUNT, Fact

MOST_TRIES = 10_000
# Distances are in people. A statement that differs counts this much, however narrowly it does.
_ROW, _CLAIM = 1, 0.4
_STARTS, _LATER_STARTS, _WALK, _UPHILL = 12, 0.1, 1000, 0.3
# Each try draws how often a lead is followed before it counts as one person further off, and what
# each change on the way to it counts. Far from the audit, many statements are about to differ.
_MANNERS = (15, 0.1), (150, 0.5), (150, 0.1), (1500, 0), (5000, 0)


class _Lead(NamedTuple):
    rows: pd.DataFrame
    apart: tuple = ()
    distance: float = 0
    steps: int = 0

    def cost(self, step):
        return self.distance + step * self.steps


def find_twin(audit, fact, random, most_tries=MOST_TRIES):
    """Give an audit with the same public files and another value of the fact, and the tries taken.

    A try changes the fact, or follows a lead by changing someone behind a statement that differs.
    There is one lead for each set of such statements, and the nearest that is not worn out is next.
    If that takes long, half of the tries go to walks, which stray further.
    """
    original, value = _Original(audit), fact.value(audit.rows)
    leads, tried, walk = {}, Counter(), None
    for tries in range(1, most_tries + 1):
        patience, step = random.choice(_MANNERS)
        is_walking = tries > _WALK and tries % 2
        walk = walk if tries % (2 * _WALK) else None
        if is_walking:
            lead = walk
        elif tries > _STARTS and leads and random.random() > _LATER_STARTS:
            key = min(leads, key=lambda k: leads[k].cost(step) + (tried[k] / patience) ** 0.5)
            lead, tried[key] = leads[key], tried[key] + 1
        else:
            lead = None
        if lead:
            rows = changed(lead.rows, _behind(lead.apart, fact, audit, random), audit, random)
        else:
            # The nearer way can be a dead end, so later starts go either way.
            lead, way = _Lead(audit.rows), random.choice([-1, 1]) * (tries > _STARTS and value > 0)
            rows = differing(audit, fact, way, random)
        if rows is lead.rows or fact.value(rows) == value:
            continue
        if not (now := original.differences(twin := replace(audit, rows=rows))):
            return twin, tries
        lead = _Lead(rows, tuple(now), sum(now.values()), lead.steps + 1)
        if is_walking and lead.distance <= (walk or lead).distance + random.exponential(_UPHILL):
            walk = lead
        known = leads.get(lead.apart, lead)
        if lead.cost(step / 5) <= known.cost(step / 5) + random.exponential(_UPHILL / 10):
            leads[lead.apart] = lead
    return None, most_tries


def _behind(apart, fact, audit, random):
    """Pick some people whom a differing statement is about, their rivals, or some near the fact."""
    stage, metric, cell = apart[random.integers(len(apart))]
    if (choice := random.random()) < 0.2:
        cell = [pair for pair in fact.cell.items() if random.random() < 0.7]
    elif choice < 0.3:
        rival = audit.rows.iloc[random.integers(len(audit.rows))]
        cell = [(name, rival[name]) for name, _ in cell if name != "period"]
    elif choice < 0.5:
        cell = [pair for pair in cell if random.random() < 0.4]
    among = {"label": "qualified"} if metric == "false_negative" and random.random() < 0.5 else {}
    stage = stage if stage in audit.stages else random.choice(audit.stages)
    return Fact(COUNT, among | dict(cell), stage)


class _Original:
    def __init__(self, audit):
        self._audit, self._said = audit, _said(audit.release)
        judged = protected_search(audit.protected, audit.unsearched.sources.breakdown)[0].cells
        self._verdicts = judged.assign(
            verdict=judged["verdict"].where(judged["verdict"] == "behind", "cannot_tell")
        ).drop(columns=["not_cleared_because"], errors="ignore")
        self._bands = self._bands_of(audit)

    def differences(self, twin):
        """Weigh each statement that differs. Bands are quick, so the search waits for them."""
        bands = self._bands if twin.before else self._bands_of(twin)
        if keys := _unlike(bands, self._bands):
            return {
                key: _ROW
                + _people_off(twin, key, bands.get(key), self._bands.get(key))
                + _CLAIM * self._drift(twin, key)
                for key in keys
            }
        if twin.public == self._audit.public:
            return {}
        apart = {}
        for key, _ in sorted(_said(twin.release) ^ self._said):
            apart[key] = apart.get(key, _CLAIM * self._drift(twin, key)) + _CLAIM / 2
        return apart or {(twin.stages[0], "selection", ()): _CLAIM}

    def _bands_of(self, twin):
        """Give its rows as they would be if the same cells were behind."""
        views = tabulated_views(twin.protected)
        protected = twin.protected.with_verdicts(self._verdicts)
        return _rows(public_tables(twin.unsearched.sources, protected, views))

    def _drift(self, twin, key):
        """How far a cell's gap with everyone has moved, from 0 to 1. Claims come back with it."""
        ranges = [_range(one, at) for one in (twin, self._audit) for at in (key, (*key[:2], ()))]
        if not all(ranges):
            return 0
        now, all_now, was, all_was = ranges
        people = abs(now.rate - all_now.rate - was.rate + all_was.rate) * was.people
        return people / (1 + people)


def _range(audit, key):
    (stage, metric, cell), cells = key, audit.protected.cells
    if dict(cell) in cells:
        return audit.protected.ranges(stage, metric).at(cells.index(dict(cell)))
    return None


def _people_off(twin, key, row, wanted):
    """About how many people would have to change for a row to have the wanted bands."""
    known, smallest = _range(twin, key), twin.protected.smallest
    if not (row and wanted):
        people = known and (known.people if row else known.most_people)
        return min(abs((people or 0) - smallest), smallest) / 2

    def off(low, high, now, band):
        """Each end must reach the wanted band, or leave the one that it is in."""
        first = abs(low - max(now.at_least, band.at_least)) * (now.at_least != band.at_least)
        return first + abs(high - min(now.under, band.under)) * (now.under != band.under)

    points = off(100 * known.low, 100 * known.high, row.rate.percent, wanted.rate.percent)
    people = off(known.people, known.most_people, row.rate.people, wanted.rate.people)
    return float(points / 100 * known.people + people / 2)


def _unlike(one, other):
    return sorted(key for key in one | other if one.get(key) != other.get(key))


def _rows(tables):
    return {(t.stage, t.metric, tuple(row.cell.items())): row for t in tables for row in t.rows}


def _said(release):
    """Split what the search decides into its smallest statements, each under whom it is about."""
    said = {
        (key, f"{row.verdict} {row.obstacle} {row.rate}")
        for key, row in _rows(release.tables).items()
    }
    for place, found in enumerate(release.findings):
        key = found.stage, found.measures[0].metric, tuple((found.cell | found.units).items())
        parts = [place, found.model_dump(exclude={"measures"})]
        parts += [(measure.metric, part) for measure in found.measures for part in measure]
        said |= {(key, str(part)) for part in parts}
    for one in release.answers:
        said.add(((one.stage, "selection", tuple((one.cell | one.units).items())), str(one)))
    return said
