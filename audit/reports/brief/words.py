"""Everyday words for bands and rates, and for whom and where they are about."""

from collections.abc import Mapping
from typing import Final

from audit.analyses.disclosure.release import Metric, Percent, Placed, Release, Size
from audit.documents import naming
from audit.documents.formats import capital, count

_OUTCOMES: Final[dict[Metric, str]] = {
    "selection": "passed",
    "false_negative": "were rejected",
    "advancement": "were moved forward",
}


def whom(cell: Mapping[str, str] | None, metric: Metric, release: Release) -> str:
    """Name the people in a rate. None is everyone else."""
    qualified = "qualified " if metric == "false_negative" else ""
    return f"other {qualified}applicants" if cell is None else qualified + naming.who(cell, release)


def placed_whom(placed: Placed, metric: Metric, release: Release) -> str:
    """Write "qualified women in Newark", or "women in one location or unit"."""
    named = naming.where(placed.units)
    unnamed = "in one unit" if named else "in one location or unit"
    parts = whom(placed.cell, metric, release), unnamed * placed.in_unnamed_unit, named
    return " ".join(filter(None, parts))


def dated(placed: Placed, text: str) -> str:
    """Start a sentence with its time, if it has one."""
    time = naming.when(placed.since, placed.until)
    return capital(f"{time}, {text}" if time else text)


def outcome(metric: Metric) -> str:
    return _OUTCOMES[metric]


def percent_words(band: Percent, to: str = " to ") -> str:
    if band.under - band.at_least == 100:
        return "an unknown share"
    if band.at_least == 0:
        return f"under {band.under}%"
    if band.under == 100:
        return f"{band.at_least}% or more"
    return f"{band.at_least}{'%' if to == ' to ' else ''}{to}{band.under}%"


def size_words(people: Size, to: str = " to ") -> str:
    return f"{count(people.at_least)}{to}{count(people.under - 1)}"


def counted(release: Release) -> str:
    """Name what the sizes count."""
    return "people" if release.counts_people else "applications"


def sentence(text: str) -> str:
    """End the auditor's words with a full stop if they have none."""
    return text if text.endswith((".", "!", "?", "。", "”", '"')) else f"{text}."
