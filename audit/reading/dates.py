"""Read dates as exports write them, down to a month or a year alone."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo
from typing import Final
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser

from audit.errors import AuditError
from audit.reading.problems import rows_hold
from audit.reading.values import NO_VALUE

# The library reads one text at a time. Days and clock times, taken apart, repeat enough for that.
_PARTS: Final = (
    r"(?i)^(?P<day>.*?)(?:(?:t|,? | at )(?P<clock>\d\d?:\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"
    r" ?(?P<half>[ap]\.?m\b\.?)? ?(?P<zone>.*?)(?P<year> \d{4})?)?$"
)
# Oracle writes 16-SEP-25 10.15.00.000000 AM.
_DOTTED_CLOCK: Final = r"^(\d+[-/.]\w+[-/.]\d+ \d\d?)\.(\d\d)\.(\d\d)"
# XML writes a day with its zone and no time, as in 2026-03-31-07:00. It is that day anywhere.
_ZONED_DAY: Final = r"(?i)^(\d{4}-\d\d-\d\d) ?(?:z|utc|[+-]\d\d:?\d\d)$"
_EITHER_ORDER: Final = r"^(\d\d?)[-/.] ?(\d\d?)[-/.] ?'?(\d{4}|\d\d)$"
_YEAR_FIRST: Final = r"^(\d{4})-(\d\d)-(\d\d)$"
_MOST_YEARS_APART: Final = 15

type Refuse = Callable[[pd.Series, str], None]
# Where a name has several meanings, it has the North American one.
_HOURS: Final = {
    **{"z": 0, "utc": 0, "gmt": 0, "wet": 0, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3},
    **{"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7},
    **{"akst": -9, "akdt": -8, "hst": -10, "ast": -4, "adt": -3, "nst": -3.5, "ndt": -2.5},
    **{"ist": 5.5, "sgt": 8, "hkt": 8, "jst": 9, "kst": 9, "sast": 2, "nzst": 12, "nzdt": 13},
    **{"awst": 8, "acst": 9.5, "acdt": 10.5, "aest": 10, "aedt": 11},
}
_PLACES: Final = {
    "eastern": "America/New_York",
    "central": "America/Chicago",
    "mountain": "America/Denver",
    "pacific": "America/Los_Angeles",
}
_OFFSET: Final = re.compile(r"\(?(?:utc|gmt)? ?([+-])(\d\d?):?(\d\d)?\b.*")


class _Calendar(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """The library's own century depends on today's date."""
        return year if year >= 100 else (year + 50) % 100 + 1950


_PARSER: Final = parser.parser(_Calendar())


def parse_dates(
    column: pd.Series, file_name: str, order: str | None, zone: str | None = None
) -> pd.DataFrame:
    """Give the `first` and `last` day that each date can mean, and a `moment` to sort by.

    A blank is NaT. `timed` says whether there is a time of day. Times that carry a zone are
    `moved` to `zone`; without one, only where they come from several, to the most used.
    """
    codes, values = pd.factorize(column, use_na_sentinel=False)
    text = pd.Series(values, dtype="str").fillna("")
    text = text.str.replace("[\\s\u00a0\u202f]+", " ", regex=True)
    text = text.str.replace(_DOTTED_CLOCK, r"\1:\2:\3", regex=True)
    text = text.str.replace(_ZONED_DAY, r"\1", regex=True)
    found = pc.extract_regex(pa.chunked_array(pa.array(text)), _PARTS).flatten()
    day, clock, second, half, zones, year = (pd.Series(part, dtype="str") for part in found)
    day = (day + year).str.lower()

    def refuse(wrong: pd.Series, ending: str) -> None:
        if wrong.any():
            raise AuditError(rows_hold(file_name, column[wrong.to_numpy()[codes]]) + ending)

    dates = _days(day, order, refuse)
    time_codes, times = pd.factorize(clock + half)
    seconds = np.array([_seconds(one) for one in times])[time_codes]
    seconds += second.replace("", "0").astype(float)
    dates["moment"] += pd.to_timedelta(seconds, unit="s")
    refuse(
        dates["moment"].isna() & ~day.isin(NO_VALUE),
        ", which is not a date. Write it as in 2026-03-31, or leave it blank.",
    )
    dates["timed"], dates["moved"] = dates["moment"] > dates["first"], False
    zones = zones.mask(day.str.fullmatch(r"1\d{9}(\d{3})?"), "utc")
    if (zones != "").any():
        _place_in_zone(dates, zones, zone, refuse)
    kinds = dict.fromkeys(["first", "last", "moment"], "datetime64[ms]")
    return dates.astype(kinds).take(codes).set_axis(column.index)


def are_fillers(dates: pd.DataFrame) -> pd.Series:
    """Mark what systems store for no date, such as 1900-01-01, 1970-01-01 or 9999-12-31."""
    day = dates["first"]
    at_epoch = day.between("1969-12-31", "1970-01-01") & (day == dates["last"])
    return at_epoch | (day < "1930-01-01") | (day >= "2079-01-01")


def refuse_fillers(dates: pd.DataFrame, column: pd.Series, file_name: str) -> None:
    """Among the days of events, stop at a filler, and at a year that is far from all the rest."""
    day = dates["first"]
    if not day.count():
        return
    wrong = are_fillers(dates)
    if day.max().year - day.min().year > _MOST_YEARS_APART:
        years = np.unique(day.dt.year.dropna())
        run = np.append(0, np.diff(years) > _MOST_YEARS_APART).cumsum()
        usual = years[run == run[np.searchsorted(years, day.dt.year.median())]]
        wrong |= day.notna() & ~day.dt.year.isin(usual)
    if wrong.any():
        raise AuditError(
            f"{rows_hold(file_name, column[dates.index[wrong]])}, which looks like a system's "
            "filler or a slip, and not the true date. Correct it, or leave it blank."
        )


def _days(day: pd.Series, order: str | None, refuse: Refuse) -> pd.DataFrame:
    # A spreadsheet counts days from the end of 1899, and some systems count seconds from 1970.
    serial = day.where(day.str.fullmatch(r"[1-6]\d{4}(\.\d+)?")).astype(float)
    epoch = day.str[:10].where(day.str.fullmatch(r"1\d{9}(\d{3})?")).astype(float)
    counted = pd.to_datetime(epoch.fillna((serial - 25569) * 86400).round(), unit="s")
    codes, days = pd.factorize(day.mask(counted.notna(), ""))
    numbers = days.str.extract(_EITHER_ORDER).astype(float).take(codes).set_axis(day.index)
    if order is None:
        _refuse_year_first(numbers.where(day.str.fullmatch(r"\d\d\D\d\d\D\d\d")), refuse)
    given, order = order, order or _order_shown(numbers[0], numbers[1], refuse)
    own_order = (
        " If files differ in their order, remove date_order, or give it to each file in "
        "applicants, as in {file: FILE, date_order: day_first}."
    )
    spans = np.array([_span(one, order) for one in days], dtype="datetime64[ms]").reshape(-1, 2)
    dates = pd.DataFrame(spans[codes], columns=["first", "last"])
    refuse(
        dates["first"].isna() & numbers[0].notna(),
        f", which is not a date with the {order.replace('_', ' ')}. Write it as in 2026-03-31."
        + own_order * bool(given),
    )
    dates["moment"] = dates["first"].fillna(counted)
    dates = dates.fillna(dict.fromkeys(["first", "last"], counted.dt.floor("D")))
    converted = dates["first"].where(serial.notna() | days.str.match(_YEAR_FIRST)[codes])
    if order != "year_first":
        _refuse_half_converted(converted, numbers[[0, 1]].dropna(), refuse)
    return dates


def _refuse_year_first(numbers: pd.DataFrame, refuse: Refuse) -> None:
    """25-03-14 may be in 2025. Years vary less than days do, so stop where the first part does."""
    held = numbers.dropna()
    fits = len(held) and held[1].between(1, 12).all() and held[2].between(1, 31).all()
    if fits and (np.ptp(held[0]) < np.ptp(held[2]) or held[0].max() > 31):
        refuse(
            numbers[0].notna(),
            ", where the year could come first or last. Add date_order: year_first, day_first or "
            "month_first to the config.",
        )


def _order_shown(one: pd.Series, two: pd.Series, refuse: Refuse) -> str:
    days_first, months_first = (one > 12) & (two <= 12), (two > 12) & (one <= 12)
    if days_first.any() and months_first.any():
        refuse(
            min(months_first, days_first, key=pd.Series.sum),
            ", while other dates in the column have the day and month the other way round. Write "
            "them all as in 2026-03-31, or list the rows of each order as a file in applicants.",
        )
    if not (days_first.any() or months_first.any()):
        refuse(
            (one != two) & (one <= 12) & (two <= 12),
            ", and the column does not show whether the day or the month comes first. "
            "Add date_order: day_first or date_order: month_first to the config.",
        )
    return "day_first" if days_first.any() else "month_first"


def _refuse_half_converted(converted: pd.Series, written: pd.DataFrame, refuse: Refuse) -> None:
    """A spreadsheet set to the other order converts the dates that fit it, and leaves the rest."""
    if len(written) and (written.max(axis=1) > 12).all() and converted.dt.day.max() <= 12:
        refuse(
            converted.notna() & (converted.dt.day != converted.dt.month),
            ", while every date after the 12th of a month is written another way. A spreadsheet "
            "has probably swapped the day and month of these dates. Export the file again, and "
            "do not open it before the audit, or write all the dates as in 2026-03-31.",
        )


def _place_in_zone(dates: pd.DataFrame, zones: pd.Series, zone: str | None, refuse: Refuse) -> None:
    offsets = offsets_from_utc(dates["moment"], zones)
    refuse(
        (zones != "") & offsets.isna(),
        ", whose time zone is not known. Write the zone as in -05:00 or America/New_York.",
    )
    instants = dates["moment"] - offsets
    if target := read_zone(zone) if zone else shared_zone(instants, offsets):
        local = instants.dt.tz_localize("UTC").dt.tz_convert(target).dt.tz_localize(None)
        dates["moved"] = local.notna() & (local.dt.floor("D") != dates["first"])
        dates["moment"] = local.fillna(dates["moment"])
        for edge in ("first", "last"):
            dates[edge] = local.dt.floor("D").fillna(dates[edge])


def _span(day: str, order: str) -> tuple[datetime | None, datetime | None]:
    """Give the first and last day. The library fills what a date leaves out from a default."""
    if found := re.match(_EITHER_ORDER, day):
        # Left to itself, the library swaps a day and a month that do not fit the order.
        places = {"day_first": (3, 2, 1), "month_first": (3, 1, 2), "year_first": (1, 2, 3)}
        year, month, number = found.group(*places[order])
        day = f"{_Calendar().convertyear(int(year))}-{month:0>2}-{number:0>2}"
    day = re.sub(r"^([a-z]+)\.?,?[-/ ]'?(\d\d)$", r"\1 '\2", day.removesuffix(".0"))
    day = re.sub(r"'(\d\d)$", lambda year: str(_Calendar().convertyear(int(year[1]))), day)
    day = re.sub(r"^(\d\d?)\.(\d{4})$", r"\1/\2", day)
    try:
        if re.match(_YEAR_FIRST, day):
            return datetime.fromisoformat(day), datetime.fromisoformat(day)
        first, last = (
            _PARSER.parse(day, default, ignoretz=True)
            for default in (datetime(4, 1, 1), datetime(8, 12, 31))
        )
    except (ValueError, OverflowError):
        return None, None
    is_number = re.fullmatch(r"\d+(\.\d+)?", day) and not re.fullmatch(r"\d{4}(\d{4})?", day)
    return (None, None) if first.year != last.year or is_number else (first, last)


def _seconds(time: str) -> float:
    midnight = datetime(2001, 1, 1)
    try:
        return (_PARSER.parse(time or "0:00", midnight) - midnight).total_seconds()
    except (ValueError, OverflowError):
        return np.nan


def read_zone(text: str) -> tzinfo | None:
    """Read EST, ET, Eastern Time, +05:30, GMT-8 or America/New_York. None if it is no zone."""
    name = text.lower().strip("()[] ")
    if offset := _OFFSET.fullmatch(name):
        span = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(span if offset[1] == "+" else -span) if span.days == 0 else None
    name = re.sub(r"^(\w)\w+ (s|d)(tandard|aylight) time$", r"\1\2t", name)
    if name in _HOURS:
        return timezone(timedelta(hours=_HOURS[name]))
    for word, place in _PLACES.items():
        if name in (f"{word[0]}t", word, f"{word} time"):
            return ZoneInfo(place)
    with suppress(ZoneInfoNotFoundError, ValueError, OSError):
        return ZoneInfo(text.strip("()[] "))
    return None


def offsets_from_utc(local: pd.Series, names: pd.Series) -> pd.Series:
    """Give each time's offset, or NaT where it has no zone or an unknown one."""
    offsets = pd.Series(pd.NaT, local.index, dtype="timedelta64[s]")
    for name, times in local.groupby(names):
        if zone := read_zone(str(name)) if name else None:
            placed = times.dt.tz_localize(zone, ambiguous=True, nonexistent="shift_forward")
            offsets[times.index] = placed.dt.tz_localize(None) - placed.dt.tz_convert(None)
    return offsets


def shared_zone(instants: pd.Series, offsets: pd.Series) -> tzinfo | None:
    """Give the most used zone where times come from several places, and otherwise None."""
    used = offsets.value_counts()
    if len(used) < 2 or _is_one_place(instants[offsets.notna()], offsets.dropna()):
        return None
    # In a tie UTC loses: it is how systems store times, and seldom where the employer is.
    return timezone(min(used.index, key=lambda offset: (-used[offset], not offset, offset)))


def _is_one_place(instants: pd.Series, offsets: pd.Series) -> bool:
    """Whether the offsets are those of a clock that changes twice a year."""
    if offsets.max() - offsets.min() != timedelta(hours=1):
        return False
    ordered = instants.sort_values()
    changes = ordered[offsets[ordered.index].diff().abs() > timedelta(0)]
    is_shared = offsets.groupby(instants).nunique().max() > 1
    return not is_shared and not (changes.diff() < timedelta(days=90)).any()
