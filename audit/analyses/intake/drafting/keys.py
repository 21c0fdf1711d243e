"""Find the columns that say which application, whose, for what job, where and when."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Final

import pandas as pd

from audit.analyses.intake.drafting.columns import GUESS, Column, first, listed, scalar
from audit.config.intake.headers import JOB_HEADERS, PERSON_HEADERS
from audit.reading import limits
from audit.reading.header import header_key
from audit.vocabulary import yes_or_no

_ID: Final = "(system |reference )?(id|identifier|number|no|ref|reference|key)"
_JOB: Final = "(req|requisition|jobs?|posting|vacancy|opening)"
_JOB_NAMES: Final = (
    f"^({_JOB}|position) (name|title|opening)$",
    "^(opening|position|role)( applied( for| to)?)?$",
    "^(job group|applied job)$",
)
_UNITS: Final = (
    ("family", "departments?|dept|function", "division|business unit|team"),
    ("site|location|offices?|store|facility", "region"),
)
_BREAKDOWN: Final = ("recruiter|screener", "hiring manager", "source|channel", "client")
_OWN: Final = "candidate|applicant|home|current|preferred|previous|address|member"


@dataclass(frozen=True)
class Keys:
    id: Column | None
    person: Column | None
    job: Column | None
    applied: Column | None
    changed: Column | None
    """The date of each change, where an application has a row for each."""

    count: Column | None

    @property
    def application(self) -> list[pd.Series]:
        """The fields that together say which application a row is of."""
        return [key.fields for key in ([self.id] if self.id else [self.person, self.job]) if key]


def find_keys(columns: Sequence[Column]) -> Keys:
    many = [column for column in columns if column.distinct > len(column.fields) / 20]
    person = _known(many, PERSON_HEADERS[0])
    person = person or first(many, f"(candidate|applicant|person|contact|profile) {_ID}")
    person = person or _known(many, PERSON_HEADERS[1])
    shared = [column for column in columns if column.distinct and not column.is_unique]
    job = _known(shared, JOB_HEADERS[0]) or first(shared, f"{_JOB} {_ID}")
    job = job or _known(shared, [*chain(*JOB_HEADERS[1:])]) or first(shared, *_JOB_NAMES)
    rest = [column for column in many if column not in (person, job)]
    key = first(rest, f"(application|app|opportunity|workflow|submission) {_ID}", f"^{_ID}$")
    key = key or first((c for c in rest if c.is_unique and not c.is_called("phone|of")), f"{_ID}$")
    timed = (c for c in columns if c.is_called("date|time|on|at|applied|submitted|added|created"))
    dates = [c for c in timed if not c.is_called("birth") and c.moments is not None]
    applied = first(dates, "applied|apply", "application|submitted|submission", "added|created")
    if key and job and not person and key.distinct < _pairs(key, job):
        # An id that comes with several jobs is a person's, whatever it is called.
        key, person = None, key
    application = [key] if key else list(filter(None, [person, person and job]))
    changed = _change_date(application, applied, dates)
    if not key and person and (person.is_unique or (changed and not job)):
        key = person
    sizes = first(columns, "^(count|people|n|freq|frequency|headcount|(number of )?applicants)$")
    count = sizes if sizes and sizes.numbers is not None and not person else None
    return Keys(key, person, job, applied, changed, count)


def _pairs(one: Column, other: Column) -> int:
    return int(one.fields.groupby([one.fields, other.fields]).ngroups)


def _known(columns: Sequence[Column], headers: Sequence[str]) -> Column | None:
    held = {header_key(column.name): column for column in columns}
    return next((held[key] for key in map(header_key, headers) if key in held), None)


def _change_date(
    application: Sequence[Column], applied: Column | None, dates: Sequence[Column]
) -> Column | None:
    """Tell a history from people who apply again: its repeats differ in another date alone."""
    if not application or application[0].is_unique:
        return None

    def spread(column: Column | None) -> float:
        keys = [key.fields for key in application]
        return float(column.fields.groupby(keys).nunique().mean()) if column else 1

    is_own = applied is not None and applied.is_called("added|created")
    varying = [c for c in dates if spread(c) > 1.2 and (c is not applied or is_own)]
    if spread(applied) > 1 and not is_own:
        return None
    return first(varying, "changed?|moved|status|entered", "updated|modified|created", "date|time")


def key_lines(keys: Keys, columns: Sequence[Column]) -> list[str]:
    named = {
        "id": (keys.id, "it identifies an application"),
        "person": (keys.person, "it says who applied, perhaps to several jobs"),
        "strata": (keys.job, "applicants compete within it"),
    }
    lines = [f"{key}: {scalar(c.name)}  {GUESS}: {why}" for key, (c, why) in named.items() if c]
    if units := unit_columns(keys, columns):
        lines.append(f"by: {listed(c.name for c in units)}  {GUESS}: each is reported separately")
    if apart := breakdown_columns(keys, columns):
        names = listed(column.name for column in apart)
        lines.append(f"breakdown: {names}  {GUESS}: their values are ranked, and never published")
    lines += [*_period_lines(keys.applied), *_order_lines(keys.applied, columns)]
    if sizes := keys.count:
        lines.append(f"count: {scalar(sizes.name)}  {GUESS}: each row stands for this many people")
    prospect = first(columns, "^(is )?prospect$")
    if prospect and (kept := [value for value in prospect.values if yes_or_no(value) is False]):
        kept += [""] * prospect.fields.hasnans
        only = f"{{{scalar(prospect.name)}: {listed(kept)}}}"
        lines.append(f"only: {only}  {GUESS}: a prospect has not applied")
    return lines + _duplicate_lines(keys, columns)


def unit_columns(keys: Keys, columns: Sequence[Column]) -> list[Column]:
    fit = [column for column in columns if _is_unit(column, keys.job)]
    return list(dict.fromkeys(filter(None, (first(fit, *names) for names in _UNITS))))


def breakdown_columns(keys: Keys, columns: Sequence[Column]) -> list[Column]:
    """Find who handled each application, and where it came from."""
    taken = [*vars(keys).values(), *unit_columns(keys, columns)]
    fit = [c for c in columns if c not in taken and 1 < c.distinct <= len(c.fields) / 10]
    # The whole header must match, since Recruiter Decision or Source Date is something else.
    headers = (f"^(\\w+ )?({names})( (name|id|type))?$" for names in _BREAKDOWN)
    return list(dict.fromkeys(filter(None, (first(fit, header) for header in headers))))


def _order_lines(applied: Column | None, columns: Sequence[Column]) -> list[str]:
    """Where the dates of applications leave the order open, other columns may show it."""
    readings = list(applied.dates.values()) if applied else []
    if len(readings) < 2 or readings[0].equals(readings[1]):
        return []
    shown = {
        order for c in columns if c.is_called("date") and len(c.dates) == 1 for order in c.dates
    }
    return [
        f"date_order: {order}  {GUESS}: other dates show it" for order in shown if len(shown) < 2
    ]


def _is_unit(column: Column, job: Column | None) -> bool:
    """A job has one site and family, or nearly. An applicant's own town is no unit."""
    if column is job or column.is_called(_OWN) or not 1 < column.distinct <= limits.UNITS:
        return False
    if job is None:
        return column.distinct <= len(column.fields) / 3
    pairs = column.fields.groupby(job.fields).value_counts()
    return bool(pairs.groupby(level=0).max().sum() >= 0.8 * pairs.sum())


def _period_lines(applied: Column | None) -> list[str]:
    if applied is None or applied.moments is None:
        return []
    span = applied.moments.max() - applied.moments.min()
    every = ", every: month" if pd.Timedelta(0) < span < pd.Timedelta(days=185) else ""
    line = f"period: {{column: {scalar(applied.name)}{every}}}"
    if blanks := applied.moments.isna().sum():
        return [f"# {line}  # this would leave out the {blanks:,} rows with no date"]
    return [f"{line}  {GUESS}: the day of the application. Add from and to for part of it"]


def _duplicate_lines(keys: Keys, columns: Sequence[Column]) -> list[str]:
    if keys.id is None or keys.id.is_unique or keys.changed:
        return []
    repeated = keys.id.fields.duplicated(keep=False)
    rows = pd.concat([column.fields[repeated] for column in columns], axis=1)
    if len(rows.drop_duplicates()) == keys.id.fields[repeated].nunique():
        return [
            f"duplicates: identical  {GUESS}: {rows.duplicated().sum():,} rows are exact copies"
        ]
    return [
        "# Some ids repeat. Say which row stays: identical, earliest, latest or furthest.",
        "# duplicates: {keep: latest, date: COLUMN}",
    ]
