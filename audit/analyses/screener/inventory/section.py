"""The proxy inventory: which features give a group away, and which move decisions."""

import pandas as pd

from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.screener.inventory.artifacts import PROXY_INVENTORY
from audit.analyses.screener.inventory.ranking import MOST_PEOPLE, STRONG_AUC
from audit.analyses.screener.model.artifacts import SCREENER_SUMMARY
from audit.documents import formats as f
from audit.documents.blocks import Block, NotMeasured, Paragraph, Section, Table
from audit.documents.contributions import Remark
from audit.documents.naming import Phrases, row_name
from audit.documents.shortlist import Record, holds, shown_of
from audit.engine.results import Results
from audit.stats.rate_rows import records

_MOST_FEATURES, _MOST_NAMED = 6, 3


def sections(results: Results) -> list[Section | NotMeasured]:
    if not results.has(PROXY_INVENTORY):
        return []
    if (tested := _best_of_each(results)).empty:
        why = "It takes a cell of 20 people, as many outside it, and a feature to test."
        return [NotMeasured("Which features stand in for a group", why)]
    text = _undeclared(tested) or "No undeclared feature, taken alone, strongly predicts a cell."
    taxonomy = results.model(TAXONOMY)
    rows = [_row(row, taxonomy) for row in records(tested, _MOST_FEATURES)]
    table = Table(
        "Each feature, with the cell that it predicts best",
        ["Feature", "Cell", "Applications", "AUC", "Decisions moved", "Strong proxy"],
        rows,
        label_columns=2,
        marked=tuple(index for index, row in enumerate(rows) if "undeclared" in row[-1]),
        note=shown_of(len(rows), len(tested), "strongest", "proxy_inventory.csv"),
    )
    return [Section("Proxy inventory", [Paragraph(text), table])]


def method(results: Results) -> list[Block]:
    if not results.has(PROXY_INVENTORY) or _best_of_each(results).empty:
        return []
    summary = results.model(SCREENER_SUMMARY)
    text = (
        "AUC is the chance that a feature ranks someone in a cell above someone outside it, on "
        f"held-out records: 0.5 is a coin toss. Strong means {STRONG_AUC} or more, beyond chance. "
    )
    if summary.decided > MOST_PEOPLE:
        text += f"It is measured on a random {f.count(MOST_PEOPLE)}. "
    if summary.influence_sample:
        text += (
            f"Decisions moved is the share of {f.count(summary.influence_sample)} that the model "
            "reverses when the feature is averaged out. "
        )
    return [Paragraph(f"{text}Combinations of features are not tested.", lead="Proxies.")]


def remarks(results: Results) -> list[Remark]:
    text = results.has(PROXY_INVENTORY) and _undeclared(_best_of_each(results))
    return [Remark("also", text, 0)] if text else []


def _best_of_each(results: Results) -> pd.DataFrame:
    table = results.table(PROXY_INVENTORY).query("status == 'ok'").dropna(subset="auc")
    order = ["is_flagged", "is_strong", "auc"]
    return table.sort_values(order, ascending=False, kind="stable").drop_duplicates("feature")


def _undeclared(tested: pd.DataFrame) -> str:
    flagged = tested["feature"][holds(tested["is_flagged"])].tolist()
    if not flagged:
        return ""
    more = [f"{len(flagged) - _MOST_NAMED} more"] * (len(flagged) > _MOST_NAMED)
    return (
        f"A group can be told from {f.listing([*flagged[:_MOST_NAMED], *more])}, which "
        "screener.proxies does not list, so that removal was not tested."
    )


def _row(row: Record, phrases: Phrases) -> list[str]:
    strong = "yes, and undeclared" if row["is_flagged"] else "yes" if row["is_strong"] else "no"
    figures = f.count(row["people"]), f.number(row["auc"]), f.percent(row["decisions_moved"])
    return [row["feature"], row_name(row, phrases), *figures, strong]
