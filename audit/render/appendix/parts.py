"""Sections of the appendix as they pass from one rule to the next."""

from collections.abc import Iterable
from typing import Protocol

from pydantic import BaseModel

from audit.render.blocks import Figure, NotMeasured, Section
from audit.store.results import Results


class Topic(Protocol):
    """A module that writes part of the appendix."""

    def sections(self, results: Results) -> list[Section | NotMeasured]: ...


class Parts(BaseModel, frozen=True):
    sections: list[Section]
    not_measured: list[NotMeasured]
    headline: Figure | None = None
    """A chart for the summary."""

    annexes: list[Section] = []
    """Long tables for reference, which go after everything else."""


def gather(topics: Iterable[Topic], results: Results) -> Parts:
    written = [part for topic in topics for part in topic.sections(results)]
    return Parts(
        sections=[part for part in written if isinstance(part, Section)],
        not_measured=[part for part in written if isinstance(part, NotMeasured)],
    )
