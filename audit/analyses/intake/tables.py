"""The tables that this analysis writes, with their columns."""

from audit.engine.declarations import Table, Zone

PEOPLE = Table(
    "people.parquet",
    Zone.RECORDS,
    columns="id line person stratum people period applied",
    optional="person_id",
    by_group=True,
)
ANSWERS = Table("answers.parquet", Zone.RECORDS, open_columns="what each group’s settings read")
OUTCOMES = Table("outcomes.parquet", Zone.RECORDS, open_columns="each stage")
SCORES = Table("scores.parquet", Zone.RECORDS, open_columns="each stage with a score")
THRESHOLDS = Table("thresholds.parquet", Zone.RECORDS, open_columns="each stage with a score")
FEATURES = Table("features.parquet", Zone.RECORDS, open_columns="each of the screener’s features")
LABEL_ANSWERS = Table("label_answers.parquet", Zone.RECORDS, open_columns="each column of labels")
BREAKDOWN = Table("breakdown.parquet", Zone.RECORDS, open_columns="each column of breakdown")
REASONS = Table("reasons.parquet", Zone.RECORDS, open_columns="each column of reasons")
CONTROLS = Table("controls.parquet", Zone.RECORDS, open_columns="each control")
CLASSES = Table("classes.parquet", Zone.RECORDS, open_columns="the class that a tool gave")
SHOWN = Table("shown.parquet", Zone.RECORDS, open_columns="what a packet’s reviewers saw")
LEFT_ANSWERS = Table(
    "left_answers.parquet",
    Zone.RECORDS,
    columns="reason stratum period left_out",
    open_columns="the units and the answers of rows that were left out",
)
LEFT_OUT = Table(
    "left_out.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    columns="reason stratum period left_out",
)
NAMES = Table("names.parquet", Zone.RECORDS, open_columns="names and contact details")
CELLS = Table("cells.parquet", Zone.RECORDS, by_group=True)
COHORT_RATES = Table(
    "cohort_rates.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    columns="""
        cohort stage metric view applicants withdrew pending numerator denominator rate low high
        people effective weighted represented reviewed sparse can_be_reference is_highest
        highest_cell impact_ratio below_four_fifths is_reference reference_rate
        reference_difference reference_ratio overall_rate overall_difference overall_ratio status
    """,
)
