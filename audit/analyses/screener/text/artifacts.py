"""What this folder's rules make."""

from dataclasses import replace

from audit.analyses.screener.ablation.artifacts import ABLATION, CHANGED_RECORDS
from audit.analyses.screener.artifacts import MaskingSummary, TextSummary
from audit.analyses.screener.inventory.artifacts import PROXY_CELLS
from audit.engine import meanings
from audit.engine.declarations import Model, Table, Zone

TEXT_CELLS = replace(PROXY_CELLS, file="text_cells.parquet", delivered=False)

_TEXT_CLASS = {
    "feature feature_value": "For a proxy, the feature and the value that make the class.",
    **meanings.VIEW,
}
_TERM_USE = {
    "with_it people": "How many of them have it, of how many.",
    "others_with_it other_people": "The same for those whom they are set against.",
    "p_adjusted": "An exact test of that, after Bonferroni’s adjustment.",
}

TEXT_RECOVERY = Table(
    "text_recovery.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="a proxy or a view, with its class that the résumés give away most",
    columns={
        **_TEXT_CLASS,
        "people other_people": "How many are in the class, and outside it.",
        "auc mean_auc": (
            "How well the text tells the class, and the view’s classes on average. 0.5 is chance."
        ),
        "shuffled_auc": "What `auc` stays under, 19 times in 20, when the answers are shuffled.",
        "p p_adjusted": "The test against those shuffles, and that after Bonferroni’s adjustment.",
        "is_recoverable": "Whether the text tells the class clearly.",
        **meanings.STATUS,
    },
)

TEXT_TERMS = Table(
    "text_terms.parquet",
    Zone.RESTRICTED,
    delivered=True,
    by_group=True,
    row="a term that marks a class of résumés",
    columns={
        **_TEXT_CLASS,
        "term": "The word or phrase.",
        **_TERM_USE,
    },
)

TEXT_RECURRING = Table(
    "text_recurring.parquet",
    Zone.RESTRICTED,
    delivered=True,
    row="what recurs among the qualified who are still rejected without the proxies",
    columns={
        "kind term": "Whether it is a term or a cluster of résumés, and its words.",
        **_TERM_USE,
    },
)

MASKED_ABLATION = replace(ABLATION, file="masked_ablation.parquet")
MASKED_CHANGES = replace(CHANGED_RECORDS, file="masked_changes.parquet")

TEXT_SUMMARY = Model("text_summary.json", Zone.RESTRICTED, kind=TextSummary)
MASKING_SUMMARY = Model("masking_summary.json", Zone.RESTRICTED, kind=MaskingSummary)
