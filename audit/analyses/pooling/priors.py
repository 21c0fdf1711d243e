"""What the model of cells assumes before it sees the data, in log odds."""

from dataclasses import dataclass
from typing import Final, Self

import numpy as np

from audit.analyses.pooling.layout import Layout
from audit.config.pooling import Pooling

BASELINE_SD: Final = 2.5
SPREAD_LOG_SD: Final = 0.6
# No cell is ever assumed to follow its groups exactly, however well the others do.
LEAST_SD: Final = 0.05
# A cell that was asked about or found may be this far from the rest, and in either direction.
APART_SD: Final = 1.5


@dataclass(frozen=True)
class Priors:
    """The median of each spread, and the log standard deviation of a cell's own multiplier."""

    label: float
    pair: float
    cell: float
    tail: float

    @classmethod
    def of(cls, settings: Pooling) -> Self:
        spreads = settings.label_spread, settings.pair_spread, settings.cell_spread
        return cls(*spreads, tail=float(settings.heavy_tails))

    def medians(self, layout: Layout) -> np.ndarray:
        """Give one for each group, then each pair of groups, then the cells."""
        terms = len(layout.main.terms), len(layout.pairs.terms), 1
        return np.repeat([self.label, self.pair, self.cell], terms)


def simulate_log_odds(
    layout: Layout, priors: Priors, draws: int, rng: np.random.Generator
) -> np.ndarray:
    """Draw from the prior, with a row a cell and a column a draw."""
    medians = priors.medians(layout)[:, None]
    spread = medians * rng.lognormal(0, SPREAD_LOG_SD, (len(medians), draws))
    own = spread[-1] * rng.lognormal(0, priors.tail, (len(layout.cells), draws))
    log_odds = rng.normal(0, BASELINE_SD, draws) + rng.normal(0, np.hypot(LEAST_SD, own))
    for effects, first in ((layout.main, 0), (layout.pairs, len(layout.main.terms))):
        log_odds += effects.design @ rng.normal(0, spread[first + effects.term])
    apart = rng.normal(0, APART_SD, (len(layout.apart), draws))
    return np.asarray(log_odds + layout.apart.T @ apart)
