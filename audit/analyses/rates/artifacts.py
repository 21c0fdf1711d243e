"""What this folder's rules make."""

from audit.engine.declarations import Table, Zone

COUNTS = Table(
    "counts.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    columns="""
        stage stratum period attempt recency selected rejected withdrew pending not_reached
        left_out
        selected_after_exit rejected_after_exit skipped qualified_selected qualified_rejected
        unqualified_selected unqualified_rejected qualified_selected_w qualified_rejected_w
        unqualified_selected_w unqualified_rejected_w corrected_selected_w corrected_rejected_w
        qualified_selected_w2 qualified_rejected_w2 unqualified_selected_w2
        unqualified_rejected_w2 corrected_selected_w2 corrected_rejected_w2 selected_w rejected_w
        selected_w2 rejected_w2 both_selected_w2 both_rejected_w2
        decided_people qualified_people selected_people rejected_people pending_people
        qualified_selected_people qualified_rejected_people selected_pairs mixed_pairs
        rejected_pairs mixed_pending_pairs pending_pairs qualified_selected_pairs
        qualified_mixed_pairs qualified_rejected_pairs
    """,
)

REPEATS = Table(
    "repeats.parquet", Zone.RESTRICTED, columns="row person outcome is_qualified qualified"
)

BREAKDOWN_COUNTS = Table(
    "breakdown_counts.parquet",
    Zone.RESTRICTED,
    by_group=True,
    columns=f"column unit {COUNTS.columns}",
)
BREAKDOWN_REPEATS = Table("breakdown_repeats.parquet", Zone.RESTRICTED, columns=REPEATS.columns)

RAW_RATES = Table(
    "raw_rates.parquet",
    Zone.RESTRICTED,
    by_group=True,
    columns="""
        stage metric view applicants withdrew pending numerator denominator rate low high
        people effective weighted represented reviewed sparse can_be_reference is_highest
        highest_cell impact_ratio below_four_fifths is_reference reference_rate
        reference_difference reference_ratio overall_rate overall_difference overall_ratio status
    """,
)
