"""What this folder's rules make."""

from audit.engine.declarations import Table, Zone

SWAPS = Table(
    "swaps.parquet",
    Zone.RESTRICTED,
    delivered=True,
    row="one change to otherwise identical applications",
    columns={
        "swap value against": "What was changed, to what, and from what.",
        "is_crossed": "Whether the row is the extra effect of two changes made together.",
        "applications people": "How many were scored both ways.",
        "score": "The mean score with this value.",
        "score_change low high": "The mean paired change in score, with its 95% interval.",
        "standardised": "That change, in standard deviations of the scores within jobs.",
        "selection_rate": "The share who would pass with this value.",
        "selection_change selection_low selection_high": (
            "The change in that share, with its 95% interval."
        ),
        "newly_selected newly_rejected": "Decisions that the change reverses, each way.",
        "score_change_here score_change_at_first selection_change_here selection_change_at_first": (
            "For two changes, the first one’s effect at this value of the second, and at its "
            "first value."
        ),
        "p p_adjusted is_clear": (
            "The test of the change in score, that after Holm’s adjustment, and whether it is "
            "beyond chance."
        ),
    },
)
