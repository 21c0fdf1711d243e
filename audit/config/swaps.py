"""Settings for paired tests, which change one thing in otherwise identical applications."""

from itertools import combinations, product
from typing import Annotated, Any, Final, Literal, Self

from pydantic import BeforeValidator, model_validator

from audit.config.base import ConfigSection, Text, Words, require_among

TIMES: Final = " × "
"""Joins the names, and the values, of two swaps that are crossed."""

type Arm = dict[str, str]
"""The value that each of one or two swaps takes."""


def _self_labelled(given: Any) -> Any:
    if not isinstance(given, list):
        return given
    if not all(isinstance(value, str) for value in given):
        raise ValueError("to give several wordings one name, write name: [wording, wording].")
    if len(set(given)) < len(given):
        raise ValueError("a value is listed twice. Keep one.")
    return {value or "(blank)": [value] for value in given}


class Swap(ConfigSection):
    column: Text
    """The feature, or the text, that is changed."""

    values: Annotated[dict[str, Words], BeforeValidator(_self_labelled)]
    """Two or more values, as a list or each under a name. The others are set against the first.
    A name may have a list of wordings, of which each person is given one."""

    place: Literal["whole", "first_line", "start", "end"] = "whole"
    """Whether a value replaces the whole field or its first line, or is added as a new line."""

    replace: Words = []
    """Words in the field that a value replaces. Applications without them are left out."""

    @property
    def overwrites(self) -> bool:
        return self.place == "whole" and not self.replace

    def clashes_with(self, other: "Swap") -> bool:
        """Whether making one of the two changes would undo the other."""
        same_part = self.place == other.place == "first_line" or {*self.replace} & {*other.replace}
        return self.column == other.column and bool(
            self.overwrites or other.overwrites or same_part
        )

    @model_validator(mode="after")
    def _check_values(self) -> Self:
        if len(self.values) < 2 or not all(self.values.values()):
            raise ValueError("give at least two values, so that one can be set against another.")
        if any(TIMES in label for label in self.values):
            raise ValueError(f'"{TIMES}" joins crossed values. Give the value a name without it.')
        if self.replace and self.place != "whole":
            raise ValueError("give place or replace, not both.")
        if not all(self.replace):
            raise ValueError("replace lists an empty word. Remove it.")
        return self


class SwapSettings(ConfigSection):
    swaps: dict[str, Swap] = {}
    """Named paired tests of the model file or the external system."""

    crossed: Literal["all", "none"] | list[tuple[Text, Text]] = "all"
    """The pairs of swaps that are also made together, as in `[[gap, name]]`."""

    @property
    def crossings(self) -> list[tuple[str, str]]:
        if isinstance(self.crossed, list):
            return self.crossed
        pairs = combinations(self.swaps, 2) if self.crossed == "all" else ()
        return [(a, b) for a, b in pairs if not self.swaps[a].clashes_with(self.swaps[b])]

    @property
    def arms(self) -> list[Arm]:
        """Every version of an application that the swaps call for."""
        together = [*((name,) for name in self.swaps), *self.crossings]
        return [
            dict(zip(names, values, strict=True))
            for names in together
            for values in product(*(self.swaps[name].values for name in names))
        ]

    @model_validator(mode="after")
    def _check_crossings(self) -> Self:
        if any(TIMES in name for name in self.swaps):
            raise ValueError(f'"{TIMES}" joins crossed swaps. Give the swap a name without it.')
        for one, other in self.crossings:
            require_among("crossed", (one, other), list(self.swaps), "swaps")
            if one == other or self.swaps[one].clashes_with(self.swaps[other]):
                raise ValueError(f"crossed: {one} and {other} change the same thing. Cross others.")
        if len({frozenset(pair) for pair in self.crossings}) < len(self.crossings):
            raise ValueError("crossed lists a pair twice. Keep one.")
        return self
