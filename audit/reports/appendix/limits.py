"""What no audit of this kind can show. Each method's own limit stands with that method."""

from typing import Final

from audit.documents.blocks import Bullets, Section
from audit.documents.formats import view_words
from audit.engine.results import Results

_OF_INTERVALS: Final = (
    "Each 95% interval is for one estimate, so among many a few will miss. Intervals cover "
    "chance, and not errors in the records."
)
_OF_SWAPS: Final = (
    "Paired tests show how the screener responds to the changes tried. They do not show how any "
    "group of real applicants fared, and a screener that passes them can still harm one."
)


def limits(results: Results) -> Section:
    if results.config.has_only_swaps:
        return Section("Limits", [Bullets([_OF_SWAPS, _OF_INTERVALS])])
    items = [
        "A finding says that outcomes differ by more than chance would readily explain. It does "
        "not say why, and it says nothing of intent. Four-fifths is a convention for deciding "
        "where to look: neither side of it is a conclusion of law.",
        "A cell without a finding may have too few people for a real disparity to show. Every "
        "value inside its interval is consistent with the data. Small cells keep their names and "
        "are never merged.",
        _OF_INTERVALS,
        f"The audit covers the applications in the export, by "
        f"{view_words(results.config.group_names)}. It cannot see people who never applied, any "
        "other characteristic, differences among people who share a label, or how hiring works at "
        "another time or place.",
    ]
    return Section("Limits", [Bullets(items)])
