"""How many of the unqualified may have been labelled qualified.

That is the only error which biases a false-negative rate: missing a share of the qualified
shrinks its numerator and its denominator alike.
"""

from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.labels.answer_words import QUALIFIED, UNQUALIFIED
from audit.analyses.labels.applicants import Applicants
from audit.analyses.labels.artifacts import Allowance
from audit.analyses.labels.reviewers import FEWEST_CASES, Panel, fit_errors
from audit.stats.codes import examples
from audit.stats.proportions import divide, exact_interval

_ASSUMED: Final = 0.1
_MOST: Final = 0.4
# About one standard error, since the ceiling on errors is an estimate too.
_ROOM: Final = 0.32
_Z_DIFFERS: Final = 2.5


def allow_for_errors(
    applicants: Applicants, amounts: pd.DataFrame, panel: Panel, stated: float | None
) -> tuple[pd.DataFrame, Allowance]:
    """Give each record the least and the most error that is plausible, and sum that up.

    Agreement and rulings remove most errors if reviewers err independently, and few if the same
    borderline cases mislead them all. The data cannot tell which, so those are the two ends.
    """
    everyone = np.ones(len(amounts))
    measured = stated is None and len(panel.weight) >= FEWEST_CASES
    if measured:
        rate, uncertainty, apart = _one_reviewers_error(applicants, panel)
        read_twice = min(len(panel.weight) / applicants.reviewed.sum(), 1)
        least = (rate - uncertainty).clip(min=0)
        least = least * (1 - read_twice) + least**2 * read_twice
        most = rate + uncertainty
    else:
        least, most, apart = everyone * 0, everyone * (_ASSUMED if stated is None else stated), {}
    own_rate = applicants.cells.isin(apart).any(axis=1).to_numpy()
    most = np.minimum(most, _ceiling(applicants, amounts, own_rate))
    errors = pd.DataFrame({"least_error": np.minimum(least, most), "most_error": most}, copy=False)
    among = applicants.decided * applicants.people["people"].to_numpy()
    decided = {name: round(own @ among / max(among.sum(), 1), 6) for name, own in errors.items()}
    return errors.round(6), Allowance(
        basis="measured" if measured else "assumed" if stated is None else "stated",
        least=decided["least_error"],
        rate=decided["most_error"],
        measured_apart=[label for labels in apart.values() for label in labels],
    )


def correct(amounts: pd.DataFrame, error: pd.Series | float) -> pd.Series:
    """Take out of the qualified those who would be labelled so by mistake, up to a constant."""
    return amounts[QUALIFIED] * (1 - error) - amounts[UNQUALIFIED] * error


def _one_reviewers_error(
    applicants: Applicants, panel: Panel
) -> tuple[np.ndarray, np.ndarray, dict[str, list[str]]]:
    """Use everyone's rate, except for the holders of a label whose own rate clearly differs."""
    overall = fit_errors(panel)
    apart: dict[str, list[str]] = {}
    rate = np.full(len(applicants.label), overall.typical)
    uncertainty = np.full(len(rate), overall.uncertainty)
    for group, label, holders in panel.labels():
        own, rest = fit_errors(panel, holders), fit_errors(panel, ~holders)
        if abs(own.typical - rest.typical) > _Z_DIFFERS * np.hypot(
            own.uncertainty, rest.uncertainty
        ):
            further = abs(own.typical - overall.typical) > abs(rate - overall.typical)
            taking = further & (applicants.cells[group] == label).to_numpy()
            rate[taking], uncertainty[taking] = own.typical, own.uncertainty
            apart.setdefault(group, []).append(label)
    return rate, uncertainty, apart


def _ceiling(applicants: Applicants, amounts: pd.DataFrame, own_rate: np.ndarray) -> np.ndarray:
    """No label has more mistakes among its rejected than it has qualified labels there.

    Those who share an error rate share the lowest such limit. A limit for each would take more
    from a harmed group than from the rest, just because it is harmed.
    """
    yes = amounts[QUALIFIED].to_numpy()
    either = yes + amounts[UNQUALIFIED].to_numpy()
    rejected = applicants.people["people"].to_numpy() * applicants.rejected * ~own_rate
    cell = applicants.cell_number
    by_cell = [
        np.bincount(cell, rejected * amount)
        for amount in (yes, either, yes**2, yes * either, either**2)
    ]
    codes = [labels.factorize()[0] for _, labels in applicants.cells.iloc[examples(cell)].items()]
    qualified, people, yes_squares, products, squares = np.hstack(
        [[np.bincount(code, sums) for sums in by_cell] for code in codes]
    )
    share = divide(qualified, people).clip(0, 1)
    variance = divide(yes_squares - 2 * share * products + share**2 * squares, people**2).clip(0)
    spread = np.maximum(share * (1 - share), np.sqrt(variance) / 2)
    size = np.fmin(divide(people**2, squares), divide(spread, variance))
    limits = exact_interval(share * size, size, alpha=_ROOM / len(size))[1]
    return np.where(own_rate, _MOST, np.fmin.reduce(limits, initial=_MOST))
