"""Notice a file of reviews that was saved twice, and would count as a second reviewer."""

import re
from itertools import combinations
from pathlib import PurePosixPath
from typing import Final

import pandas as pd

from audit.cells import fold
from audit.errors import AuditError

# What browsers, file managers and people add to the name of a second saving.
_COPY_MARKS: Final = re.compile(
    r"^copy of |(?:[ _-]*\(\d+\)|[ _-]+(?:copy(?: \d+)?|final|backup|old|new|updated|v\d+))+$"
)
_TELLING_FROM: Final = 8


def refuse_copies(verdicts: pd.DataFrame) -> None:
    """Compare each file that names no reviewer, and so stands for one, with the other reviewers."""
    hands = {
        str(reviewer): rows.drop_duplicates("id").set_index("id")
        for reviewer, rows in verdicts.groupby("reviewer")
    }
    for (name, one), (other_name, other) in combinations(hands.items(), 2):
        files = one["file"].iloc[0], other["file"].iloc[0]
        if name not in files and other_name not in files:
            continue
        shared = one.index.intersection(other.index)
        same = (one.loc[shared, "verdict"] == other.loc[shared, "verdict"]).all()
        nested = len(shared) == min(len(one), len(other)) >= _TELLING_FROM
        if same and nested:
            sign = f"give the same verdict on all {len(shared):,} cases that they share"
        elif len(shared) and _original(files[0]) == _original(files[1]):
            sign = "are named like copies, and hold verdicts on the same cases"
        else:
            continue
        raise AuditError(
            f"{files[0]} and {files[1]} {sign}. A copy is not a second reviewer: keep only the "
            "newer one. If two people wrote them, name each in a column headed reviewer."
        )


def _original(file: str) -> tuple[str, str]:
    """Give the name and tab that a file would have had before it was copied, in any folder."""
    name, _, tab = fold(file).partition(', tab "')
    return _COPY_MARKS.sub("", PurePosixPath(name).stem), _COPY_MARKS.sub("", tab.rstrip('"'))
