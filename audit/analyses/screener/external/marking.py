"""Choose which of the features' values may hold a personal detail, and mark those details."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Final

import pandas as pd

from audit.analyses.screener.model.applications import DecidedApplications
from audit.config.screener import Screener
from audit.masking.details import Span
from audit.masking.names import Finder
from audit.masking.texts import Marked, Masker
from audit.reading.header import header_key

type Loader = Callable[[pd.DataFrame, Screener], Finder | None]

# What so many people share is a category, which identifies nobody and which a system looks up.
_SHARED_BY: Final = 5
_LONGEST_CATEGORY: Final = 100
_DAY: Final = r"\d{1,4}[/.-]\d{1,2}[/.-]\d{1,4}(?:[ T][\d:.+Z-]+)?"


@dataclass
class FeatureMarker:
    settings: Screener
    decided: DecidedApplications
    masker: Masker
    load: Loader
    taken: Counter[str] = field(default_factory=Counter)

    def __call__(self, features: pd.DataFrame) -> pd.DataFrame:
        """`features` is indexed by place among the decided applications."""
        columns = [name for name in features if name not in self.settings.unmasked]
        names = [c for c in columns if header_key(c) in map(header_key, self.masker.own_names)]
        marked = features.astype(object)
        for name in names:
            marked[name] = features[name].astype(object).map(_as_a_name, na_action="ignore")
        texts = pd.DataFrame(
            {c: features[c].where(self._is_personal(c)) for c in columns if c not in names},
            features.index,
        ).dropna(how="all")
        if texts.empty:
            return marked
        if find := self.load(texts, self.settings):
            print(f"Looking for names in {len(texts):,} applications...", file=sys.stderr)
        rows = self.decided.records["row"].to_numpy()[texts.index]
        found, self.taken = self.masker.mark(texts.set_axis(rows), find)
        for name, column in found.set_axis(texts.index).items():
            changed = column[[bool(each.spans) for each in column]]
            marked.loc[changed.index, name] = changed
        return marked

    def describe(self, masked: Mapping[str, int]) -> str:
        said = []
        if counts := [f"{name} ({rows:,})" for name, rows in masked.items() if rows]:
            said += [
                "Personal details were replaced by stand-ins. The applications changed, by column: "
                f"{', '.join(counts)}. The audit will say what that did to the scores. To send a "
                "column as it is, list it in screener.unmasked."
            ]
        if counts or (self.settings.text and self.settings.text not in self.settings.unmasked):
            said.append(self.masker.describe(self.taken, "screener"))
        if self.settings.unmasked:
            said.append(
                f"SENT AS IT IS, with any personal details: {', '.join(self.settings.unmasked)}."
            )
        return "\n".join(said) or "No personal details were found in the features."

    def _is_personal(self, name: str) -> pd.Series:
        values = self.decided.raw[name].reset_index(drop=True)
        if name == self.settings.text:
            return values.notna()
        holders = self.decided.records["person"].groupby(values).transform("nunique")
        is_category = (holders >= _SHARED_BY) & (values.str.len() <= _LONGEST_CATEGORY)
        # A column of days is a fact of the application, unless they are birthdays.
        is_birth = re.search(r"birth|born|dob", header_key(name))
        is_day = values.str.fullmatch(_DAY) & ~values.str.contains(r"\d{3}[/.-]\d+[/.-]\d{4}")
        return values.notna() if is_birth else ~(is_category | is_day)


def _as_a_name(value: str) -> Marked:
    return Marked(value, (Span(0, len(value), "name"),))
