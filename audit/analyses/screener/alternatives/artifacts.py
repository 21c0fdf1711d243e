"""What this folder's rules make."""

from audit.analyses.screener.artifacts import AlternativesSummary
from audit.engine import meanings
from audit.engine.declarations import Model, Table, Zone

ALTERNATIVES = Table(
    "alternatives.parquet",
    Zone.RESTRICTED,
    delivered=True,
    row="a screen that could be used instead",
    columns={
        "candidate family": "Its name, and the kind of method.",
        "applicants selected changed": (
            "Applications that it was tried on, those that it passes, and decisions that it "
            "reverses."
        ),
        "labelled correct": "Those with a label, and those on which it agrees with the label.",
        "selection_rate selection_rate_low selection_rate_high": (
            "The share that it passes, with its interval."
        ),
        "accuracy accuracy_low accuracy_high": (
            "Its agreement with the labels, weighted for sampling, with its interval."
        ),
        "accuracy_change accuracy_change_low accuracy_change_high": (
            "That less the current screen’s."
        ),
        "worst_impact_ratio worst_impact_ratio_low worst_impact_ratio_high": (
            "Its lowest impact ratio in any view, with its interval."
        ),
        "worst_impact_cell worst_impact_numerator worst_impact_denominator": (
            "That cell, and how many of how many pass."
        ),
        "worst_fnr_gap worst_fnr_gap_low worst_fnr_gap_high": (
            "The most by which a cell’s false-negative rate exceeds everyone else’s."
        ),
        "worst_fnr_cell worst_fnr_numerator worst_fnr_denominator": (
            "That cell, and how many of its qualified are rejected, of how many."
        ),
        "disparity": "Its largest gap among the cells that have a clear gap today.",
        "disparity_change disparity_change_low disparity_change_high": (
            "That less the current screen’s."
        ),
        "as_accurate": "Whether accuracy is shown to fall by no more than `accuracy_margin`.",
        "less_disparity": "Whether `disparity` falls by a tenth, and beyond chance.",
        "worsens": "Whether either worst figure gets worse by over 0.02.",
        "named": "Whether it is as accurate and has less disparity.",
        **meanings.STATUS,
    },
)

CANDIDATE_DECISIONS = Table(
    "candidate_decisions.parquet",
    Zone.RECORDS,
    columns="place at_random",
    open_columns="each row of the alternatives",
)

ALTERNATIVES_SUMMARY = Model("alternatives_summary.json", Zone.RESTRICTED, kind=AlternativesSummary)
