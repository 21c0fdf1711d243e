"""What this folder's rules make."""

from audit.analyses.screener.artifacts import ScreenerSummary
from audit.engine.declarations import Artifact, Model, Table, Zone

SCREENED = Table(
    "screened.parquet",
    Zone.RECORDS,
    columns="row key person job block pool weight passed score lead cut margin bar",
)

SCREENER_INPUTS = Table("screener_inputs.parquet", Zone.RECORDS, open_columns="each feature")

NEUTRAL_INPUTS = Table("neutral_inputs.parquet", Zone.RECORDS, open_columns="each feature")

SURROGATE_PICKLE = Artifact("surrogate.pickle", Zone.RECORDS)
SCREENER_SUMMARY = Model("screener_summary.json", Zone.RESTRICTED, kind=ScreenerSummary)
