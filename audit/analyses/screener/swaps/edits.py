"""Write the versions of each application that a swap calls for."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from audit.config.swaps import Arm, Swap
from audit.errors import AuditError


def edited(
    raw: pd.DataFrame, person: np.ndarray, swaps: Mapping[str, Swap], arm: Arm
) -> pd.DataFrame:
    """Give the edited rows of the applications that can take part, under their own index."""
    taking_part = np.all([_can_take(raw, name, swaps[name]) for name in arm], axis=0)
    rows = raw[taking_part].copy()
    # Lines are added last, so that no other swap rewrites them.
    for name in sorted(arm, key=lambda name: swaps[name].place in ("start", "end")):
        swap = swaps[name]
        wordings = _deal(swap.values[arm[name]], person[taking_part], name)
        texts = rows[swap.column].fillna("")
        changed = [_edit(text, new, swap) for text, new in zip(texts, wordings, strict=True)]
        rows[swap.column] = pd.Series(changed, rows.index, dtype="str").replace("", None)
    return rows


def _can_take(raw: pd.DataFrame, name: str, swap: Swap) -> np.ndarray:
    if not swap.replace:
        return np.ones(len(raw), dtype=bool)
    pattern = pattern_of(swap)
    found = np.array([bool(pattern.search(text)) for text in raw[swap.column].fillna("")])
    if not found.any():
        raise AuditError(
            f'screener.swaps.{name}: no application has "{swap.replace[0]}" in {swap.column}. '
            "List under replace the words as they are written there, capitals included."
        )
    return found


def _deal(wordings: list[str], person: np.ndarray, swap: str) -> list[str]:
    """Give each person one wording, the same whatever else is swapped."""
    draws = pd.util.hash_pandas_object(pd.DataFrame({"person": person, "swap": swap}), index=False)
    return [wordings[draw % len(wordings)] for draw in draws.tolist()]


def _edit(text: str, value: str, swap: Swap) -> str:
    if swap.replace:
        return pattern_of(swap).sub(lambda _: value, text)
    lines = {
        "whole": [value],
        "first_line": [value, text.partition("\n")[2]],
        "start": [value, text],
        "end": [text, value],
    }
    return "\n".join(filter(None, lines[swap.place]))


def pattern_of(swap: Swap) -> re.Pattern[str]:
    """Match whole words, the longest first: "Ann" is no part of "Annual"."""
    words = map(re.escape, sorted(swap.replace, key=len, reverse=True))
    return re.compile(rf"(?<!\w)(?:{'|'.join(words)})(?!\w)")
