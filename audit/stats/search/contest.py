"""Set every cell against each of its rivals, on one rate, over the whole audit or in each place."""

from collections.abc import Iterator, Sequence
from functools import cached_property, reduce

import numpy as np
from scipy import sparse

from audit.stats.codes import combine, examples
from audit.stats.proportions import divide
from audit.stats.reference import can_be_reference, highest
from audit.stats.search.allowance import Rival
from audit.stats.within.estimates import Gaps, Summed
from audit.stats.within.ledger import CORRECTED, Ledger, Trials
from audit.stats.within.subjects import Subjects
from audit.stats.within.tables import Tables


class Entries:
    """An entry is a subject in a place, and a field is a view in a place.

    With no `by` there is one place, and they are numbered as the subjects and the views are.
    """

    def __init__(
        self, ledger: Ledger, subjects: Subjects, stage: str, metric: str, by: Sequence[str] = ()
    ) -> None:
        self.subjects, self.stage, self.metric, self.by = subjects, stage, metric, by
        self.place_of_row = ledger.key(by)
        self.ledger = ledger = ledger.by(by)
        self._slot = combine([self.place_of_row, ledger.cell])
        """Numbers each finest cell in each place."""

        example = examples(self._slot)
        slot_place, slot_cell = self.place_of_row[example], ledger.cell[example]
        self._held = subjects.holders[slot_cell].tocoo()
        self._entries, self._entry_of_held = np.unique(
            slot_place[self._held.row] * len(subjects) + self._held.col, return_inverse=True
        )
        self.place, self.subject = np.divmod(self._entries, len(subjects))
        self.field = self.place * len(subjects.views) + subjects.view[self.subject]
        self.place_count = int(self.place_of_row.max(initial=0)) + 1

        self.trials = [ledger.trials(stage, metric)]
        """On the labels as given, and then on corrected ones if they differ. So are the tables."""

        if metric == "false_negative" and ledger.labels_err:
            self.trials.append(ledger.trials(stage, CORRECTED))
        self._slot_place, self._slot_cell = slot_place, slot_cell

    def entry_of(self, tables: Tables) -> np.ndarray:
        keys = self.place_of_row[tables.row] * len(self.subjects) + tables.subject
        return np.asarray(np.searchsorted(self._entries, keys))

    def gaps_with(self, rivals: np.ndarray) -> Gaps:
        """Give every entry's gap with a cell, which is given for each field, or is -1."""
        trials, pools = self.trials[0], self._pools(rivals)
        crossed = (part.cross(self.ledger, trials) for part in self.subjects.in_parts(trials))
        return Gaps(
            reduce(Summed.plus, (self.summed(c.against(pools, self._slot)) for c in crossed))
        )

    def summed(self, tables: Tables) -> Summed:
        return Summed.of(tables, self.entry_of(tables), len(self._entries))

    def totals(self, trials: Trials, amount: np.ndarray) -> np.ndarray:
        """Sum an amount to every entry, whether or not it had competitors."""
        sums = np.bincount(self._slot[trials.row], amount, self._held.shape[0])
        return np.bincount(self._entry_of_held, sums[self._held.row], len(self._entries))

    def meets(self, rivals: np.ndarray) -> np.ndarray:
        """Flag the entries that ever shared a block with a rival, which is given for each field."""
        trials = self.trials[0]
        slot, shape = (
            self._slot[trials.row],
            (trials.block.max(initial=0) + 1, len(self._slot_place)),
        )
        present = sparse.csr_array((np.ones(len(slot)), (trials.block, slot)), shape)
        met = (present.T @ (present @ self._pools(rivals).astype(float))).reshape(shape[1], -1)
        beside = met[self._held.row, self.subjects.view[self._held.col]]
        return np.asarray(np.bincount(self._entry_of_held, beside, len(self._entries)) > 0)

    @cached_property
    def references(self) -> np.ndarray:
        """Each field's declared reference, or -1."""
        declared, subjects = self.ledger.taxonomy.reference, self.subjects
        cells = [subjects.find({g: declared.get(g, "") for g in view}) for view in subjects.views]
        return np.tile(cells, self.place_count)

    def _pools(self, rivals: np.ndarray) -> np.ndarray:
        """From each field's rival, flag whether each slot is in the rival of each view."""
        rivals = rivals.reshape(self.place_count, -1)[self._slot_place]
        slot, subject = self._held.row, self._held.col
        view, pools = self.subjects.view[subject], np.zeros(rivals.shape, bool)
        inside = rivals[slot, view] == subject
        pools[slot[inside], view[inside]] = True
        return pools


class Contest(Entries):
    """Every entry's gap with everyone else, with the reference and with the best cell."""

    def __init__(
        self, ledger: Ledger, subjects: Subjects, stage: str, metric: str, by: Sequence[str] = ()
    ) -> None:
        super().__init__(ledger, subjects, stage, metric, by)
        self.rivals: dict[Rival, np.ndarray] = {}
        """Each field's reference and best cell, or -1. A kind that no field has is left out."""

        self.choices = np.ones(self.place_count * len(subjects.views))
        """How many cells could have been each field's best."""

        self.pools = {Rival.EVERYONE_ELSE: subjects.everyone[self._slot_cell]}
        sums: dict[tuple[Rival, int], Summed] = {}
        for part in subjects.in_parts(self.trials[0]):
            for rival, each in self._tables_of(part):
                for labels, tables in enumerate(each):
                    own, key = self.summed(tables), (rival, labels)
                    sums[key] = sums[key].plus(own) if key in sums else own
                self._take_note(rival, each, part)
        self._gaps = {key: Gaps(summed) for key, summed in sums.items()}
        self.rivals, self.pools = (dict(sorted(x.items())) for x in (self.rivals, self.pools))

    def against(self, rival: Rival, labels: int = 0) -> Gaps:
        """Give every entry's gap with a rival. `labels` is a position in `trials`."""
        return self._gaps[rival, labels]

    @cached_property
    def share_compared(self) -> np.ndarray:
        """The share of each entry's applications that had a competitor."""
        trials = self.trials[0]
        sizes = [self.totals(trials, trials.size * (trials.stage == s)) for s in set(trials.stage)]
        most = np.max(sizes, axis=0, initial=0)
        return divide(self.against(Rival.EVERYONE_ELSE).compared, most).round(12)

    def _take_note(self, rival: Rival, tables: list[Tables], part: Subjects) -> None:
        """See some subjects' tables, for each of `trials`, before they are let go."""

    def _tables_of(self, part: Subjects) -> Iterator[tuple[Rival, list[Tables]]]:
        crossings = [part.cross(self.ledger, trials) for trials in self.trials]
        tables = [crossed.against(part.everyone) for crossed in crossings]
        picked = self._pick_rivals(tables[0])
        yield Rival.EVERYONE_ELSE, tables
        for rival, cells in picked.items():
            self.rivals[rival] = np.maximum(cells, self.rivals.get(rival, -1))
            self.pools[rival] = self._pools(self.rivals[rival])
            yield rival, [crossed.against(self.pools[rival], self._slot) for crossed in crossings]

    def _pick_rivals(self, tables: Tables) -> dict[Rival, np.ndarray]:
        """Give the reference and best cell of the fields that these tables are of."""
        subjects = self.subjects
        entry, field, known = self.entry_of(tables), self.field, subjects.known[self.subject]
        size, excess, expected = (
            np.bincount(entry, amount, len(field))
            for amount in (
                tables.size,
                tables.excess,
                tables.weight * tables.size * tables.passes / tables.everyone,
            )
        )
        fields = self.place_count * len(subjects.views)
        eligible = can_be_reference(size, known, False, field)
        best = np.full(fields, -1)
        lead = np.nan_to_num(divide(excess, expected))
        best[field] = self.subject[highest(lead, size, eligible, field)]
        # With one other known cell, that cell is everyone else.
        several = np.bincount(field, known & (size > 0), fields) > 2
        cells = {Rival.REFERENCE: self.references, Rival.BEST: best}
        rivals = {rival: np.where(several, each, -1) for rival, each in cells.items()}
        self.choices = np.maximum(self.choices, np.bincount(field, eligible, fields))
        return {rival: each for rival, each in rivals.items() if (each >= 0).any()}
