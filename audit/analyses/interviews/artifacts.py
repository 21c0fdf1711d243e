"""What this folder's rules make."""

from audit.engine.declarations import Table, Zone

INTERVIEW_CELLS = Table(
    "interview_cells.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    columns="applicants rejected qualified qualified_rejected status",
)

INTERVIEW_RECORDS = Table(
    "interview_records.parquet",
    Zone.RECORDS,
    delivered=True,
    by_group=True,
    columns="id people stage label",
)

INTERVIEW_THEMES = Table(
    "interview_themes.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    columns="view theme application_field recruited paid interviewed",
)
