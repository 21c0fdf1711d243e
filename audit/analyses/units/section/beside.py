"""A local finding beside the units that it leaves out."""

from typing import Final

import pandas as pd
from scipy.special import ndtr

from audit.analyses.findings.artifacts import Disparity
from audit.cells import cell_name
from audit.documents import formats as f
from audit.documents.blocks import Table
from audit.documents.contributions import Note
from audit.documents.naming import values_of, when
from audit.documents.shortlist import Record, shown_of
from audit.stats.rate_rows import records

_PLACES: Final = 4
_LEVEL: Final = 0.025


def places_beside(finding: Disparity, places: pd.DataFrame) -> list[Note]:
    places = places[
        (places["finding"] == finding.id) & places["breakdown"].isin(list(finding.unit))
    ]
    places = places[places.groupby("breakdown")["ratio"].transform("count") > 1].dropna(subset="z")
    if places.empty:
        return []
    is_own = places["breakdown"].map(finding.unit) == places["place"]
    shown = pd.concat([places[is_own].head(1), places[~is_own].nsmallest(_PLACES - 1, "z")])
    table = _table(shown, len(places), finding)
    return [Note("where", _elsewhere(places[~is_own], finding.unit), [table])]


def _elsewhere(places: pd.DataFrame, own: dict[str, str]) -> str:
    clear = places[ndtr(places["z"]) * len(places) < _LEVEL].sort_values("z")
    if clear.empty:
        # Beside a pair of units, only the pairs that share one of them are compared.
        others = (
            f"{name} in {', '.join(value for kept, value in own.items() if kept != name)}"
            for name in own
        )
        if len(own) == 1:
            return f"None of the other {values_of(*own)} shows a clear gap for these people."
        return f"No other {f.listing(others, 'or')} shows a clear gap for these people."
    names = [_name(own, row) for row in records(clear, 2)]
    more = [f.plural(len(clear) - 2, "other")] * (len(clear) > 2)
    return f"The same comparison also shows a gap in {f.listing([*names, *more])}."


def _name(own: dict[str, str], row: Record) -> str:
    return cell_name((own | {row["breakdown"]: row["place"]}).values())


def _table(shown: pd.DataFrame, places: int, finding: Disparity) -> Table:
    def rate(row: Record, side: str = "") -> str:
        return f.counted_rate(*(row[side + part] for part in ("rate", "numerator", "denominator")))

    since = f", {dates}" if (dates := when(finding.since, finding.until)) else ""
    return Table(
        f"The same comparison by unit: {f.metric_words(finding.metric)}{since}",
        ["Unit", "This group", "Compared with", "Ratio of passing (95%)", "SD behind", "Shortfall"],
        [
            [
                *(_name(finding.unit, row), rate(row), rate(row, "other_")),
                f.estimate(*f.with_ends(row, "ratio"), show=f.ratio),
                *(f.number(-row["z"], 1), f.count(max(round(row["shortfall"]), 0))),
            ]
            for row in records(shown)
        ],
        note=shown_of(len(shown), places, "that say most", "finding_places.csv"),
    )
