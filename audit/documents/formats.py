"""How numbers and names are written. Rounding never carries a value across a line that matters."""

import datetime
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Final, TypeGuard

from audit.cells import OVERALL, view_groups

UNDEFINED: Final = "—"
EVERYONE: Final = "Everyone"

type Format = Callable[[Any], str]

# A quotient that is exactly on a line can miss it by this much in floating point.
_FLOAT_ERROR: Final = 1e-14
_SMALL: Final = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_METRICS: Final = {
    "selection": "selection rate",
    "advancement": "advancement rate",
    "false_negative": "false-negative rate",
    "false_positive": "false-positive rate",
    "positive_predictive": "positive predictive value",
    "negative_predictive": "negative predictive value",
}


def is_defined[Value](value: Value | None) -> TypeGuard[Value]:
    """Whether a number is neither None, NaN nor pandas' NA."""
    try:
        return not math.isnan(value)  # type: ignore[arg-type]
    except TypeError:
        return False


def number(value: Any, digits: int = 2) -> str:
    if not is_defined(value):
        return UNDEFINED
    return f"{_rounded(value, digits):z,.{digits}f}".replace("-", "−").replace("inf", "∞")


def count(value: Any) -> str:
    return number(value, 0)


def plural(amount: int, one: str, many: str = "") -> str:
    """Count a noun, as in "1 cell" or "1,200 people"."""
    return f"{count(amount)} {one if amount == 1 else many or one + 's'}"


def k_of_n(numerator: Any, denominator: Any) -> str:
    if not (is_defined(numerator) and is_defined(denominator)):
        return UNDEFINED
    return f"{count(numerator)} of {count(denominator)}"


def spelt(amount: int) -> str:
    """Write a small number as a word, for a sentence."""
    return _SMALL[amount] if 0 <= amount < len(_SMALL) else count(amount)


def percent(rate: Any, digits: int = 1) -> str:
    """Write a share. Only nobody is 0% and only everybody is 100%."""
    if not is_defined(rate):
        return UNDEFINED
    rounded, step = _rounded(100 * rate, digits), 10**-digits
    if rounded in (0, 100) and abs(rate - rounded / 100) <= _FLOAT_ERROR:
        return f"{number(rounded, 0)}%"
    if rounded == 0 and rate > 0:
        return f"<{number(step, digits)}%"
    if rounded == 100 and rate < 1:
        return f">{number(100 - step, digits)}%"
    return f"{number(rounded, digits)}%"


def is_estimated(rate: float, numerator: float, denominator: float) -> bool:
    """Whether a rate is not the quotient of its counts."""
    return abs(rate * denominator - numerator) > 1e-6


def counted_rate(rate: Any, numerator: Any, denominator: Any) -> str:
    """Write "30.0% (12 of 40)", and say so where the rate is not the quotient of its counts."""
    if not is_defined(rate):
        return UNDEFINED
    if is_estimated(rate, numerator, denominator):
        return f"{percent(rate)} (estimated; {k_of_n(numerator, denominator)} counted)"
    return f"{percent(rate)} ({k_of_n(numerator, denominator)})"


def points(difference: Any, *, signed: bool = True, unit: bool = True) -> str:
    """Write a difference of two shares in percentage points. Unsigned gives its size alone."""
    if not is_defined(difference):
        return UNDEFINED
    size = number(abs(100 * difference), 1)
    sign = "" if not signed or size == "0.0" else "+" if difference > 0 else "−"
    return f"{sign}{size}{' points' if unit else ''}"


def ratio(value: Any) -> str:
    """Write a ratio. One below four-fifths never reads as 0.80, nor a tiny one as 0."""
    if is_defined(value) and 0 < value < 0.005:
        return "<0.01"
    return _kept_below(value, 0.8, 2)


def p_value(p: Any, *, named: bool = False) -> str:
    """Write a p-value, or if `named` a phrase such as "p < 0.001"."""
    if not is_defined(p):
        return "p undefined" if named else UNDEFINED
    text = "<0.001" if p < 0.001 else _kept_below(p, 0.05, 3 if p < 0.1 else 2)
    if not named:
        return text
    return f"p < {text[1:]}" if text.startswith("<") else f"p = {text}"


def interval(low: Any, high: Any, show: Format = percent) -> str:
    """Write "12.3–18.0%", with "to" where a dash could be misread."""
    if not (is_defined(low) and is_defined(high)):
        return UNDEFINED
    start, end = show(low), show(high)
    if start[0].isdigit() and end[0].isdigit():
        return f"{start.removesuffix('%').removesuffix(' points')}–{end}"
    return f"{start.removesuffix(' points')} to {end}"


def estimate(value: Any, low: Any, high: Any, show: Format = percent) -> str:
    """Write "15.0% (12.3–18.0%)"."""
    span = interval(low, high, show)
    return f"{show(value)} ({span})" if is_defined(value) and span != UNDEFINED else show(value)


def date_words(date: datetime.date) -> str:
    """Write "March 5, 2026"."""
    return f"{date:%B} {date.day}, {date.year}"


def with_ends(row: Mapping[str, Any], name: str) -> tuple[float, float, float]:
    """Take a column's value from a table's row, with the ends of its interval."""
    return row[name], row[f"{name}_low"], row[f"{name}_high"]


def estimate_in_points(row: Mapping[str, Any], name: str) -> str:
    """Write a row's difference as "+4.0 (−1.0 to +9.0)"."""
    return estimate(*with_ends(row, name), lambda difference: points(difference, unit=False))


def listing(items: Iterable[str], last: str = "and") -> str:
    """Write "a, b and c"."""
    *others, final = [*items] or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def numbered(noun: str, numbers: Sequence[int]) -> str:
    """Write "finding 2", "findings 1 and 3" or "findings 1 to 9"."""
    if len(numbers) > 2 and list(numbers) == list(range(numbers[0], numbers[-1] + 1)):
        return f"{noun}s {numbers[0]} to {numbers[-1]}"
    return f"{noun}{'s' * (len(numbers) > 1)} {listing(map(str, numbers))}"


def capital(text: str) -> str:
    """Raise the first letter, and unlike `str.capitalize` leave the rest alone."""
    return text[:1].upper() + text[1:]


def group_words(group: str) -> str:
    return "veteran status" if group == "veteran" else group.replace("_", " ")


def view_words(view: str | Sequence[str]) -> str:
    """Write "race, gender and career gap"."""
    return listing(map(group_words, _groups(view))) or EVERYONE.lower()


def view_title(view: str | Sequence[str]) -> str:
    """Write "Race × gender"."""
    return capital(" × ".join(map(group_words, _groups(view)))) or EVERYONE


def stage_words(stage: str) -> str:
    """Write "the phone screen stage" or "the whole funnel"."""
    if stage == OVERALL:
        return "the whole funnel"
    return f"the {group_words(stage)}{' stage' * ('stage' not in stage.lower())}"


def at_stage(stage: str) -> str:
    return "over all the stages" if stage == OVERALL else f"at {stage_words(stage)}"


def stage_title(stage: str) -> str:
    return "Whole funnel" if stage == OVERALL else capital(group_words(stage))


def metric_words(metric: str) -> str:
    return _METRICS.get(metric) or group_words(metric)


def metric_title(metric: str) -> str:
    return capital(metric_words(metric))


def _rounded(value: Any, digits: int) -> float:
    """Round a half away from zero, as a spreadsheet does, even if floating point left it short."""
    return round(float(value) * (1 + _FLOAT_ERROR), digits)


def _groups(view: str | Sequence[str]) -> Sequence[str]:
    return view_groups(view) if isinstance(view, str) else view


def _kept_below(value: Any, line: float, digits: int) -> str:
    """Round, but add a digit or a "<" where that would lift a value up to the line."""
    if not is_defined(value) or value >= line - _FLOAT_ERROR:
        return number(value, digits)
    for shown in (digits, digits + 1):
        if _rounded(value, shown) < line:
            return number(value, shown)
    return f"<{number(line, digits)}"
