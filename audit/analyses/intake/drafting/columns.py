"""What a draft knows of a column, and how it writes names and values as YAML."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Final

import pandas as pd

from audit.errors import AuditError
from audit.reading.dates import parse_dates
from audit.reading.values import NO_VALUE, common_spellings, match_key, parse_numbers

GUESS: Final = "# GUESS"
UNPLACED: Final = "# NOT PLACED"
UNUSED: Final = "# NOT USED"
REASON: Final = "reasons?|motives?|why"
_MOST_VALUES: Final = 40
_MOST_CHOICES: Final = 400


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    fields: pd.Series

    def is_called(self, pattern: str) -> bool:
        """Whether whole words of the name, even one written asCamelCase, match the pattern."""
        name = re.sub(r"\s*#$", " number", self.name)
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name).lower().strip()
        return bool(re.search(rf"\b({pattern})\b", spaced))

    @cached_property
    def distinct(self) -> int:
        return int(self.fields.nunique())

    @property
    def is_unique(self) -> bool:
        return bool(self.distinct == self.fields.count() > 0.9 * len(self.fields))

    @cached_property
    def tidy(self) -> pd.Series:
        """Each field in its most used spelling, and null for a program's word for a blank."""
        sizes = self.fields.value_counts()
        shown = common_spellings(sizes.items()) | dict.fromkeys(NO_VALUE)
        return self.fields.map({value: shown[match_key(value)] for value in sizes.index})

    @cached_property
    def sizes(self) -> dict[str, int]:
        """The values in the order of their use, or none if there are too many to be choices."""
        if self.distinct > _MOST_CHOICES:
            return {}
        return dict(sorted(self.tidy.value_counts().items(), key=lambda held: (-held[1], held[0])))

    @property
    def values(self) -> list[str]:
        """The same, if there are few enough to list on a line."""
        return list(self.sizes) if len(self.sizes) <= _MOST_VALUES else []

    def among(self, rows: pd.Series) -> list[str]:
        return list(self.tidy[rows].value_counts().index)

    @cached_property
    def numbers(self) -> pd.Series | None:
        digits = self.fields.dropna().iloc[:5000]
        digits = digits[digits.str.contains(r"\d")]
        try:
            return parse_numbers(digits, "") if len(digits) else None
        except AuditError:
            return None

    @property
    def holds_counts(self) -> bool:
        """Whether it holds whole numbers that are too many or too large to be codes."""
        numbers = self.numbers
        if numbers is None or (numbers % 1 > 0).any():
            return False
        return bool(numbers.nunique() > 9 or numbers.median() > 9)

    @cached_property
    def dates(self) -> dict[str, pd.Series]:
        """Its dates, in each order of day and month in which it can be read."""
        found = {}
        for order in ("month_first", "day_first"):
            with suppress(AuditError):
                if parse_dates(self.fields.dropna().iloc[:50], "", order)["first"].count():
                    found[order] = parse_dates(self.fields, "", order)["moment"]
        return found

    @property
    def moments(self) -> pd.Series | None:
        return next(iter(self.dates.values()), None)


def first(columns: Iterable[Column], *patterns: str) -> Column | None:
    """Find the column that the earliest pattern names."""
    among = list(columns)
    return next((column for name in patterns for column in among if column.is_called(name)), None)


def scalar(text: str) -> str:
    is_word = re.fullmatch(r"[^\W\d]([\w /().-]*[\w)])?", text)
    if is_word and text.lower() not in ("yes", "no", "true", "false", "on", "off", "null"):
        return text
    return "".join(
        letter if letter.isprintable() else f"\\U{ord(letter):08x}"
        for letter in json.dumps(text, ensure_ascii=False)
    )


def listed(values: Iterable[str]) -> str:
    return f"[{', '.join(map(scalar, values))}]"


def stage_name(text: str, taken: list[str]) -> str:
    """Make a stage's name from a column's, and note it as taken."""
    words = re.findall(r"[^\W_]+", text.lower())
    kept = [word for word in words if word not in ("result", "decision", "outcome", "overall")]
    name = "_".join(kept) or "screen"
    taken.append(f"{name}_{len(taken) + 1}" if name in taken else name)
    return scalar(taken[-1])
