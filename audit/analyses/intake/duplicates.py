"""Refuse repeated applications, or resolve them by the config's rule, whatever the row order."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from audit.analyses.intake.export import Export
from audit.config.intake.population import Duplicates
from audit.errors import AuditError, name_rows
from audit.reading.ids import may_repeat, read_ids
from audit.reading.problems import place, quote, quote_all
from audit.reading.values import match_key, translate


def check_ids(ids: pd.Series, file_name: str) -> None:
    if ids.hasnans:
        raise AuditError(
            f"{place(file_name, ids)}: no id on {name_rows(ids.index[ids.isna()])}. Fill it in, or "
            "delete the row if it is a total or a footnote."
        )
    if may_repeat(ids) and len(repeated := ids[ids.duplicated(keep=False)]):
        raise AuditError(
            f"{place(file_name, ids)}: {name_rows(repeated.index)} share an id with another row, "
            f"such as {quote(repeated.iloc[0])}. If one person applied for several jobs, name this "
            "column in person, and in id the application's own, if it has one. If these are the "
            "same application, add duplicates to the config with the row to keep: identical, "
            "earliest, latest or furthest."
        )


def resolve_duplicates(
    export: Export, rule: Duplicates, outcomes: Callable[[], pd.DataFrame]
) -> None:
    by = rule.by or [export.config.id or ""]
    kept = "one of the identical rows" if rule.keep == "identical" else f"the {rule.keep}"
    reason = f"Repeats an application (same {' and '.join(by)}); {kept} is kept"
    by = list(dict.fromkeys([*by, *filter(None, [export.config.source])]))
    leaving = _find_duplicates(export, rule, by, outcomes)
    told = np.zeros(len(leaving), dtype=bool)
    if rule.keep != "identical" and leaving.any():
        # With the rows that stay put first, an exact copy is one that has been seen.
        order = np.argsort(leaving, kind="stable")
        compared = export.rows.filter(items=dict.fromkeys([*by, *export.audited]))
        told[order] = ~compared.iloc[order].duplicated()
    export.exclude(leaving, reason, told=leaving & told)


def _find_duplicates(
    export: Export, rule: Duplicates, by: list[str], outcomes: Callable[[], pd.DataFrame]
) -> np.ndarray:
    """Say which rows the rule leaves out."""
    config = export.config
    keys = export.rows[by].apply(read_ids, file_name=export.name).dropna()
    repeated = keys[keys.duplicated(keep=False)]
    rows = export.rows.loc[repeated.index]
    same = repeated.groupby(by, observed=True).ngroup()
    best = pd.Series(True, rows.index)
    for merit in _merits(export, rule, outcomes, rows.index):
        best &= merit == merit.where(best).groupby(same).transform("max")
    if config.id and rule.keep != "identical":
        rank = rows[config.id].astype("str").rank(method="dense", na_option="bottom")
        best &= rank == rank.where(best).groupby(same).transform("min")
    compared = [name for name in export.audited if name in rows and name != config.id]
    _refuse_ties(rows.loc[best, compared], same[best], export.name, rule)
    tied = rows[best].astype("str").sort_values([*filter(None, [config.id]), *compared])
    kept = tied.index[~same[tied.index].duplicated()]
    leaving: np.ndarray = export.rows.index.isin(rows.index.difference(kept))
    return leaving


def _merits(
    export: Export, rule: Duplicates, outcomes: Callable[[], pd.DataFrame], rows: pd.Index
) -> list[pd.Series]:
    """Give what the rule prefers, most important first. Higher is better."""
    merits = []
    if rule.keep == "furthest":
        results = outcomes().loc[rows]
        merits += [results.isin(["selected", "skipped"]).sum(axis=1)]
        merits += [(results == "rejected").sum(axis=1)]
    if rule.date and rule.keep != "identical":
        moment = export.dates(rule.date)["moment"][rows]
        if moment.hasnans:
            raise AuditError(
                f'{export.name}, column "{rule.date}": no date on {name_rows(rows[moment.isna()])}'
                ", so duplicates cannot choose among repeated applications. Fill it in."
            )
        merits.append(moment.rank(method="dense", ascending=rule.keep != "earliest"))
    return merits


def _refuse_ties(tied: pd.DataFrame, same: pd.Series, file_name: str, rule: Duplicates) -> None:
    keys = pd.DataFrame(
        {name: translate(tied[name], match_key, object) for name in tied}, tied.index
    )
    differs = keys.groupby(same).transform("nunique") > 1
    if differs.any(axis=None):
        remedy = "Correct or delete one of each"
        if rule.keep == "identical":
            remedy += ", or choose keep: earliest, latest or furthest"
        raise AuditError(
            f"{file_name}: {name_rows(tied.index[differs.any(axis=1)])} repeat an application but "
            f"differ in {quote_all(tied.columns[differs.any()])}, and duplicates (keep: "
            f"{rule.keep}) cannot choose between them. {remedy}."
        )
