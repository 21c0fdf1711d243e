"""What this folder's rules make."""

from audit.engine import meanings
from audit.engine.declarations import Table, Zone

UNKNOWNS = Table(
    "unknowns.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="a cell at a stage, with the extremes that missing answers allow",
    columns={
        **meanings.STAGE,
        **meanings.VIEW,
        **meanings.PASSED,
        **meanings.SPARSE,
        **meanings.IMPACT,
        "unknown_selected unknown_rejected": (
            "People with no answer who could belong to the cell, by their result."
        ),
        "worst_ratio": "The impact ratio if the cell held every one of them who was rejected.",
        "best_ratio": "The impact ratio if the cell held every one of them who was selected.",
        "could_change": "Whether four-fifths lies between those two.",
        "needed_in_cell needed_in_highest": (
            "The fewest who would take it across four-fifths by belonging to this cell, or to "
            "`highest_other`."
        ),
        "highest_other": "The other cell with the highest rate.",
        **meanings.STATUS,
    },
)

RESPONSE = Table(
    "response.parquet",
    Zone.RESTRICTED,
    delivered=True,
    row="a demographic question at a stage, over all jobs or in one",
    columns={
        **meanings.STAGE,
        "question": "The group that was asked about.",
        "stratum": "The job. Empty for all jobs together.",
        "selected selected_answered selected_response": (
            "Those selected, how many of them answered, and that as a share."
        ),
        "rejected rejected_answered rejected_response": "The same for those rejected.",
        "z": "Standard deviations between those who gave no answer and the rest, within jobs.",
        "differs": "Whether that is beyond chance, at p under 0.01.",
    },
)
