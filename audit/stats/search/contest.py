"""Set every cell against each of its rivals, on one rate, over the whole audit or in each place."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from audit.stats.codes import combine, examples
from audit.stats.proportions import divide
from audit.stats.reference import can_be_reference, highest
from audit.stats.search.allowance import Rival
from audit.stats.within.estimates import Gaps
from audit.stats.within.ledger import CORRECTED, Ledger, Trials
from audit.stats.within.subjects import Subjects
from audit.stats.within.tables import Tables


class Contest:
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
        crossings = [subjects.cross(ledger, trials) for trials in self.trials]
        self._slot_place, self._crossed = slot_place, crossings[0]
        self.pools = {Rival.EVERYONE_ELSE: subjects.everyone[slot_cell]}
        self.tables = {Rival.EVERYONE_ELSE: [c.against(subjects.everyone) for c in crossings]}
        self.rivals, self.choices = self._pick_rivals()
        for rival, cells in self.rivals.items():
            self.pools[rival] = self._pools(cells)
            self.tables[rival] = [c.against(self.pools[rival], self._slot) for c in crossings]
        self._gaps: dict[tuple[Rival, int], Gaps] = {}

    def entry_of(self, tables: Tables) -> np.ndarray:
        keys = self.place_of_row[tables.row] * len(self.subjects) + tables.subject
        return np.asarray(np.searchsorted(self._entries, keys))

    def against(self, rival: Rival, labels: int = 0) -> Gaps:
        """Give every entry's gap with a rival. `labels` is a position in `trials`."""
        if (rival, labels) not in self._gaps:
            self._gaps[rival, labels] = self.gaps_in(self.tables[rival][labels])
        return self._gaps[rival, labels]

    def gaps_with(self, rivals: np.ndarray) -> Gaps:
        """Give every entry's gap with a cell, which is given for each field, or is -1."""
        return self.gaps_in(self._crossed.against(self._pools(rivals), self._slot))

    def gaps_in(self, tables: Tables) -> Gaps:
        return Gaps(tables, self.entry_of(tables), len(self._entries))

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

    @cached_property
    def share_compared(self) -> np.ndarray:
        """The share of each entry's applications that had a competitor."""
        trials = self.trials[0]
        sizes = [self.totals(trials, trials.size * (trials.stage == s)) for s in set(trials.stage)]
        most = np.max(sizes, axis=0, initial=0)
        return divide(self.against(Rival.EVERYONE_ELSE).compared, most).round(12)

    def _pools(self, rivals: np.ndarray) -> np.ndarray:
        """From each field's rival, flag whether each slot is in the rival of each view."""
        rivals = rivals.reshape(self.place_count, -1)[self._slot_place]
        slot, subject = self._held.row, self._held.col
        view, pools = self.subjects.view[subject], np.zeros(rivals.shape, bool)
        inside = rivals[slot, view] == subject
        pools[slot[inside], view[inside]] = True
        return pools

    def _pick_rivals(self) -> tuple[dict[Rival, np.ndarray], np.ndarray]:
        """Give each field's reference and best cell, and how many could have been its best."""
        subjects, tables = self.subjects, self.tables[Rival.EVERYONE_ELSE][0]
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
        choices = np.bincount(field, eligible, fields).clip(min=1)
        return {rival: each for rival, each in rivals.items() if (each >= 0).any()}, choices
