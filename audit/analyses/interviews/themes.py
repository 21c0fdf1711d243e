"""Check the auditor's table of interview themes. Nothing in it reaches an estimate."""

from collections.abc import Iterator
from pathlib import Path
from typing import Final

import pandas as pd

from audit.cells import Taxonomy, fold, view_name
from audit.errors import AuditError, name_rows, suggest
from audit.reading.tables import read_table

REQUIRED: Final = {
    "theme": "Say what the applicants described.",
    "application field": "Name the field of the application that their account was compared with.",
    "recruited": "Say how they were invited.",
    "paid": 'Say how they were paid, or write "not paid".',
}
OPTIONAL: Final = ("interviewed",)


def load_themes(file: Path, taxonomy: Taxonomy) -> pd.DataFrame:
    # No group is optional: a misspelt heading would widen a theme to people it is not about.
    table = read_table(file, [*taxonomy.groups, *REQUIRED], OPTIONAL)
    return check_themes(table, taxonomy, file.name)


def check_themes(table: pd.DataFrame, taxonomy: Taxonomy, file_name: str) -> pd.DataFrame:
    """Give each theme its view and the audit's own spelling of its labels.

    The table has a column for every group. A blank there means any of its labels.
    """
    groups = list(taxonomy.groups)
    table = table.reindex(columns=[*groups, *REQUIRED, *OPTIONAL]).astype("str").dropna(how="all")
    problems = [
        f'{file_name}, column "{column}": {name_rows(blank)} left blank. {remedy}'
        for column, remedy in REQUIRED.items()
        if (blank := table.index[table[column].isna()].tolist())
    ]
    for group in groups:
        known = {fold(label): label for label in (*taxonomy.levels[group], *taxonomy.shown(group))}
        spelled = table[group].map(fold, na_action="ignore").map(known)
        problems += _unknown(table.loc[spelled.isna(), group], list(known.values()), file_name)
        table[group] = spelled.astype("str")
    if problems:
        raise AuditError(*problems)
    views = [view_name(table.columns[: len(groups)][held]) for held in table[groups].notna().values]
    table.insert(0, "view", pd.Series(views, table.index, dtype="str"))
    return table.rename(columns={"application field": "application_field"}).reset_index(drop=True)


def _unknown(written: pd.Series, labels: list[str], file_name: str) -> Iterator[str]:
    for label in written.dropna().unique()[:8]:
        rows = name_rows(written.index[written == label].tolist())
        remedy = (
            suggest(label, labels) or f" Use one of {', '.join(labels[:20])}, or leave it blank."
        )
        yield (
            f'{file_name}, column "{written.name}": "{label[:60]}" in {rows} is not a label in '
            f"this audit.{remedy}"
        )
