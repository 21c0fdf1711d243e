"""Keep a re-issue from showing what a small correction was.

A figure that moved with a few people would give away how they fared, and so would withholding it.
It is carried over instead, as is the lack of one, until enough of its people have changed.
"""

import datetime
from collections.abc import Mapping
from functools import cache
from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.disclosure.protect.counts import holding, whole
from audit.analyses.disclosure.release import Cell, Coverage, Finding, Release, Row, Table
from audit.analyses.disclosure.sources import Sources
from audit.cells import OVERALL
from audit.stats.corrections import Difference
from audit.stats.persons import people_in

# Until this share of its rivals has changed, a new verdict could be put down to a cell's own few.
_FEW_RIVALS: Final = 0.1


class Carrier:
    def __init__(self, sources: Sources) -> None:
        self._sources, taxonomy = sources, sources.taxonomy
        tables = [*(one.counts for one in sources.earlier), sources.counts]
        keys = ["stratum", "period", *taxonomy.unit_names, *taxonomy.groups]
        self._between = cache(lambda old, new: Difference(tables[new], tables[old], keys))
        self._now = len(sources.earlier)
        # With the very same counts there is nothing to hide, and a newer method may say more.
        is_changed = any(len(self._between(n, self._now).rows) for n in range(self._now))
        self.earlier = sources.earlier[-1].release if is_changed else None

    def holds(
        self,
        stage: str,
        metric: str,
        cell: Cell,
        rivals: bool = False,
        units: Mapping[str, str] = {},
        since: datetime.date | None = None,
    ) -> bool:
        """Whether few of a cell's people, and if asked few of their `rivals`, have changed since
        the release in which their figure was last worked out."""
        if not self.earlier or not set(cell) <= set(self.earlier.groups):
            return False
        sources = self._sources
        counts, taxonomy, smallest = sources.counts, sources.taxonomy, sources.smallest

        def among(rows: pd.DataFrame, known: bool) -> np.ndarray:
            place = {name: value for name, value in units.items() if name in rows}
            flags = holding(rows, taxonomy, cell, known) & holding(rows, taxonomy, place)
            if since and "period" in rows:
                flags &= (rows["period"] >= since.isoformat()).to_numpy()
            return np.asarray(flags)

        limits: dict[bool, float] = {False: smallest}
        if rivals:
            at = counts["stage"] == (counts["stage"].iloc[0] if stage == OVERALL else stage)
            people = people_in(counts, metric) @ (among(counts, True) & at.to_numpy())
            limits[True] = max(smallest, _FEW_RIVALS * people)
        basis = 0
        for issue in range(1, self._now + 1):
            difference = self._between(basis, issue)
            if set(cell) <= set(difference.rows) and all(
                whole(difference.people(stage, metric, among(difference.rows, known))) < limit
                for known, limit in limits.items()
            ):
                continue
            basis = issue
        return basis < self._now

    def coverage(self, fresh: Coverage) -> Coverage:
        if not (self.earlier and self.holds(OVERALL, "advancement", {})):
            return fresh
        old = self.earlier.coverage
        return fresh.model_copy(update={name: getattr(old, name) for name in old.model_fields_set})

    def table(self, fresh: Table) -> Table:
        key = (fresh.stage, fresh.metric, fresh.groups)
        tables = self.earlier.tables if self.earlier else []
        if not (old := next((t for t in tables if (t.stage, t.metric, t.groups) == key), None)):
            return fresh
        kept = [row for row in old.rows if self._may_keep(row)]
        if self.holds(fresh.stage, fresh.metric, {}):
            return old.model_copy(update={"rows": kept})
        rows, cells = [], [row.cell for row in fresh.rows]
        for cell in cells + [row.cell for row in kept if row.cell not in cells]:
            now, then = (next((r for r in t if r.cell == cell), None) for t in (fresh.rows, kept))
            if not self.holds(fresh.stage, fresh.metric, cell):
                rows += [now] if now else []
            elif then and self.holds(fresh.stage, fresh.metric, cell, rivals=True):
                rows.append(then)
            elif then:
                judged = now or Row(cell=cell, rate=then.rate)
                rows.append(judged.model_copy(update={"rate": then.rate}))
        return fresh.model_copy(update={"rows": rows})

    def findings(self, fresh: list[Finding], now: Release) -> list[Finding]:
        """`now` has the tables as they will be published."""
        if not self.earlier:
            return fresh
        old = [f for f in self.earlier.findings if f.stage in (*now.stages, OVERALL)]
        kept = [found for found in old if self._is_held(found, True) and self._may_keep(found)]
        new = [found for found in fresh if not self._is_held(found, rivals=True)]
        told = (self._with_old_rates(found, old, now) for found in new)
        return kept + [found for found in told if found and found.id not in (k.id for k in kept)]

    def _with_old_rates(self, found: Finding, old: list[Finding], now: Release) -> Finding | None:
        """Its rivals have changed, but its own people may not have."""
        if not self._is_held(found, rivals=False):
            return found
        measure = found.measures[0]
        rates = [f.measures[0].rate for f in old if (f.id, f.since) == (found.id, found.since)]
        if not (found.units or found.since) and now.rows(found.stage, measure.metric):
            if not (row := now.row(found.stage, measure.metric, found.cell)):
                return None
            rates.append(row.rate)
        measure = measure.model_copy(update={"rate": (*rates, measure.rate)[0]})
        return found.model_copy(update={"measures": [measure]})

    def _is_held(self, found: Finding, rivals: bool) -> bool:
        metric = found.measures[0].metric
        return self.holds(found.stage, metric, found.cell, rivals, found.units, found.since)

    def _may_keep(self, figure: Row | Finding) -> bool:
        rate = figure.rate if isinstance(figure, Row) else figure.measures[0].rate
        cells = figure.cell, *getattr(figure, "alternatives", ())
        return rate.people.at_least >= self._sources.smallest and self._sources.may_name(*cells)
