"""What the audit covers, lest one team's nine months be read as the whole company."""

from collections.abc import Iterator
from typing import Final

from audit.analyses.intake.artifacts import Scope
from audit.config.model import AuditConfig
from audit.documents import formats as f
from audit.documents.contributions import Remark
from audit.engine.results import Results

_MOST_NAMED: Final = 5


def remarks(results: Results) -> list[Remark]:
    scope = results.model("scope", Scope)
    config = results.config
    sentences = [_covered(scope, config), *_places(scope, config), _beyond(scope)]
    return [Remark("scope", text, weight=2) for text in sentences]


def _covered(scope: Scope, config: AuditConfig) -> str:
    text = f.plural(scope.applications, "application")
    if scope.person_column:
        text += f" from {f.plural(scope.persons, 'person', 'people')}"
    if scope.first_day and scope.last_day:
        text += f", dated {f.date_words(scope.first_day)} to {f.date_words(scope.last_day)},"
    stages = f.listing(map(f.group_words, config.stage_names))
    by = "" if config.has_only_swaps else f", by {f.view_words(config.group_names)}"
    return f"{text} at the {stages} stage{'s' * (len(config.stage_names) > 1)}{by}."


def _places(scope: Scope, config: AuditConfig) -> Iterator[str]:
    for column, values in scope.only.items():
        yield f"Only rows where {column} is {_named(values, 'or')}."
    for column, values in scope.units.items():
        if column not in scope.only:
            yield f"{f.capital(column)}: {_named(values, 'and')}."
    if config.has_only_swaps:
        return
    if scope.strata > 1:
        yield f"Compared within {scope.strata:,} jobs ({f.listing(scope.strata_columns)})."
    elif not scope.units:
        yield "Everyone is compared as if they had applied for one job."


def _named(values: list[str], last: str) -> str:
    names = [value or "blank" for value in values]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{f.count(len(names) - _MOST_NAMED + 1)} more"]
    return f.listing(names, last)


def _beyond(scope: Scope) -> str:
    rows = sum(out.rows for out in scope.left_out)
    left_out = f"{f.plural(rows, 'row')} of the export {'was' if rows == 1 else 'were'} left out. "
    undated = "No dates were read. " * (not scope.first_day)
    return f"{left_out * bool(rows)}{undated}Nothing here speaks for other jobs or times."
