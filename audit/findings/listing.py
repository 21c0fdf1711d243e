"""Turn the rows of the rates table that matter into findings."""

from typing import Any

import pandas as pd

from audit.cells import UNKNOWN_LABELS, cell_name, view_groups
from audit.findings.model import Disparity, Findings, Observed, finding_id

type Row = dict[str, Any]


def list_findings(rates: pd.DataFrame) -> Findings:
    rows: list[Row] = rates.to_dict("records")
    named = {_key(row, row["view"], cell_name(_cell(row).values())): row for row in rows}

    def describe(row: Row, against: str) -> Disparity:
        cell, other = _cell(row), named.get(_key(row, row["view"], against))
        margins = [
            named.get((row["stage"], "selection", group, label)) for group, label in cell.items()
        ]
        return Disparity(
            id=finding_id(row["stage"], row["metric"], cell),
            stage=row["stage"],
            metric=row["metric"],
            cell=cell,
            observed=_observed(row),
            compared_cell=_cell(other) if other else None,
            compared=_observed(other) if other else _observed(row, "rest_"),
            sparse=row["sparse"],
            p_adjusted=None if pd.isna(row["p_adjusted"]) else row["p_adjusted"],
            within_strata=row["finding"] and row["basis"] == "within strata",
            masked=row["finding"]
            and len(cell) > 1
            and all(margin and margin["below_four_fifths"] is False for margin in margins),
            cautions=_cautions(row),
        )

    rows.sort(
        key=lambda row: (row["p_adjusted"] if row["p_adjusted"] < 1 else 1, -row["denominator"])
    )
    return Findings(
        findings=[describe(row, row["compared_with"]) for row in rows if row["finding"]],
        between_strata=[
            describe(row, row["compared_with"]) for row in rows if row["basis"] == "between strata"
        ],
        inconclusive=[
            describe(row, row["highest_cell"])
            for row in rows
            if row["below_four_fifths"] and pd.isna(row["basis"])
        ],
        comparisons=(rates["rate"].notna() & (rates["view"] != "")).sum(),
    )


def _cell(row: Row) -> dict[str, str]:
    return {group: row[group] for group in view_groups(row["view"])}


def _key(row: Row, view: str, name: str) -> tuple[str, str, str, str]:
    return row["stage"], row["metric"], view, name


def _observed(row: Row, prefix: str = "") -> Observed:
    return Observed(**{name: row[prefix + name] for name in Observed.model_fields})


def _cautions(row: Row) -> list[str]:
    cautions = {
        "The cell is sparse, so the size of the gap is uncertain.": row["sparse"],
        "The cell is defined in part by an answer that was not given.": any(
            label in UNKNOWN_LABELS for label in _cell(row).values()
        ),
    }
    return [caution for caution, holds in cautions.items() if holds]
