"""What this folder's rules make."""

from dataclasses import replace

from audit.analyses.screener.ablation.artifacts import ABLATION, CHANGED_RECORDS
from audit.analyses.screener.artifacts import MaskingSummary, TextSummary
from audit.analyses.screener.inventory.artifacts import PROXY_CELLS
from audit.engine.declarations import Model, Table, Zone

TEXT_CELLS = replace(PROXY_CELLS, file="text_cells.parquet", delivered=False)

TEXT_RECOVERY = Table(
    "text_recovery.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    columns="""
        feature feature_value view people other_people auc mean_auc shuffled_auc p p_adjusted
        is_recoverable status
    """,
)

TEXT_TERMS = Table(
    "text_terms.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    columns="""
        feature feature_value view term with_it people others_with_it other_people p_adjusted
    """,
)

TEXT_RECURRING = Table(
    "text_recurring.parquet",
    Zone.RESTRICTED,
    delivered=True,
    columns="kind term with_it people others_with_it other_people p_adjusted",
)

MASKED_ABLATION = replace(ABLATION, file="masked_ablation.parquet")
MASKED_CHANGES = replace(CHANGED_RECORDS, file="masked_changes.parquet")

TEXT_SUMMARY = Model("text_summary.json", Zone.RESTRICTED, kind=TextSummary)
MASKING_SUMMARY = Model("masking_summary.json", Zone.RESTRICTED, kind=MaskingSummary)
