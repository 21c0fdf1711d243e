"""Read what may explain a gap: the reasons given for rejections, and job-related factors."""

from collections.abc import Iterator
from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.intake.endings import PLAIN_REASONS
from audit.analyses.intake.export import Export
from audit.cells import is_unknown
from audit.errors import AuditError
from audit.reading.problems import place
from audit.reading.values import (
    NO_VALUE,
    are_codes,
    common_spellings,
    distinct,
    holds,
    match_key,
    parse_numbers,
)

_MOST_CATEGORIES: Final = 200
# Bands such as 1, 2 and "3 or more" are categories. With more values, a stray word is a mistake.
_MOST_BANDS: Final = 30
# One column is a copy of another if it leaves this share of the other's variety untold.
_UNTOLD_BY_A_COPY: Final = 0.01


def read_reasons(export: Export, outcomes: pd.DataFrame) -> pd.DataFrame:
    """Give each rejection's reason, and then each column under `reasons`. A blank is null.

    Where no reason is given, its status serves, if the stage's rejections have several.
    """
    rows, config = export.rows, export.config
    found = None if config.reasons else export.account.unread_reasons
    given, header = pd.Series(None, rows.index, "str"), None
    for stage, outcome in outcomes.items():
        rejected = rows.index[(outcome == "rejected").to_numpy()]
        status, reason = export.endings.get(str(stage), (None, None))
        reason = rows[found] if reason is None and found else reason
        is_telling = status is not None and _tidy(status.loc[rejected], ()).nunique() > 1
        for source in (reason, status if is_telling else None):
            if source is not None:
                header = header or str(source.name)
                given = given.fillna(_tidy(source.loc[rejected], PLAIN_REASONS).astype("str"))
    columns = {header: _tidy(given, ())} if header else {}
    columns |= {name: _tidy(rows[name], NO_VALUE) for name in config.reasons}
    return pd.DataFrame(columns, rows.index).reset_index(drop=True)


def read_controls(export: Export, outcomes: pd.DataFrame, sizes: np.ndarray) -> pd.DataFrame:
    """Give each control as numbers or as categories. A blank is null, and its row stays."""
    controls = {name: _read_control(export, name) for name in export.config.controls}
    problems = [
        f'controls: "{name}" {fault}. It follows from the decision, so it cannot account for it. '
        "Remove it from controls. If it says why people were rejected, list it under reasons."
        for name, values in controls.items()
        if (fault := next(_signs_of_following(values, outcomes, sizes), None))
    ]
    if problems:
        raise AuditError(*problems)
    return pd.DataFrame(controls, export.rows.index).reset_index(drop=True)


def refuse_groups_as_controls(
    controls: pd.DataFrame, cells: pd.DataFrame, sizes: pd.Series
) -> None:
    """Refuse a group under another header, which would explain any gap away."""
    for group, labels in cells.items():
        known = ~labels.astype("category").map(is_unknown).to_numpy(bool)
        for name, values in controls.items():
            held = known & values.notna().to_numpy()
            if 2 * held.sum() > known.sum() and _tells(values, labels, sizes.to_numpy() * held):
                raise AuditError(
                    f'controls: "{name}" gives away each applicant’s {group}, so it holds a group '
                    "and is no job-related factor. Remove it from controls."
                )


def _read_control(export: Export, name: str) -> pd.Series:
    column = export.rows[name]
    # "None" is an answer, as to a question about licences.
    words = _tidy(column, ())
    kinds = words.nunique()
    if not kinds:
        raise AuditError(f"{place(export.name, column)} is blank. Remove it from controls.")
    try:
        numbers = parse_numbers(column, export.name, export.config.decimal_mark)
    except AuditError:
        is_number = words.cat.categories.str.fullmatch(r"[-+$€£]?[\d.,]+%?")
        if kinds > _MOST_BANDS and is_number.mean() > 0.5:
            raise
    else:
        return numbers.mask(are_codes(numbers))
    if kinds > _MOST_CATEGORIES:
        raise AuditError(
            f"{place(export.name, column)} has {kinds:,} different values, and a control can have "
            f"{_MOST_CATEGORIES}. Give numbers or broader categories, or remove it from controls."
        )
    return words


def _signs_of_following(
    values: pd.Series, outcomes: pd.DataFrame, sizes: np.ndarray
) -> Iterator[str]:
    filled = values.notna().to_numpy()
    for stage, outcome in outcomes.items():
        passed, failed = (sizes * (outcome == x).to_numpy() for x in ("selected", "rejected"))
        share = (passed + failed) @ filled / max((passed + failed).sum(), 1)
        for without, whom in ((failed, "passed"), (passed, "were rejected at")):
            expected = share * without.sum()
            if expected >= 10 and without @ filled <= 0.02 * expected:
                yield f"is filled in only for those who {whom} {stage}"
        # A number that settles who passes is a cut-off, and so a practice to be named.
        is_wording = values.dtype == "category" or values.nunique() <= 2
        if is_wording and _tells(values, outcome, passed + failed):
            yield f"repeats the result of {stage}"


def _tells(values: pd.Series, other: pd.Series, sizes: np.ndarray) -> bool:
    """Whether knowing a row's value, which many share, settles its value in the other column."""
    rows = pd.DataFrame({"value": values.array, "other": other.array, "size": sizes})
    table = rows[sizes > 0].groupby(["value", "other"], dropna=False)["size"].sum()
    if table.empty:
        return False
    total, likeliest = table.sum(), table.groupby(level=0, dropna=False).max()
    variety = total - table.groupby(level=1).sum().max()
    is_shared = variety >= max(20, 2 * len(likeliest))
    return bool(is_shared and total - likeliest.sum() <= _UNTOLD_BY_A_COPY * variety)


def _tidy(column: pd.Series, blanks: tuple[str, ...]) -> pd.Series:
    """Join the spellings of each value."""
    column = column.mask(holds(column, ["", *blanks]))
    codes, values = distinct(column)
    sizes = column.value_counts()
    shown = common_spellings(sizes[sizes > 0].items())
    names = pd.Categorical([shown.get(match_key(v)) for v in values], sorted(shown.values()))
    return pd.Series(names[codes], column.index, name=column.name)
