"""From each applicant's verdict to the labels, weights and coverage that the audit uses."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.labels.answer_words import QUALIFIED, UNQUALIFIED, UNREVIEWED
from audit.analyses.labels.artifacts import Coverage, Draw, Weighting
from audit.analyses.labels.key import PacketKey, population_digest
from audit.analyses.labels.returns import look_up
from audit.analyses.labels.weights import (
    DecidedRecords,
    Withheld,
    cell_strata,
    reason_to_withhold,
    weigh,
)
from audit.config.labels import Sampled
from audit.stats.codes import combine, examples, ordered_codes
from audit.stats.counts import LABELS, OUTCOMES
from audit.stats.proportions import divide

# From this share reviewed, equal weights are left at 1, which keeps counts whole and tests exact.
_NEARLY_ALL: Final = 0.9


@dataclass(frozen=True)
class Applicants:
    """Frames of the same records in the same order, with the labelled stage's outcome."""

    people: pd.DataFrame
    cells: pd.DataFrame
    outcome: pd.Series
    label: pd.Series
    score: pd.Series | None = None
    asked: Mapping[str, np.ndarray] = field(default_factory=dict)
    """For a packet, flags for each group that a declared question names. None is empty."""

    @cached_property
    def decided(self) -> np.ndarray:
        return np.asarray(self.outcome.isin(OUTCOMES[:2]))

    @cached_property
    def rejected(self) -> np.ndarray:
        return np.asarray(self.outcome == "rejected")

    @cached_property
    def reviewed(self) -> np.ndarray:
        return np.asarray(self.decided & (self.label != UNREVIEWED))

    @cached_property
    def cell_number(self) -> np.ndarray:
        return combine(ordered_codes(labels) for _, labels in self.cells.items())

    @cached_property
    def pool(self) -> DecidedRecords:
        among = slice(None) if self.decided.all() else self.decided
        people = self.people["people"].to_numpy(dtype=float)[among]
        return DecidedRecords(
            people=people,
            rejected=self.rejected[among],
            reviewed=self.reviewed[among],
            resolved=np.asarray(self.label.isin([QUALIFIED, UNQUALIFIED]))[among],
            stratum=cell_strata(combine([self.cell_number[among]]), people),
            cells=self.cells[among],
        )

    def among(self, chosen: pd.Series) -> "Applicants":
        parts = (self.people, self.cells, self.outcome, self.label)
        score = None if self.score is None else self.score[chosen]
        people, cells, outcome, label = (part[chosen] for part in parts)
        return Applicants(people, cells, outcome, label, score)

    def merged(self) -> tuple["Applicants", np.ndarray]:
        """Give one record for all that share a cell, outcome and label, and which is each one's."""
        kind = combine([self.cell_number, ordered_codes(self.outcome), ordered_codes(self.label)])
        people = pd.DataFrame({"people": np.bincount(kind, self.people["people"]).astype(int)})
        at, parts = examples(kind), (self.cells, self.outcome, self.label)
        cells, outcome, label = (part.iloc[at].reset_index(drop=True) for part in parts)
        return Applicants(people, cells, outcome, label), kind

    def coverage(self, outcome: str) -> Coverage:
        people = self.people["people"] * (self.outcome == outcome)
        sums = np.bincount(pd.Categorical(self.label, LABELS).codes, people, len(LABELS))
        return Coverage(**dict(zip(LABELS, map(int, sums), strict=True)))


@dataclass(frozen=True)
class Weights:
    values: np.ndarray
    reachable: np.ndarray
    """The records that a sample stands for. None does, if the labels are no sample."""

    weighting: Weighting
    withheld: Withheld | None
    draw: Draw | None


def weigh_labels(
    applicants: Applicants, sampled: Sampled | None = None, key: PacketKey | None = None
) -> Weights:
    """Give every record its weight, which is 0 for all if the labels cannot be used."""
    pool, decided = applicants.pool, applicants.decided
    values, reachable = np.zeros(len(decided)), np.zeros(len(decided), bool)
    draw = _describe_draw(applicants, key) if key else None
    weighting: Weighting = "packet"
    if key and draw:
        values[decided], reachable[decided], withheld = _weigh_packet(applicants, key, draw)
    else:
        values[decided], weighting = weigh(pool, sampled)
        reachable, withheld = values > 0, reason_to_withhold(pool, sampled)
    share = divide(pool.count(pool.reviewed).sum(), pool.count().sum())
    if withheld or not share > 0:
        return Weights(values * 0, reachable & False, weighting, withheld, draw)
    if share >= _NEARLY_ALL and np.ptp(values[applicants.reviewed]) < 1e-9:
        return Weights(np.ones(len(values)), reachable & False, weighting, None, draw)
    return Weights(
        values / share if weighting == "none" else values, reachable, weighting, None, draw
    )


def coverage_by_cell(applicants: Applicants, weights: np.ndarray) -> pd.DataFrame:
    """Count, for each cell with decisions, who was reviewed and what a label stands for."""
    pool = applicants.pool
    counted = {
        "selected": ~pool.rejected,
        "selected_reviewed": ~pool.rejected & pool.reviewed,
        "rejected": pool.rejected,
        "rejected_reviewed": pool.rejected & pool.reviewed,
        "unresolved": pool.reviewed & ~pool.resolved,
        "labelled_people": pool.resolved,
    }
    cell = combine([applicants.cell_number[applicants.decided]])
    table = pool.cells.iloc[examples(cell)].astype(str).reset_index(drop=True)
    for name, among in counted.items():
        table[name] = np.bincount(cell, pool.people * among).astype("int64")
    stood_for = np.bincount(cell, pool.people * pool.resolved * weights[applicants.decided])
    return table.assign(weight=divide(stood_for, table["labelled_people"]).round(6))


def _weigh_packet(
    applicants: Applicants, key: PacketKey, draw: Draw
) -> tuple[np.ndarray, np.ndarray, Withheld | None]:
    returns = look_up(key, applicants.people["id"][applicants.decided], applicants.pool)
    chance, withheld = returns.chances(), returns.skew()
    reachable = chance > 0
    if len(key.ids) < key.population:
        # A key from format 1 does not list the undrawn, who had the chance of their cell.
        cell = applicants.cell_number[applicants.decided]
        reachable = np.isin(cell, cell[reachable]) & draw.same_population
    if not (draw.same_population or withheld):
        # Whoever was added since had no chance, which must not have followed their outcome.
        eligible = replace(returns.pool, reviewed=returns.listed, resolved=returns.listed)
        withheld = reason_to_withhold(eligible, None)
    return np.nan_to_num(divide(returns.wave >= 0, chance)), reachable, withheld


def _describe_draw(applicants: Applicants, key: PacketKey) -> Draw:
    reached = applicants.people["id"][applicants.outcome.isin(OUTCOMES[:4])]
    told = {"seed", "per_cell", "budget", "population", "shown", "names_removed", "rubric_sha256"}
    return Draw(
        **key.model_dump(include=told),
        for_questions=key.for_questions,
        drawn=len(key.tokens),
        blinding=[wave.blinding for wave in key.waves],
        waves=[len(wave.tokens) for wave in key.waves],
        same_population=population_digest(reached.tolist()) == key.population_sha256,
    )
