"""Choose the cases of a packet's next wave. The applicants are those who reached the stage."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from audit.analyses.labels.applicants import Applicants, weigh_labels
from audit.analyses.labels.estimation import estimate, predict_qualified
from audit.analyses.labels.key import PacketKey
from audit.analyses.labels.packet.outlook import Outlook
from audit.analyses.labels.packet.sampling import draw_evenly, lots
from audit.analyses.labels.packet.waves import (
    draw_wave,
    focus,
    guess_qualified,
    spread,
    wave_size,
    with_questions,
    worth_of_review,
)
from audit.errors import AuditError
from audit.stats.codes import combine


@dataclass(frozen=True)
class WavePlan:
    drawn: np.ndarray
    """Positions among the applicants."""

    before: np.ndarray
    chance: np.ndarray
    """Everyone's chance of having been drawn, before this wave and after it."""

    outlook: Outlook
    worth: np.ndarray
    undrawn: np.ndarray
    """Who is left after this wave."""

    def chance_after(self, more: int) -> np.ndarray:
        """Foresee the chances once so many more are drawn."""
        return focus(self.outlook.applicants, self.chance, self.worth, self.undrawn, more)


def plan_even_draw(applicants: Applicants, per_cell: int, seed: int) -> WavePlan:
    """Those of a cell whom a question is about are a cell of their own, with twice as many."""
    is_asked = np.any([applicants.cell_number < 0, *applicants.asked.values()], axis=0)
    cell = combine([applicants.cell_number, is_asked.astype(int)])
    chosen, chance = draw_evenly(applicants.people["id"], cell, per_cell * (1 + is_asked), seed)
    return _first(applicants, np.flatnonzero(chosen), chance)


def plan_first_wave(applicants: Applicants, budget: int, waves: int, seed: int) -> WavePlan:
    cell = applicants.cell_number
    size = wave_size(budget, 0, 0, waves, len(cell))
    chance = spread(cell, size, list(applicants.asked.values()))
    order = pd.DataFrame({"cell": cell, "chance": chance})
    order["lot"] = lots(applicants.people["id"], seed)
    return _first(applicants, draw_wave(chance * 0, chance, chance > 0, order, [seed, 0]), chance)


def plan_next_wave(applicants: Applicants, key: PacketKey, budget: int, waves: int) -> WavePlan:
    ids, before = applicants.people["id"], _chances_so_far(applicants, key)
    weights = weigh_labels(applicants, key=key)
    predicted = predict_qualified(applicants)
    amounts = estimate(applicants, weights.values, weights.reachable, predicted)
    predicted = guess_qualified(applicants) if predicted is None else predicted
    labels = amounts.assign(label=applicants.label, weight=weights.values, corrected=0.0)
    outlook = Outlook(applicants, predicted, before, labels)
    views = [(cell, outlook.is_open(cell, before)) for cell in outlook.views()]
    asked = [own for own in applicants.asked.values() if outlook.is_open(own * 1, before)[-1]]
    worth = _worth(applicants, predicted, views, asked)
    undrawn = ~ids.isin(key.tokens.values()).to_numpy()
    size = wave_size(budget, len(key.tokens), len(key.waves), waves, len(ids))
    chance = focus(applicants, before, worth, undrawn, size)
    order = pd.DataFrame(
        {"side": applicants.rejected, "cell": applicants.cell_number, "predicted": predicted}
    ).assign(lot=lots(ids, key.seed))
    drawn = draw_wave(before, chance, undrawn, order, [key.seed, len(key.waves)])
    undrawn[drawn] = False
    return WavePlan(drawn, before, chance, outlook, worth, undrawn)


def _first(applicants: Applicants, drawn: np.ndarray, chance: np.ndarray) -> WavePlan:
    guess = guess_qualified(applicants)
    outlook = Outlook(applicants, guess, chance * 0)
    views = [(cell, np.ones(cell.max() + 1, bool)) for cell in outlook.views()]
    undrawn = ~np.isin(np.arange(len(chance)), drawn)
    worth = _worth(applicants, guess, views, list(applicants.asked.values()))
    return WavePlan(drawn, chance * 0, chance, outlook, worth, undrawn)


def _worth(
    applicants: Applicants,
    predicted: np.ndarray,
    views: list[tuple[np.ndarray, np.ndarray]],
    asked: list[np.ndarray],
) -> np.ndarray:
    """`asked` flags the people of each question that is still open."""
    both = np.ones(2, bool)
    own = [worth_of_review(applicants, predicted, [(one * 1, both)]) * one for one in asked]
    return with_questions(worth_of_review(applicants, predicted, views), own)


def _chances_so_far(applicants: Applicants, key: PacketKey) -> np.ndarray:
    chance = pd.Series(key.waves[-1].chances, key.ids).reindex(applicants.people["id"])
    if len(key.ids) == key.population:
        return np.asarray(chance)
    # A key from format 1 lists only the drawn. The others had the same chance as their cell.
    by_cell = chance.groupby(applicants.cell_number)
    if (by_cell.nunique() != 1).any():
        raise AuditError(
            "The groups are not those that the packet was drawn with, and its key is too old to "
            "say who had which chance. Restore the groups to draw another wave."
        )
    return np.asarray(by_cell.transform("max"))
