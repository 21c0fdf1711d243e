"""What this folder's rules make."""

from audit.engine import meanings
from audit.engine.declarations import Table, Zone

FUNNEL = Table(
    "funnel.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="a cell at a stage, or over the whole funnel",
    columns={
        **meanings.STAGE,
        **meanings.VIEW,
        "reference is_reference": "The cell that it is set against, and whether it is that cell.",
        **meanings.PASSED,
        "rate": "The share who passed.",
        **meanings.SPARSE,
        "reference_rate": "The reference’s rate.",
        "ratio ratio_low ratio_high": (
            "The rate over the reference’s, with jobs ignored, and its 95% interval."
        ),
        "running_ratio": "The product of the ratios so far.",
        "share_of_gap": (
            "This stage’s part of the whole funnel’s gap. Negative if it narrows the gap."
        ),
        "funnel_at_parity": "The whole funnel’s ratio if this stage’s were 1.",
        "retention_ratio ratio_with_retention": (
            "The share who stayed for a decision, over the reference’s, and `ratio` with that "
            "included."
        ),
        "unconditional_ratio unconditional_error": (
            "The ratio among all applicants, if everyone has every result, and their product less "
            "the whole funnel’s."
        ),
        **meanings.IMPACT,
        "pattern": (
            "`compounding` if only the whole funnel is below four-fifths, and `offset` if only a "
            "stage is."
        ),
        **meanings.STATUS,
    },
)
