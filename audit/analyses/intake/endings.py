"""Read how an application ended: its status, and the reason that may say otherwise."""

from collections.abc import Sequence
from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.intake.artifacts import Disposition
from audit.config.intake.stages import NOT_AN_APPLICANT, Decisions
from audit.errors import AuditError
from audit.reading.problems import by_value
from audit.reading.values import NO_VALUE, code_listed, common_spellings, match_key, translate
from audit.stats.counts import OUTCOMES

SELECTED, REJECTED, WITHDREW, PENDING, NOT_REACHED, SELECTED_LATE, REJECTED_LATE, SKIPPED = range(8)
NO_APPLICANT: Final = 8
BLANK: Final = -1
UNLISTED: Final = -2
_NAMES: Final = (*OUTCOMES, NOT_AN_APPLICANT)

# Reasons that only repeat the rejection, or say that none was given.
PLAIN_REASONS: Final = ("we rejected them", "rejected", "not selected", "none specified", *NO_VALUE)


def code_decisions(column: pd.Series, listed: Decisions, blanks: Sequence[str] = ()) -> np.ndarray:
    """Give each row's result. Unless itself listed, NA or the like means what a blank does."""
    lists = _lists(listed)
    blank = next((code for code, words in lists.items() if "" in words), BLANK)
    codes = code_listed(column, {UNLISTED - 1: NO_VALUE, BLANK: blanks, **lists}, UNLISTED)
    codes[codes == UNLISTED - 1] = blank
    return codes


def apply_reasons(results: np.ndarray, reasons: pd.Series, listed: Decisions) -> np.ndarray:
    """Let its reason say what a rejection was, or that someone never applied.

    A rejection whose reason is not listed comes back UNLISTED.
    """
    lists = {
        code: filter(None, words) for code, words in _lists(listed).items() if code != SELECTED
    }
    meant = code_listed(reasons, {BLANK: PLAIN_REASONS, **lists}, UNLISTED)
    decides = (results == REJECTED) & (meant != BLANK)
    decides |= (meant == NO_APPLICANT) & np.isin(results, (WITHDREW, PENDING))
    return np.where(decides, meant, results)


def refuse_unlisted_reasons(reasons: pd.Series, file_name: str, key: str) -> None:
    if len(reasons):
        ending = (
            f", a reason that {key} does not list. Add it to failed if it is a rejection, or else "
            "to withdrew, pending or not_applicants."
        )
        raise AuditError(*by_value(file_name, reasons, ending))


def count_dispositions(
    status: pd.Series, reasons: pd.Series | None, results: np.ndarray, sizes: np.ndarray
) -> list[Disposition]:
    """Count the applications with each status and reason, by what they were taken for."""
    table = pd.DataFrame({"result": results, "size": sizes}, status.index)
    table["status"] = _tidy(status)
    table["reason"] = "" if reasons is None else _tidy(reasons)
    sums = table[results >= 0].groupby(["result", "status", "reason"])["size"].sum()
    sums = sums.sort_values(ascending=False, kind="stable").sort_index(
        level=0, sort_remaining=False, kind="stable"
    )
    return [
        Disposition(
            column=str(status.name), status=own, reason=why, counted_as=_NAMES[code], applications=n
        )
        for (code, own, why), n in sums.items()
    ]


def _lists(listed: Decisions) -> dict[int, list[str]]:
    return {_NAMES.index(name): words for name, words in listed.meanings.items()}


def _tidy(column: pd.Series) -> pd.Categorical:
    shown = common_spellings(column.value_counts().items())
    names = sorted({"", *shown.values()})
    codes = {name: at for at, name in enumerate(names)}
    at = translate(column, lambda value: codes[shown.get(match_key(value), "")], np.int32)
    return pd.Categorical.from_codes(at, names)
