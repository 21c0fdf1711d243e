"""What this folder's rules make."""

from dataclasses import replace

from audit.engine import meanings
from audit.engine.declarations import Table, Zone

DELIVERED_COUNTS = Table(
    "delivered_counts.parquet",
    Zone.RESTRICTED,
    delivered=True,
    delivered_as="counts.csv",
    by_group=True,
    row="the applications that share a stage, job, time and finest cell",
    columns={
        **meanings.STAGE,
        **meanings.STRATUM,
        **meanings.PERIOD,
        "attempt": (
            "Which of the person’s applications it is: 1, 2, 3 for the third to the fifth, or 6 "
            "for any later one."
        ),
        "recency": (
            "The first day of a band of days before the audit’s last application. It is 0 "
            "throughout an audit in which nothing is pending."
        ),
        "selected rejected withdrew pending": (
            "Applications that reached the stage, by what became of them."
        ),
        "not_reached": (
            "Applications that ended before this stage. Those whose row would hold nothing else "
            "are summed over jobs and times, in rows that leave those columns empty. So this "
            "column adds up by stage and group, and not by job, unit or period."
        ),
        "left_out": "Rows for this job that the audit left out. They stand at the first stage.",
        "selected_after_exit rejected_after_exit": (
            "Results recorded for someone who had already left. They are in no rate."
        ),
        "skipped": (
            "Applications that went on without meeting this stage. They are not in its rates."
        ),
        "qualified_selected qualified_rejected unqualified_selected unqualified_rejected": (
            "Labelled applications, by label and result."
        ),
        "qualified_selected_w qualified_rejected_w unqualified_selected_w unqualified_rejected_w": (
            "How many applications those stand for, once weighted for sampling."
        ),
        "corrected_selected_w corrected_rejected_w": (
            "The weighted number of qualified, less reviewers’ errors."
        ),
        (
            "qualified_selected_w2 qualified_rejected_w2 unqualified_selected_w2 "
            "unqualified_rejected_w2 corrected_selected_w2 corrected_rejected_w2"
        ): ("Sums of the squares of those weights, from which intervals are worked out."),
        "selected_w rejected_w selected_w2 rejected_w2": (
            "Sums of the weights of everyone with that result, and of their squares. Like all the "
            "weights, they are 0 except at a stage with labels."
        ),
        "both_selected_w2 both_rejected_w2": (
            "Sums of each application’s qualified weight times its unqualified weight."
        ),
        "decided_people qualified_people": (
            "People with a decision, and those labelled qualified. A person is 1 in all, shared "
            "among their applications."
        ),
        "selected_people rejected_people pending_people": (
            "People by result, shared in the same way."
        ),
        "qualified_selected_people qualified_rejected_people": "The same among the qualified.",
        "selected_pairs mixed_pairs rejected_pairs": (
            "Pairs of one person’s applications in which both, one or neither passed. They show "
            "how much a repeat adds."
        ),
        "mixed_pending_pairs pending_pairs": (
            "Pairs with a pending application, in which the other passed, or did not."
        ),
        "qualified_selected_pairs qualified_mixed_pairs qualified_rejected_pairs": (
            "Pairs among the qualified, weighted."
        ),
    },
)

COUNTS = replace(DELIVERED_COUNTS, file="counts.parquet", delivered=False, delivered_as="")
"""The same without the rows that are summed over jobs, so that every row is of one job."""

REPEATS = Table(
    "repeats.parquet", Zone.RESTRICTED, columns="row person outcome is_qualified qualified"
)

BREAKDOWN_COUNTS = Table(
    "breakdown_counts.parquet",
    Zone.RESTRICTED,
    by_group=True,
    columns=" ".join(["column", "unit", *COUNTS.fixed_names]),
)
BREAKDOWN_REPEATS = Table("breakdown_repeats.parquet", Zone.RESTRICTED, columns=REPEATS.columns)

RAW_RATES = Table(
    "raw_rates.parquet",
    Zone.RESTRICTED,
    by_group=True,
    columns={
        **meanings.STAGE,
        **meanings.METRIC,
        **meanings.VIEW,
        "applicants withdrew pending": (
            "Applications that reached the stage, and those of them with no decision."
        ),
        **meanings.COUNTED,
        **meanings.RATE,
        "people": "The people who made those applications.",
        "effective": "The number of independent applications that would give the same interval.",
        "weighted": "Whether weights make the rate differ from `numerator` over `denominator`.",
        "represented reviewed": "How many the denominator stands for, and how many have a label.",
        **meanings.SPARSE,
        "can_be_reference is_highest": (
            "Whether the cell may count as the one with the highest rate, and whether it is."
        ),
        **meanings.HIGHEST,
        **meanings.IMPACT,
        "is_reference reference_rate": (
            "Whether this is the config’s `reference`, and the rate of that cell."
        ),
        "reference_difference reference_ratio": "The rate less that one, and over it.",
        "overall_rate overall_difference overall_ratio": (
            "Everyone’s rate, and this rate less it and over it."
        ),
        **meanings.STATUS,
    },
)
