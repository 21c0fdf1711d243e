"""Columns that mean the same in several tables."""

from typing import Final

STAGE: Final = {"stage": "The stage, or `overall` for the whole funnel."}
METRIC: Final = {
    "metric": (
        "The rate: `selection`, `false_negative` (the qualified who were rejected) or "
        "`advancement` (pending counts as not passed)."
    ),
}
VIEW: Final = {
    "view": "The groups that the cell crosses, such as `race+gender`. Empty for everyone.",
}
STRATUM: Final = {"stratum": "The requisition or other job within which people compete."}
PERIOD: Final = {"period": "The period’s first day."}
APPLICATION: Final = {"id": "The application’s id, or its row in the export."}
HEADS: Final = {"people": "1, or the row’s count if the export is a table of counts."}
FINDING: Final = {"finding": "The finding’s id."}
SCENARIO: Final = {"scenario": "What was taken away from the screener."}
PASSED: Final = {"numerator denominator": "Applications that passed, and all with a decision."}
COUNTED: Final = {
    "numerator denominator": (
        "The applications that the metric counts, and those that it is a share of."
    ),
}
RATE: Final = {"rate low high": "That as a share, with its 95% interval."}
SPARSE: Final = {"sparse": "Whether the cell has under 30, so that its figures are unsteady."}
HIGHEST: Final = {"highest_cell": "The cell with the highest selection rate in the view."}
IMPACT: Final = {
    "impact_ratio below_four_fifths": (
        "The selection rate over the highest in the view, and whether that is under 0.8."
    ),
}
WITHIN_JOBS: Final = {
    "ratio ratio_low ratio_high": (
        "The rate of passing over that of competitors in the same jobs, with its 95% "
        "interval. Under 1 is behind."
    ),
    "z": "That gap in standard deviations, with no allowance for the number of rows.",
    "shortfall": "How many more would have passed, had the same passes been shared evenly.",
}
VERDICT: Final = {
    "verdict explained_by": (
        "`behind`, `no_large_gap` or `cannot_tell`, and the finding that covers the row."
    ),
}
STATUS: Final = {"status": "`ok`, or why figures are missing or need care."}
IN_A_PLACE: Final = {
    "applicants": "Applications that reached the stage.",
    **COUNTED,
    "rate": "That as a share.",
    "impact_ratio": "The selection rate over the highest there, with its jobs together.",
    **WITHIN_JOBS,
    "pooled_ratio pooled_ratio_low pooled_ratio_high": (
        "A model’s estimate of `ratio`, with its 95% interval. An empty high end is unbounded."
    ),
}
