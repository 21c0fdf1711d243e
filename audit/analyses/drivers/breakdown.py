"""Split a shortfall by a column, such as the recruiter or the source.

One part comes of which values people had, as when referrals pass more often and the group gets
fewer. The rest arises among people with the same value, and is told value by value.
"""

from collections.abc import Iterator
from typing import Final

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import lsqr
from scipy.special import ndtri

from audit.analyses.drivers.artifacts import LEAST_NAMED, Driver
from audit.analyses.drivers.competitors import Competitors
from audit.stats.clustered import centred
from audit.stats.codes import combine
from audit.stats.proportions import divide

_ALPHA: Final = 0.0125
# With less of the comparison left among people with the same value, the two parts are one.
_LEAST_OVERLAP: Final = 0.02


def split_by_column(sides: Competitors, breakdown: pd.DataFrame) -> Iterator[Driver]:
    """Give each column's own part and then its values'. A column's shares add up to 1."""
    for column, values in breakdown.items():
        yield from _Split(sides, values).drivers(str(column), _ALPHA / breakdown.shape[1])


class _Split:
    def __init__(self, sides: Competitors, values: pd.Series) -> None:
        self.sides, self.names = sides, list(values.cat.categories)
        self.code = values.cat.codes.to_numpy(int)[sides.row]
        size, self.failed = sides.size, ~sides.passed * sides.stage_weight
        self.pull, self.luck = _net_of(sides, self.code, sides.inside, self.failed)
        self.kept = float(divide(size @ self.pull**2, size @ sides.pull**2))
        self.whole = size @ (sides.pull * self.failed)
        # A residual is smaller than the chance behind it, and the more so in a small block.
        block_size = np.bincount(sides.block, sides.people)[sides.block]
        self.unbias = np.sqrt(block_size / (block_size - 1))

    def drivers(self, column: str, alpha: float) -> Iterator[Driver]:
        if self.kept < _LEAST_OVERLAP or self.whole <= 0:
            yield Driver(kind="breakdown", column=column, share=None, close_proxy=True)
            return
        sides, part = self.sides, self.pull * self.luck / self.kept / self.whole
        shares = self._by_value(part)
        yield self._mix(column, 1 - shares.sum(), alpha)
        # At one ratio everywhere, a value's part goes with its competitors and its rate of passing.
        rate = (sides.stage_weight - self.failed + self.luck).clip(min=0)
        usual = self._by_value(self.pull**2 * rate)
        usual = np.nan_to_num(divide(usual, usual.sum()))
        beyond = shares - usual * shares.sum()
        z = divide(beyond, self._errors(part * self.unbias, usual))
        held = self._by_value(sides.inside * (sides.stage == sides.stage.min()))
        used = np.unique(self.code)
        named = (np.minimum(beyond, shares) >= LEAST_NAMED) & (z > -ndtri(alpha / len(used)))
        for at in sorted(used, key=lambda at: -shares[at]):
            figures = {"share": shares[at], "z": z[at], "own": held[at] / held.sum()}
            yield Driver(
                kind="breakdown", column=column, value=self.names[at], named=named[at], **figures
            )

    def _mix(self, column: str, share: float, alpha: float) -> Driver:
        sides, luck = self.sides, centred(self.failed, self.sides.size, self.sides.block)
        before, after = (
            pull * (y - pull * (sides.size @ (pull * y)) / (sides.size @ pull**2))
            for pull, y in ((sides.pull, luck), (self.pull, self.luck))
        )
        error = sides.error((before - after / self.kept) * self.unbias) / self.whole
        z = float(divide(share, error)) if error > 1e-9 else np.nan
        mix = Driver(kind="breakdown", column=column, share=share, z=z)
        if not (share >= LEAST_NAMED and z > -ndtri(alpha)):
            return mix
        # The value that passes most, of those that the group lacks.
        passing = -np.nan_to_num(divide(self._by_value(luck), self._by_value(np.ones(len(sides)))))
        at = int(np.argmax(-self._by_value(sides.pull) * passing.clip(min=0)))
        own, others = sides.rates(self.code == at)
        told = {"named": True, "example": self.names[at], "own": own, "others": others}
        return mix.model_copy(update=told)

    def _by_value(self, amount: np.ndarray) -> np.ndarray:
        return np.bincount(self.code, self.sides.size * amount, len(self.names))

    def _errors(self, part: np.ndarray, usual: np.ndarray) -> np.ndarray:
        """Give the error of each value's part less its usual share of all parts, by person."""
        sides = self.sides
        shape = sides.person.max() + 1, len(self.names)
        amounts = part * sides.weight * np.sqrt(sides.people)
        own = sparse.csr_array((amounts, (sides.person, self.code)), shape)
        every = own.sum(axis=1)
        variance = (own**2).sum(axis=0) - 2 * usual * (every @ own) + usual**2 * (every @ every)
        return np.asarray(np.sqrt(variance.clip(min=0)))


def _net_of(sides: Competitors, code: np.ndarray, *amounts: np.ndarray) -> list[np.ndarray]:
    """Take from each amount what its block and its value predict."""
    root, rows, parts = np.sqrt(sides.size), np.arange(len(sides)), []
    for key in (sides.block, combine([sides.stage, code])):
        scale = np.bincount(key, sides.size)[key] ** -0.5
        parts.append(sparse.csr_array((root * scale, (rows, key))))
    design = sparse.hstack(parts, format="csr")
    fitted = (design @ lsqr(design, root * x, atol=1e-9, btol=1e-9)[0] / root for x in amounts)
    return [amount - fit for amount, fit in zip(amounts, fitted, strict=True)]
