"""What this folder's rules make."""

from audit.engine import meanings
from audit.engine.declarations import Table, Zone

INTERVIEW_CELLS = Table(
    "interview_cells.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="a finest cell that is too small for its rates to tell much",
    columns={
        "applicants rejected": "Its applications, and those rejected.",
        "qualified qualified_rejected": "Those labelled qualified, and those of them rejected.",
        "status": "Why it is listed.",
    },
)

INTERVIEW_RECORDS = Table(
    "interview_records.parquet",
    Zone.RECORDS,
    delivered=True,
    by_group=True,
    row="a rejected application in one of those cells",
    columns={
        **meanings.APPLICATION,
        **meanings.HEADS,
        "stage label": "Where it was rejected, and its label if it has one.",
    },
)

INTERVIEW_THEMES = Table(
    "interview_themes.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="a theme of the interviews",
    columns={
        **meanings.VIEW,
        "theme application_field": (
            "What was described, and the part of the application that it was compared with."
        ),
        "recruited paid interviewed": (
            "How people were invited, how they were paid, and how many spoke."
        ),
    },
)
