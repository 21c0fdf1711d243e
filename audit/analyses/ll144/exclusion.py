"""Which categories the auditor leaves out of the impact ratios, under 6 RCNY 5-301(d)."""

import pandas as pd

from audit.errors import AuditError
from audit.vocabulary import race_category, sex_category


def excluded_rows(rows: pd.DataFrame, asked: bool | list[str]) -> pd.Series:
    """Mark rows that have `sex`, `race`, `applicants`, `in_table` and `is_whole`.

    A named category takes its intersections with it. No row of 2% or more is ever marked.
    """
    small = (rows["applicants"] > 0) & (rows["applicants"] * 50 < rows["in_table"])
    if isinstance(asked, bool):
        return small & asked
    chosen = pd.Series(False, index=rows.index)
    for name in asked:
        category = _category(name)
        within = (rows[list(category)] == list(category.values())).all(axis=1)
        itself = within & (rows[["sex", "race"]].count(axis=1) == len(category)) & rows["is_whole"]
        if len(large := rows[itself & ~small & (rows["applicants"] > 0)]):
            size, total = large[["applicants", "in_table"]].iloc[0]
            raise AuditError(
                f'll144.exclude_under_2_percent: "{name}" has {size:,} of the {total:,} people in '
                "its table, and the rule allows only a category under 2% to be excluded. Remove it."
            )
        chosen |= within
    return small & chosen


def _category(name: str) -> dict[str, str]:
    if race := race_category(name):
        return {"race": race}
    if sex := sex_category(name):
        return {"sex": sex}
    words = name.split()
    for word, rest in ((words[0], words[1:]), (words[-1], words[:-1])) if words else ():
        if (sex := sex_category(word)) and (race := race_category(" ".join(rest))):
            return {"sex": sex, "race": race}
    raise AuditError(
        f'll144.exclude_under_2_percent: "{name}" is not an EEO-1 category. Write true, false, or '
        "a list such as [Pacific Islander, Native American women]."
    )
