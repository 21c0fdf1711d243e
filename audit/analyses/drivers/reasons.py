"""Split a shortfall by the reasons given for rejections."""

from collections.abc import Iterator
from typing import Final

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtri

from audit.analyses.drivers.artifacts import LEAST_NAMED, Driver
from audit.analyses.drivers.competitors import Competitors
from audit.stats.membership import ViewCells
from audit.stats.proportions import divide
from audit.stats.within.means import Means

# Rarer reasons are told together, since free text can describe one applicant.
_FEWEST_TOLD: Final = 5
_UNTESTED: Final = ("(no reason given)", "(rarer reasons)", "(no decision yet)")
_ALPHA: Final = 0.025


def split_by_reason(
    sides: Competitors, reasons: pd.DataFrame, got_through: np.ndarray, rejections: np.ndarray
) -> Iterator[Driver]:
    """Give each reason's surplus among the group's rejections. A column's shares add up to 1.

    The commonest reason holds most of any diffuse gap, so one is named only if it is more common
    among the group's rejections than among their competitors'.

    Args:
        sides: The finding's decisions.
        reasons: Every application's reasons, with a categorical column for each source.
        got_through: Flags for the applications that passed every stage.
        rejections: How many of the group's rejections each record is, with a competitor or not.
    """
    failed = ~sides.passed
    surplus = sides.size * sides.pull * sides.stage_weight * failed
    rejected = sides.take(failed & ~sides.is_pending)
    for column, given in reasons.items():
        names = [*given.cat.categories, *_UNTESTED]
        blank, rare, pending = range(len(names) - len(_UNTESTED), len(names))
        code = np.where(given.isna(), blank, given.cat.codes)
        used = np.bincount(code[sides.row], sides.people * failed, len(names))
        code = np.where((used[code] < _FEWEST_TOLD) & (code != blank), rare, code)
        own_code = np.where(sides.is_pending, pending, code[sides.row])
        held = np.unique(own_code[failed])
        if not (tested := held[held < blank]).size:
            continue
        shares = divide(np.bincount(own_code, surplus), surplus.sum())
        counts = np.bincount(code, rejections, len(names))
        counts[pending] = sides.people @ (sides.is_pending & sides.inside)
        least_z = -ndtri(_ALPHA / len(tested) / reasons.shape[1])
        is_answer = 2 * given[got_through].count() > got_through.sum()
        for at in sorted(held, key=lambda at: -shares[at]):
            has_it = code == at
            figures = {"share": shares[at], "rejections": round(counts[at]), "is_answer": is_answer}
            if at != pending and len(rejected):
                figures["own"], figures["others"] = rejected.rates(has_it[rejected.row])
            if at < blank and shares[at] >= LEAST_NAMED and len(rejected):
                z = _over_representation(rejected, has_it[rejected.row])
                # An answer that those who get through give nearly as often rejects nobody.
                is_a_bar = 2 * has_it[got_through].sum() <= got_through.sum() * figures["others"]
                is_a_bar |= not figures["others"]
                figures |= {"z": z, "named": bool(z > least_z and is_a_bar)}
            yield Driver(kind="reason", column=str(column), value=names[at], **figures)


def _over_representation(rejected: Competitors, has_it: np.ndarray) -> float:
    columns = {name: getattr(rejected, name) for name in ("block", "person", "people", "weight")}
    records = pd.DataFrame(columns | {"finest": 1 - rejected.inside.astype(int)})
    sides = ViewCells(pd.DataFrame(), sparse.csr_array([[1.0], [0.0]]), np.ones(2, bool))
    return float(Means(records, has_it).gaps(sides)["z"].iloc[0])
