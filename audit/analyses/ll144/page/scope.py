"""What the data cover, in words that can be published."""

from collections.abc import Iterator
from typing import Final

from audit.analyses.intake.artifacts import Scope
from audit.cells import fold
from audit.documents.formats import date_words, listing, plural

_MONTH: Final = "%B %Y"


def scope_sentences(scope: Scope, employers: str | None = None) -> Iterator[str]:
    """`employers` is the column that names them, and no summary may name another."""
    yield _period(scope)
    hidden = [column for column in scope.only if employers and fold(column) == fold(employers)]
    yield from ["Only some employers’ rows."] * bool(hidden)
    for column, values in scope.only.items():
        if column in hidden:
            continue
        yield f"Only rows where {column} is {listing((v or 'blank' for v in values), 'or')}."
    left_out = [out for out in scope.left_out if out.rows]
    for out in left_out:
        if not out.reason.startswith(tuple(f"{column} is not " for column in hidden)):
            yield f"{plural(out.rows, 'row')} left out: {out.reason}."
    if not left_out:
        yield "No row of the data was left out."
    if scope.persons < scope.applications:
        yield "A person who applied more than once is counted once for each application."


def _period(scope: Scope) -> str:
    """The first and last days in the data are single applicants', so only their months are told."""
    first, last = (
        date_words(asked) if asked else seen and f"{seen:{_MONTH}}"
        for asked, seen in ((scope.period_from, scope.first_day), (scope.period_to, scope.last_day))
    )
    if first and last:
        return (
            f"Applications of {first}."
            if first == last
            else f"Applications from {first} to {last}."
        )
    return "Applications of every date in the data."
