"""Who gave no answer, and how far they could move each ratio."""

from typing import Final

import pandas as pd

from audit.analyses.findings.artifacts import FINDINGS, RATES, Disparity
from audit.analyses.intake.artifacts import TAXONOMY
from audit.analyses.measures.artifacts import RESPONSE, UNKNOWNS
from audit.documents import formats as f
from audit.documents.blocks import Block, NotMeasured, Paragraph, Section, Table
from audit.documents.contributions import Note, Remark
from audit.documents.rate_rows import verdict_words
from audit.documents.shortlist import Column, holds, staged_label, top_rows
from audit.engine.results import Results
from audit.stats.four_fifths import estimate_is_below
from audit.stats.rate_rows import records

_TITLE: Final = "Unknown demographics"
_ROWS: Final = 4
_NOTABLE_SHARE: Final = 0.1
_NOTABLE_DIFFERENCE: Final = 0.03


def about(finding: Disparity, results: Results) -> list[Note]:
    rates = results.table(RATES).query("stage == @finding.stage and metric == @finding.metric")
    rows = rates[(rates["finding_id"] == finding.id) & (rates["unanswered_high"] > 0)]
    for row in records(rows, 1):
        moved = finding.ratio * row["unanswered_high"] / row["ratio"] if row["ratio"] else 0
        if moved > finding.ratio + 0.02:
            text = (
                "People who gave no answer fared differently from those who did. Depending on "
                f"who they are, this finding’s ratio could be as high as {f.ratio(moved)}."
            )
            could_overturn = moved >= 1 or estimate_is_below(finding.ratio) > estimate_is_below(
                moved
            )
            return [Note("evidence", text, caveat=bool(could_overturn))]
    return []


def remarks(results: Results) -> list[Remark]:
    if results.config.has_only_swaps:
        return []
    return [*_unanswered(results), *_by_outcome(_uneven(results))]


def _unanswered(results: Results) -> list[Remark]:
    response, first = results.table(RESPONSE), results.config.stage_names[0]
    rows = response[response["stratum"].isna() & (response["stage"] == first)].set_index("question")
    answered = rows["selected_answered"] + rows["rejected_answered"]
    shares = (1 - answered / (rows["selected"] + rows["rejected"])).nlargest(3)
    if (shares := shares[shares >= _NOTABLE_SHARE]).empty:
        return []
    named = f.listing(
        f"{f.percent(share, 0)} {'of applications have no answer ' * (not at)}on "
        + f.group_words(group)
        for at, (group, share) in enumerate(shares.items())
    )
    text = f"In these records, {named}. Only those who answered are compared."
    return [Remark("data", text, 2 if shares.max() >= 2 * _NOTABLE_SHARE else 0)]


def _by_outcome(uneven: pd.DataFrame) -> list[Remark]:
    difference = (uneven["selected_response"] - uneven["rejected_response"]).abs()
    if (uneven := uneven[difference >= _NOTABLE_DIFFERENCE]).empty:
        return []
    [row] = records(uneven, 1)
    text = (
        f"At {f.stage_words(row['stage'])}, {f.percent(row['rejected_response'], 0)} of the "
        f"rejected answered the question on {f.group_words(row['question'])}, against "
        f"{f.percent(row['selected_response'], 0)} of those who passed. That can hide a gap or "
        "make one."
    )
    return [Remark("data", text, 2)]


def _uneven(results: Results) -> pd.DataFrame:
    response = results.table(RESPONSE)
    return response[holds(response["differs"])].sort_values("z", key=abs, ascending=False)


def sections(results: Results) -> list[Section | NotMeasured]:
    unknowns = results.table(UNKNOWNS)
    bounded = unknowns[unknowns["worst_ratio"].notna()]
    if bounded.empty:
        why = "No view has an impact ratio between two known groups, so there is none to bound."
        return [NotMeasured("Bounds for unknown demographics", why)]
    bounded = bounded[bounded["status"] != "no unknowns"]
    if bounded.empty:
        text = "Every decision in these ratios is for someone of known group, so none can move."
        return [Section(_TITLE, [Paragraph(text)])]
    text = f"{_response(results)} The most that they could do to each ratio is in unknowns.csv."
    return [Section(_TITLE, [Paragraph(text), *_table(results)])]


def method(results: Results) -> list[Block]:
    if results.table(RESPONSE).empty:
        return []
    text = (
        "Nobody’s group is guessed, and Missing and Declined are never a finding. Where those who "
        "gave no answer fared differently within jobs, the surplus is given to each side in turn, "
        "and a cell is cleared only if it passes either way."
    )
    return [Paragraph(text, lead="Unknown demographics.")]


def _response(results: Results) -> str:
    uneven = _uneven(results)
    if uneven.empty:
        return "Within jobs, those who gave no answer fared about as the others did."
    named = f.listing(
        f"{f.group_words(row['question'])} at {f.stage_words(row['stage'])} "
        f"({f.k_of_n(row['rejected_answered'], row['rejected'])} rejected answered, and "
        f"{f.k_of_n(row['selected_answered'], row['selected'])} who passed)"
        for row in records(uneven, 2)
    )
    return f"Those who gave no answer fared differently on {named}."


def _table(results: Results) -> list[Table]:
    taxonomy, rates = results.model(TAXONOMY), results.table(RATES)
    moved = rates[(rates["metric"] == "selection") & rates["view"].isin(taxonomy.groups)]
    moved = moved[moved["unanswered_high"] > moved["unanswered_low"]]
    findings = results.model(FINDINGS).findings
    stages = len(results.config.stage_names)
    columns: dict[str, Column] = {
        "Group": lambda row: staged_label(row, stages, taxonomy),
        "Ratio within jobs": lambda row: f.ratio(row["ratio"]),
        "Could be": lambda row: f.interval(row["unanswered_low"], row["unanswered_high"], f.ratio),
        "Verdict": lambda row: verdict_words(row, findings),
    }
    return top_rows(
        "What the unanswered could do",
        moved.sort_values("unanswered_low"),
        columns,
        most=_ROWS,
        order="lowest",
        file="rates.csv",
        note="The range gives the surplus among those with no answer to each side in turn.",
    )
