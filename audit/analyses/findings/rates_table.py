"""Complete the rates table: pooled estimates beside the raw ones, and a verdict on each."""

from typing import Final

import numpy as np
import pandas as pd

from audit.analyses.findings.artifacts import RATES, Findings, finding_id
from audit.cells import View, view_groups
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
    raw: pd.DataFrame, pooled: pd.DataFrame, judged: pd.DataFrame, groups: View, found: Findings
) -> pd.DataFrame:
    keys = ["stage", "metric", "view", *groups]
    rates = raw.merge(pooled, "left", keys, validate="one_to_one")
    rates = rates.merge(judged, "left", keys, validate="one_to_one")
    names = [*keys, *(name for name in RATES.fixed_names if name not in keys)]
    rates = rates.reindex(columns=[*names, "growth"]).astype(dict.fromkeys(_TEXTS, "str"))

    rates["verdict"] = rates["verdict"].fillna("cannot_tell").where(rates["view"] != "")
    rates["finding"] = rates["finding_id"].notna()
    ids = pd.Series(
        finding_id(row["stage"], row["metric"], {g: row[g] for g in view_groups(row["view"])})
        for row in rates[keys].to_dict("records")
    )
    between = ids.isin([gap.id for gap in found.between_strata]) & ~rates["finding"]
    has_strata = any(finding.within_strata for finding in found.findings)
    rates.loc[rates["finding"], "basis"] = "within strata" if has_strata else "totals"
    rates.loc[between, "basis"], rates.loc[between, "finding_id"] = "between strata", ids

    size = rates["denominator"]
    rates["more_needed"] = more = np.ceil((rates["growth"] - 1) * size)
    rates["more_applicants"] = np.ceil(divide(more * rates["applicants"], size))
    rates["more_reviews"] = np.ceil(divide(more * rates["reviewed"].astype(float), size))
    return rates[names].astype(dict.fromkeys(_WHOLE, "Int64"))
