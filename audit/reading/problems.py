"""Word the problems in a file, and gather them so that all are reported at once."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from audit.errors import AuditError, name_rows

# Snakemake's own process quotes values too, and starts half a second sooner without pandas.
if TYPE_CHECKING:
    import pandas as pd

_VALUES_NAMED = 8


class Problems:
    def __init__(self) -> None:
        self.found: list[str] = []

    @contextmanager
    def gathered(self) -> Iterator[None]:
        """Note the block's problems and carry on after it."""
        try:
            yield
        except AuditError as error:
            self.found += [problem for problem in error.problems if problem not in self.found]

    def raise_any(self) -> None:
        if self.found:
            raise AuditError(*self.found)


def quote(value: object) -> str:
    text = " ".join(str(value).split())
    return f'"{text[:57]}..."' if len(text) > 60 else f'"{text}"'


def quote_all(values: Iterable[object], most: int = 20) -> str:
    listed = list(values)
    more = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(map(quote, listed[:most])) + more


def place(file_name: str, column: "pd.Series") -> str:
    return f'{file_name}, column "{column.name}"'


def rows_hold(file_name: str, wrong: "pd.Series") -> str:
    """Open a message about these fields, as in 'x.csv, column "A": 2 rows (4, 9) hold "B"'."""
    values = wrong.iloc[:1000].drop_duplicates().dropna().tolist()
    verb = "holds" if len(wrong) == 1 else "hold"
    held = quote_all(values[:3]) + (" and more" if len(values) > 3 else "") or "nothing"
    return f"{place(file_name, wrong)}: {name_rows(wrong.index)} {verb} {held}"


def by_value(file_name: str, wrong: "pd.Series", ending: str) -> list[str]:
    """Give one message for each wrong value, and one for the rest if there are many."""
    codes, values = wrong.astype("str").fillna("").factorize()
    # Spellings that differ in case are put right together.
    kinds = values.str.lower().factorize()[0].clip(max=_VALUES_NAMED)[codes]
    return [rows_hold(file_name, same) + ending for _, same in wrong.groupby(kinds)]
