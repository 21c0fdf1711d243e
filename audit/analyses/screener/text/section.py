"""What the résumé text gives away, what recurs among those still rejected, and masking it."""

from typing import Final

import pandas as pd

from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.screener.artifacts import TextSummary
from audit.analyses.screener.text.artifacts import (
    MASKED_ABLATION,
    MASKING_SUMMARY,
    TEXT_RECOVERY,
    TEXT_RECURRING,
    TEXT_SUMMARY,
    TEXT_TERMS,
)
from audit.config.screener import MASKED
from audit.documents import formats as f
from audit.documents.blocks import Block, NotMeasured, Paragraph, Section, Table
from audit.documents.contributions import Remark
from audit.documents.naming import Phrases, row_name
from audit.documents.shortlist import Record, holds, shown_of
from audit.engine.results import Results
from audit.stats.rate_rows import records

_WHAT: Final = "What the résumé text gives away"
_MOST_ROWS, _MOST_WORDS = 4, 4


def sections(results: Results) -> list[Section | NotMeasured]:
    if not results.has(TEXT_SUMMARY):
        return [NotMeasured(_WHAT, "It takes a column of résumé text, named in screener.text.")]
    summary = results.model(TEXT_SUMMARY)
    if summary.not_probed:
        why = f"{f.capital(summary.not_probed)}, and the export has {f.count(summary.with_text)}."
        return [NotMeasured(_WHAT, why)]
    sought = "proxy" if results.config.has_only_swaps else "group or proxy"
    blocks = [
        Paragraph(_recovery(results.table(TEXT_RECOVERY), sought)),
        *_carriers(results.table(TEXT_TERMS), sought, results.model(TAXONOMY)),
        Paragraph(_recurring(results.table(TEXT_RECURRING), summary), "Still rejected."),
        Paragraph(_masking(results), "Masking."),
    ]
    return [Section("What the text gives away", blocks)]


def method(results: Results) -> list[Block]:
    if not (summary := _probed(results)):
        return []
    used = f.plural(summary.probed, "résumé")
    if summary.probed < summary.with_text:
        used = f"a random {f.k_of_n(summary.probed, summary.with_text)} résumés"
    text = (
        f"{summary.method}, {f.plural(summary.dimensions, 'dimension')}, on {used}; "
        f"{f.count(summary.without_text)} applications had no text. Each result was found in one "
        f"half and confirmed in the other, and recovery had to beat {f.count(summary.permutations)}"
        " shuffles. A term can go with rejection without the screen reading it, or for a "
        "job-related reason."
    )
    return [Paragraph(text, lead="Text.")]


def remarks(results: Results) -> list[Remark]:
    if not _probed(results) or not (found := _recovered(results.table(TEXT_RECOVERY))):
        return []
    text = f"Résumé text gives away {f.listing(map(_sought, found))}, even with no such column."
    return [Remark("also", text, 0)]


def _probed(results: Results) -> TextSummary | None:
    summary = results.model(TEXT_SUMMARY) if results.has(TEXT_SUMMARY) else None
    return summary if summary and not summary.not_probed else None


def _recovered(table: pd.DataFrame) -> list[Record]:
    found = records(table[holds(table["is_recoverable"])].sort_values("auc", ascending=False))
    return ([row for row in found if "+" not in str(row["view"])] or found)[:_MOST_ROWS]


def _recovery(table: pd.DataFrame, sought: str) -> str:
    if found := _recovered(table):
        names = f.listing(f"{_sought(row)} (AUC up to {f.number(row['auc'])})" for row in found)
        return (
            f"The text alone gives away {names}. Dropping a column does not hide it from a screen, "
            "or a person, that reads the résumé. See text_recovery.csv."
        )
    if (table["status"] == "ok").any():
        return f"No {sought} could be read back from the text. A stronger model might do so."
    return f"No {sought} has enough people to test against the text."


def _carriers(terms: pd.DataFrame, sought: str, phrases: Phrases) -> list[Block]:
    if terms.empty:
        return [Paragraph(f"No term was confirmed as marking a {sought}.")]
    marked: dict[str, list[Record]] = {}
    for row in sorted(records(terms), key=_is_view, reverse=True):
        name = (
            row_name(row, phrases) if _is_view(row) else f"{row['feature']}: {row['feature_value']}"
        )
        marked.setdefault(name, []).append(row)
    rows = [
        [name, ", ".join(row["term"] for row in found[:_MOST_WORDS]), *_shares(found[0])]
        for name, found in list(marked.items())[:_MOST_ROWS]
    ]
    note = "Counts are for the first term, in the held-out half. "
    note += shown_of(len(rows), len(marked), "listed first", "text_terms.csv")
    columns = ["Marks", "Terms", "Who use it", "Others who do"]
    return [Table("The terms that carry them", columns, rows, label_columns=2, note=note)]


def _recurring(found: pd.DataFrame, summary: TextSummary) -> str:
    if summary.not_compared:
        return f"Qualified people’s résumés were not compared: {summary.not_compared}."
    when = "once the proxies are removed" if summary.after_ablation else "as recorded"
    text = (
        f"The résumés of {f.count(summary.still_rejected)} qualified people who are rejected "
        f"{when} were set against those of {f.count(summary.selected)} who pass."
    )
    if found.empty:
        return f"{text} No cluster or term held up in the held-out half."
    # Words of one phrase have the very same counts.
    distinct = found.drop_duplicates(["with_it", "others_with_it"]).sort_values("p_adjusted")
    named = [
        f"{'a cluster about ' * (row['kind'] == 'cluster')}“{row['term']}”, in "
        + " against ".join(_shares(row))
        for row in records(distinct, 2)
    ]
    return (
        f"{text} Commoner among the rejected, in the held-out half: {'; '.join(named)}. These are "
        "leads to read, and text_recurring.csv has them all."
    )


def _masking(results: Results) -> str:
    summary = results.model(MASKING_SUMMARY)
    if summary.not_run:
        return f"Nobody was re-scored with these terms masked, as {summary.not_run}."
    table = results.table(MASKED_ABLATION)
    (everyone,) = records(table[(table["scenario"] == MASKED) & (table["view"] == "")])
    return (
        f"With {f.plural(len(summary.terms), 'confirmed term')} cut from "
        f"{f.plural(summary.texts_changed, 'résumé')}, the model passes "
        f"{f.count(everyone['newly_selected'])} who were rejected and rejects "
        f"{f.count(everyone['newly_rejected'])} who passed. Each cell is in masked_ablation.csv."
    )


def _is_view(row: Record) -> bool:
    return isinstance(row["view"], str)


def _sought(row: Record) -> str:
    return f.view_words(row["view"]) if _is_view(row) else str(row["feature"])


def _shares(row: Record) -> list[str]:
    pairs = (row["with_it"], row["people"]), (row["others_with_it"], row["other_people"])
    return [f.counted_rate(users / people, users, people) for users, people in pairs]
