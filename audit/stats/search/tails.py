"""How unlikely a shortfall is, as the normal deviate with the same tail. Harm is positive."""

from typing import Final

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit, ndtri, ndtri_exp, rel_entr, xlog1py

from audit.stats.hypergeometric import distributions
from audit.stats.label_gap import Sums, gap_z
from audit.stats.mantel_haenszel import fitted_counts
from audit.stats.proportions import divide
from audit.stats.within.tables import Tables

# Past any of these, the saddlepoint is as good as the exact tail, and far quicker.
_EXACT_TABLES: Final = 60
_EXACT_VARIANCE: Final = 400
_EXACT_Z: Final = 10
# Past this, every gap is a finding, and z only ranks the descriptions of it.
_FAR_Z: Final = 7
_MOST_LOG_ODDS: Final = 25


def rough_z(shortfall: np.ndarray, variance: np.ndarray, third: np.ndarray) -> np.ndarray:
    """Allow for skew from three sums alone, as if the shortfall were a scaled Poisson count."""
    tilt = np.nan_to_num(divide(shortfall * third, variance**2)).clip(min=-1)
    bent = divide(2 * (xlog1py(1 + tilt, tilt) - tilt), tilt**2)
    factor = np.where(np.abs(tilt) < 1e-4, 1, bent)
    return np.asarray(np.nan_to_num(divide(shortfall, np.sqrt(variance))) * np.sqrt(factor))


def tail_z(tables: Tables, mid: bool = True) -> float:
    """Weigh one comparison's tables. With `mid`, the result seen counts for half its chance."""
    tables = tables.emphasised()
    if not (variance := tables.variance.sum()) > 1e-12:
        return 0
    return float(_if_independent(tables, mid) * np.sqrt(variance / tables.total_variance))


def _if_independent(tables: Tables, mid: bool) -> float:
    if tables.sampled:
        powers = (tables.weight, tables.weight, tables.weight**2, tables.weight**2)
        sides = (Sums(*np.multiply(side, powers)) for side in (tables.inside, tables.outside))
        return -float(gap_z(*sides))
    tables = tables.take(np.flatnonzero(tables.variance > 1e-12))
    z = _saddlepoint(tables, mid)
    counts = np.array([tables.inside.selected, tables.size, tables.other_size, tables.passes])
    is_small = len(tables.row) <= _EXACT_TABLES and tables.variance.sum() < _EXACT_VARIANCE
    is_whole = np.allclose(counts, counts.round())
    if 0 < z < _EXACT_Z and is_small and is_whole and (tables.weight == 1).all():
        return _exact(*counts.round().astype(int), mid=mid)
    return max(_likelihood_root(tables), _FAR_Z) if z > _FAR_Z else z


def _likelihood_root(tables: Tables) -> float:
    """Weigh the odds ratio that fits the shortfall against 1.

    The saddlepoint's binomials run out before the tables do. It would rate a group that nearly all
    failed below a wider one that holds it, even if the rest of that did well.
    """
    margins, step = (tables.size, tables.other_size, tables.passes), tables.weight
    expected, shortfall = fitted_counts(1, *margins), -tables.excess.sum()

    def fitted(t: float) -> np.ndarray:
        return fitted_counts(np.exp(-np.minimum(t * step, _MOST_LOG_ODDS)), *margins).clip(min=0)

    def beyond(t: float) -> float:
        return float(step @ (expected[0] - fitted(t)[0]) - shortfall)

    most = _MOST_LOG_ODDS / step.min()
    t = brentq(beyond, 0, most, rtol=1e-6) if beyond(most) > 0 else most
    # Small tables vary more than the likelihood supposes.
    scale = step**2 / (1 / expected).sum(axis=0) / tables.variance
    return float(np.sqrt(2 * scale @ rel_entr(fitted(t), expected).sum(axis=0)))


def _exact(k: np.ndarray, *margins: np.ndarray, mid: bool) -> float:
    least, chances = 0, np.ones(1)
    for start, table in distributions(*margins):
        least, chances = least + start, np.convolve(chances, table)
    seen = k.sum() - least
    return -float(ndtri(min(chances[: seen + 1].sum() - mid * chances[seen] / 2, 1)))


def _saddlepoint(tables: Tables, mid: bool) -> float:
    """Take each table for the binomial with its variance and skew, and give their sum's r*."""
    step, square = tables.weight, tables.everyone**2
    finite = divide(square, np.maximum(square - 2 * tables.everyone, square / 3))
    chance = (1 - (tables.skew / step * finite).clip(-1 + 1e-9, 1 - 1e-9)) / 2
    trials = tables.variance / (step**2 * chance * (1 - chance))
    shortfall, most = -tables.excess.sum(), (trials * step * (1 - chance)).sum()
    if shortfall > most - step.min() / 4:
        # The worst that could have happened has no saddlepoint, and a plain chance.
        return max(-float(ndtri_exp((trials * np.log(chance)).sum() - mid * np.log(2))), 0)
    shortfall -= (not mid) * step.max() / 2
    if (plain := shortfall / np.sqrt(tables.variance.sum())) < 0.5:
        return float(plain)

    def tilted(t: float) -> np.ndarray:
        return np.asarray(expit(logit(chance) + t * step))

    t = brentq(
        lambda t: (trials * step * (tilted(t) - chance)).sum() - shortfall, 0, 80 / step.min()
    )
    moment = np.logaddexp(np.log1p(-chance), np.log(chance) + t * step) - chance * t * step
    root = np.sqrt(2 * (t * shortfall - (trials * moment).sum()))
    wald = t * np.sqrt((trials * step**2 * tilted(t) * (1 - tilted(t))).sum())
    return float(root + np.log(wald / root) / root)
