"""Who applied and was hired, lest one team's nine months be read as the whole company."""

from collections.abc import Iterator
from typing import Final

from audit.analyses.intake.artifacts import SCOPE, Scope
from audit.analyses.rates.artifacts import COUNTS
from audit.cells import words_of
from audit.config.model import AuditConfig
from audit.documents import formats as f
from audit.documents.contributions import Remark
from audit.engine.results import Results

_MOST_NAMED: Final = 5
_HIRING: Final = ("hire", "hired", "hiring")


def remarks(results: Results) -> list[Remark]:
    scope, config = results.model(SCOPE), results.config
    counts = results.table(COUNTS, ["stage", "selected"])
    passed = int(counts.loc[counts["stage"] == config.stage_names[-1], "selected"].sum())
    sentences = [_applied(scope), _got_through(passed, config), *_limits(scope)]
    said = [Remark("scope", text, weight=2) for text in sentences]
    return said + [Remark("data", text, weight=1) for text in _compared(scope, config)]


def _applied(scope: Scope) -> str:
    applications = f.plural(scope.applications, "application")
    text = f"the records hold {applications}"
    if scope.person_column:
        text = f"{f.plural(scope.persons, 'person', 'people')} made {applications}"
    text += f" for {f.count(scope.strata)} jobs" * (scope.strata > 1)
    if scope.first_day and scope.last_day:
        text = f"from {f.date_words(scope.first_day)} to {f.date_words(scope.last_day)}, {text}"
    return f"{f.capital(text)}."


def _got_through(passed: int, config: AuditConfig) -> str:
    *earlier, last = config.stage_names
    some = f"Of those applications, {f.count(passed) if passed else 'none'}"
    if words_of(last) in _HIRING:
        return f"{some} ended in a hire."
    which = "last" if earlier else "only"
    return f"{some} passed {f.stage_words(last)}, which is the {which} one audited."


def _limits(scope: Scope) -> Iterator[str]:
    alone = {column: values for column, values in scope.units.items() if len(values) == 1}
    kept = [f"{column} is {_named(x, 'or')}" for column, x in (alone | scope.only).items()]
    if kept:
        yield f"The audit covers only the applications whose {' and whose '.join(kept)}."
    if rows := sum(out.rows for out in scope.left_out):
        yield f"The audit leaves out {f.plural(rows, 'other row')} of the export."


def _compared(scope: Scope, config: AuditConfig) -> Iterator[str]:
    if config.has_only_swaps:
        return
    among = "as if they had all applied for one job"
    if jobs := [*scope.strata_columns * (scope.strata > 1), *scope.units]:
        among = f"with others of the same {f.listing(dict.fromkeys(jobs))}"
    yield f"Applicants are compared by {f.view_words(config.group_names)}, {among}."
    undated = "The audit read no dates, and" if not scope.first_day else "The audit"
    yield f"{undated} says nothing of other jobs or times."


def _named(values: list[str], last: str) -> str:
    names = [value or "blank" for value in values]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{f.count(len(names) - _MOST_NAMED + 1)} more"]
    return f.listing(names, last)
