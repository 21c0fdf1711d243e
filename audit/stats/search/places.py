"""Where and when a harm may hold: everywhere or in one or two units, in any run of periods."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Final

import numpy as np
import pandas as pd

from audit.stats.codes import examples, renumber
from audit.stats.within.ledger import Ledger
from audit.stats.within.tables import Tables

# With more periods than this, a harm that ended is dated to a few periods at a time. The first is
# for everywhere, and the second for one unit.
_MOST_STEPS: Final = (48, 12)
_AT_ONCE: Final = 500_000
_AUDITS_KEPT: Final = 4


class Places:
    """Place 0 is everywhere, and span 0 throughout. Places that hold the same jobs are one."""

    def __init__(self, ledger: Ledger, local: bool = True) -> None:
        names = ledger.taxonomy.unit_names if local else ()
        self._ledger, self.periods = ledger, ledger.taxonomy.periods if local else []
        self.period = pd.Index(self.periods).get_indexer(ledger.counts["period"]).clip(min=0)
        self.steps = max(len(self.periods), 1)

        finest = ledger.key(names)
        first = examples(finest)
        self.units: list[dict[str, str]] = [{}]
        self.of_row, self._kind = [np.zeros_like(finest)], [0]
        """For each kind of place, the place of each row, or -1 if another kind holds it."""

        seen = {np.arange(len(first)).tobytes(): 0}
        self._numbers: dict[frozenset[tuple[str, str]], int] = {frozenset(): 0}
        self._conditions = [0]
        for by in (*combinations(names, 1), *combinations(names, 2)):
            key = ledger.key(by)
            values, numbers = ledger.values(by, key), np.full(key.max(initial=0) + 1, -1)
            for code, held in pd.Series(key[first]).groupby(key[first]).indices.items():
                unit = {name: values[name][code] for name in by}
                number = seen.setdefault(held.tobytes(), len(self.units))
                self._numbers[frozenset(unit.items())] = number
                if number == len(self.units):
                    numbers[code] = number
                    self.units.append(unit)
                    self._kind.append(len(self.of_row))
            self.of_row.append(numbers[key])
            self._conditions.append(len(by))
        self.conditions = np.array([len(unit) for unit in self.units])
        self.alone = lru_cache(_AUDITS_KEPT)(self._alone)
        """Gives a place and a span as an audit of their own."""

    @cached_property
    def without_repeats(self) -> dict[int, Ledger]:
        """By kind, the places where nobody applied twice, in an audit where some did."""
        if not self._ledger.has_repeats:
            return {}
        found = {}
        for kind, place in enumerate(self.of_row[1:], 1):
            if (is_plain := self._ledger.within(place).is_plain & (place >= 0)).any():
                found[kind] = self._ledger.within(np.where(is_plain, place, -1))
        return found

    def find(self, unit: Mapping[str, str]) -> int:
        """Give a place's number, or -1 if it holds nobody."""
        return self._numbers.get(frozenset(unit.items()), -1)

    def span(self, skipped: np.ndarray | int, cut: np.ndarray | int) -> np.ndarray:
        """Number a span by the periods that it leaves out, at the start and at the end."""
        return np.asarray(cut * self.steps + skipped)

    def ends(self, span: int) -> tuple[int, int]:
        """Give the periods that a span leaves out, at the start and at the end."""
        return span % self.steps, span // self.steps

    def dates(self, span: int) -> tuple[str | None, str | None]:
        """Give a span's first day and its last. Each is None if it is the audit's own."""
        skipped, cut = self.ends(span)
        until = self._ledger.taxonomy.last_day(self.periods[-1 - cut]) if cut else None
        return self.periods[skipped] if skipped else None, until

    def holds(self, place: int, span: int, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Flag which of some rows of the counts are in a place, during a span."""
        here = np.asarray(self.of_row[self._kind[place]][rows] == place)
        if span:
            period, (skipped, cut) = self.period[rows], self.ends(span)
            here &= (period >= skipped) & (period < self.steps - cut)
        return here

    def number(self, subject: np.ndarray, place: np.ndarray, span: np.ndarray) -> np.ndarray:
        return np.asarray((subject * len(self.units) + place) * self.steps**2 + span)

    def sum_tables(
        self,
        kind: int,
        tables: Tables,
        amounts: np.ndarray,
        is_worth_dating: Callable[[np.ndarray], np.ndarray] | None,
    ) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]]:
        """Give, in batches, each subject, place and span that has any of the first amount.

        A span that would add or leave out nothing is no candidate of its own.

        Args:
            kind: A position in `of_row`.
            tables: The tables of every subject.
            amounts: What is summed, with a column a table. The sums come last in each batch.
            is_worth_dating: Flags, from a subject's sums in a place, whether to try spans there.
        """
        place = self.of_row[kind][tables.row]
        at = np.flatnonzero((place >= 0) & (amounts[0] > 0))
        pair = renumber(tables.subject[at] * len(self.units) + place[at])
        first = at[examples(pair)]
        subject, place, amounts = tables.subject[first], place[first], amounts.take(at, axis=1)
        whole = np.array([np.bincount(pair, amount, len(first)) for amount in amounts], float)
        yield subject, place, np.zeros_like(place), whole
        if self.steps == 1 or not is_worth_dating:
            return
        is_dated = is_worth_dating(whole)
        kept, dated = is_dated[pair], np.flatnonzero(is_dated)
        slot = (is_dated.cumsum() - 1)[pair[kept]] * self.steps + self.period[tables.row[at[kept]]]
        size = len(dated) * self.steps
        each = np.array([np.bincount(slot, amount[kept], size) for amount in amounts], float)
        each = each.reshape(len(amounts), len(dated), self.steps)
        start, stop, stride = self._spans(self._conditions[kind])
        for part in np.array_split(np.arange(len(dated)), len(dated) * len(start) // _AT_ONCE + 1):
            before = np.pad(each[:, part].cumsum(axis=-1), ((0, 0), (0, 0), (1, 0)))
            held = np.pad((each[0, part] > 0).cumsum(axis=-1), ((0, 0), (1, 0)))
            first_step, last_step = (start + stride).clip(max=stop), (stop - stride).clip(min=start)
            begins = (start == 0) | ((held[:, start] > 0) & (held[:, first_step] > held[:, start]))
            ends = (held[:, stop] < held[:, -1:]) & (held[:, stop] > held[:, last_step])
            which, span = np.nonzero(begins & (ends | (stop == self.steps)))
            sums = before[:, which, stop[span]] - before[:, which, start[span]]
            numbers = self.span(start, self.steps - stop)[span]
            yield subject[dated[part[which]]], place[dated[part[which]]], numbers, sums

    def _alone(self, place: int, span: int) -> Ledger:
        return self._ledger.only(self.holds(place, span))

    def _spans(self, conditions: int) -> np.ndarray:
        """Give the first period of each span, the one after its last, and its step in periods."""
        spans = [(start, self.steps, 1) for start in range(1, self.steps)]
        if conditions < len(_MOST_STEPS):
            stride = -(-self.steps // _MOST_STEPS[conditions])
            spans += [(*ends, stride) for ends in combinations(range(0, self.steps, stride), 2)]
        return np.array(spans).T
