"""The tables that this analysis writes, with their columns."""

from audit.engine.declarations import Table, Zone

SCREENED = Table(
    "screened.parquet",
    Zone.RECORDS,
    columns="row key person job block pool weight passed score lead cut margin bar",
)

SCREENER_INPUTS = Table("screener_inputs.parquet", Zone.RECORDS, open_columns="each feature")

NEUTRAL_INPUTS = Table("neutral_inputs.parquet", Zone.RECORDS, open_columns="each feature")
