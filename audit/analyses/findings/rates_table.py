"""Complete the rates table: pooled estimates beside the raw ones, and a verdict on each."""

from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.findings.artifacts import BETWEEN_STRATA, RATES
from audit.cells import View
from audit.stats.proportions import divide

_TEXTS: Final = (
    "gap_size",
    "compared_with",
    "basis",
    "finding_id",
    "verdict",
    "explained_by",
    "not_cleared_because",
)
_WHOLE: Final = (
    *("compared_numerator", "compared_denominator"),
    *("more_needed", "more_applicants", "more_reviews"),
)


def complete_rates(
    raw: pd.DataFrame, pooled: pd.DataFrame, judged: pd.DataFrame, groups: View
) -> pd.DataFrame:
    keys = ["stage", "metric", "view", *groups]
    rates = raw.merge(pooled, "left", keys, validate="one_to_one")
    rates = rates.merge(judged, "left", keys, validate="one_to_one")
    names = [*keys, *(name for name in RATES.fixed_names if name not in keys)]
    rates = rates.reindex(columns=[*names, "growth"]).astype(dict.fromkeys(_TEXTS, "str"))

    rates["verdict"] = rates["verdict"].fillna("cannot_tell").where(rates["view"] != "")
    rates["finding"] = rates["finding_id"].notna() & (rates["basis"] != BETWEEN_STRATA)

    size = rates["denominator"]
    rates["more_needed"] = more = np.ceil((rates["growth"] - 1) * size)
    rates["more_applicants"] = np.ceil(divide(more * rates["applicants"], size))
    rates["more_reviews"] = np.ceil(divide(more * rates["reviewed"].astype(float), size))
    return rates[names].astype(dict.fromkeys(_WHOLE, "Int64"))
