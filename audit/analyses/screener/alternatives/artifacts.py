"""What this folder's rules make."""

from audit.analyses.screener.artifacts import AlternativesSummary
from audit.engine.declarations import Model, Table, Zone

ALTERNATIVES = Table(
    "alternatives.parquet",
    Zone.RESTRICTED,
    delivered=True,
    columns="""
        candidate family applicants selected changed labelled correct selection_rate
        selection_rate_low selection_rate_high accuracy accuracy_low accuracy_high
        accuracy_change accuracy_change_low accuracy_change_high worst_impact_ratio
        worst_impact_ratio_low worst_impact_ratio_high worst_impact_cell worst_impact_numerator
        worst_impact_denominator worst_fnr_gap worst_fnr_gap_low worst_fnr_gap_high
        worst_fnr_cell worst_fnr_numerator worst_fnr_denominator disparity disparity_change
        disparity_change_low disparity_change_high as_accurate less_disparity worsens named status
    """,
)

CANDIDATE_DECISIONS = Table(
    "candidate_decisions.parquet",
    Zone.RECORDS,
    columns="place at_random",
    open_columns="each row of the alternatives",
)

ALTERNATIVES_SUMMARY = Model("alternatives_summary.json", Zone.RESTRICTED, kind=AlternativesSummary)
