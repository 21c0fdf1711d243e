"""Complete the rates table: pooled estimates beside the raw ones, and a verdict on each."""

from typing import Final

import pandas as pd

from audit.cells import View, view_groups
from audit.findings.model import finding_id

FALSE_ALARM_RATE: Final = 0.05
# The part of that rate which is spent on disparities that show only within strata.
_WITHIN_STRATA_SHARE: Final = 0.1


def give_verdicts(
    raw: pd.DataFrame, pooled: pd.DataFrame | None, strata: pd.DataFrame | None, groups: View
) -> pd.DataFrame:
    keys = ["stage", "metric", "view", *groups]
    if pooled is None:
        rates = raw.assign(
            pooled=float("nan"), pooled_low=float("nan"), pooled_high=float("nan"), conflict=False
        )
    else:
        rates = raw.merge(pooled, how="left", on=keys, validate="one_to_one")
    share = 1 if strata is None else 1 - _WITHIN_STRATA_SHARE
    verdicts = judge(rates, groups, FALSE_ALARM_RATE * share)
    rates = pd.concat([rates, verdicts], axis=1)
    rates["p_adjusted"] = (rates["p_adjusted"] / share).clip(upper=1)
    rates["basis"] = pd.Series("totals", index=rates.index, dtype="str").where(rates["finding"])
    if strata is not None:
        within = strata.assign(metric="selection")[[*keys, "verdict", "p_lower", "against"]]
        _heed_strata(rates, rates[keys].merge(within, how="left", validate="one_to_one"))
    ids = {index: _id(row) for index, row in rates[rates["basis"].notna()].iterrows()}
    return rates.assign(finding_id=pd.Series(ids, dtype="str"))


def _heed_strata(rates: pd.DataFrame, within: pd.DataFrame) -> None:
    """Set aside a disparity that only the totals show, and add one that they hide."""
    created = rates["finding"] & (within["verdict"] == "created")
    rates.loc[created, ["finding", "basis"]] = [False, "between strata"]
    p = within["p_lower"] * within["p_lower"].count() / _WITHIN_STRATA_SHARE
    hidden = ~rates["finding"] & (within["verdict"] == "hidden") & (p <= FALSE_ALARM_RATE)
    rates.loc[hidden, ["finding", "basis"]] = [True, "within strata"]
    rates.loc[hidden, "p_adjusted"] = p
    rates.loc[hidden, "compared_with"] = within["against"]


def _id(row: pd.Series) -> str:
    return finding_id(row["stage"], row["metric"], {g: row[g] for g in view_groups(row["view"])})


def judge(rates: pd.DataFrame, groups: View, alpha: float) -> pd.DataFrame:
    from scipy.stats import hypergeom

    total = rates.groupby(["stage", "metric"])[["numerator", "denominator"]].transform("first")
    law = hypergeom(total["denominator"], total["numerator"], rates["denominator"])
    p = pd.Series(law.cdf(rates["numerator"])).where(
        rates["metric"] == "selection", law.sf(rates["numerator"] - 1)
    )
    p = p.where((rates["view"] != "") & rates["rate"].notna())
    p = (p * p.count()).clip(upper=1)
    return pd.DataFrame({"finding": p <= alpha, "p_adjusted": p, "compared_with": "everyone else"})
